"""Drawings of circuits, and plots of results."""
