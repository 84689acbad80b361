"""The command line: it parses, makes one call on `limen`, and prints."""
