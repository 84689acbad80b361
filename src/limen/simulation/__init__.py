"""Bit-sliced simulation: a network is covered with cells, scheduled on a tape, and run by one kernel."""
