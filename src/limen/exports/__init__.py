"""A circuit as the layers of a neural network, for the tools that run those."""
