"""Functions given by their values: symmetric functions and truth tables."""
