"""Covers a net of small gates with few large ones, within a depth."""
