"""Hardening with a proven bound, and fault injection to measure it. docs/reliability.md has the proofs."""
