"""Constructions take bits and return bits, so they compose. The planner picks among them."""
