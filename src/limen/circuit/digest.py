"""A name for a circuit's content."""

import hashlib

import numpy as np

from limen.circuit.circuit import Circuit


def circuit_hash(circuit: Circuit) -> str:
    """A hash of the nodes and the outputs, whatever file they came from and whatever the ports are called."""
    digest = hashlib.sha256(",".join(map(hex, [len(circuit.kinds), *circuit.weights, *circuit.biases])).encode())
    for array in (circuit.kinds, circuit.starts, circuit.sources, circuit.output_nodes):
        digest.update(np.asarray(array, "<i8").tobytes())
    return digest.hexdigest()[:32]
