"""The figures that each construction reaches on distinct wires, found without building it."""
