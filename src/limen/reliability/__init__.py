"""Hardening with a proven bound. docs/reliability.md has the proofs."""
