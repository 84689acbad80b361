"""Removes gates from a net, by finding other ways to compute their readers."""
