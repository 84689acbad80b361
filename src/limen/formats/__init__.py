"""One file for each format, and `files` to choose among them."""
