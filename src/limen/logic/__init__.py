"""Threshold gates as ordinary logic (Lemma 2 of the depth-size paper)."""
