"""Fault injection: campaigns, sweeps and rankings. docs/faults.md says what each figure means."""
