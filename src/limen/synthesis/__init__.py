"""From a circuit to another of the same function, in other gates."""
