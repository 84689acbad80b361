"""Sums, products, quotients and comparisons."""
