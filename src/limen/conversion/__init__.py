"""Conversions between threshold gates and summation gates. Each drops the guarantee, and merges no copies."""
