"""Gates that a circuit holds more than once, on purpose. No export may merge them."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import Circuit, Kind


def repeated_gates(circuit: Circuit) -> set[int]:
    """The threshold gates that have the same sources, weights and bias as another."""
    gates = np.flatnonzero(circuit.kinds == Kind.THRESHOLD)
    _, classes, sizes = np.unique(_hashes(circuit)[gates], return_inverse=True, return_counts=True)
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for gate in gates[sizes[classes] > 1].tolist():
        terms = circuit.terms(gate)
        alike[circuit.biases[gate], *terms, *terms.values()].append(gate)
    return {node for nodes in alike.values() if len(nodes) > 1 for node in nodes}


def _hashes(circuit: Circuit) -> NDArray[np.int64]:
    """Equal for equal nodes, and seldom for others."""
    weights, biases = (np.fromiter(map(hash, 2 * own), np.int64) for own in (circuit.weights, circuit.biases))
    mixed = (circuit.sources + 1) * 0x2545F4914F6CDD1D  # wraps around; and 2x is hashed since hash(-1) is hash(-2)
    running = np.append(0, np.cumsum((mixed ^ mixed >> 29) * weights))
    return np.diff(running[circuit.starts]) + biases
