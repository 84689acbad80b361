"""Whether two circuits compute the same function."""
