"""Whole-array rewrites of a circuit. Each drops the guarantee, which was proved for other gates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from limen.circuit.circuit import Circuit, Kind


def invert_gates(circuit: Circuit, gates: Sequence[int]) -> Circuit:
    """Make these threshold gates compute their complements, and their readers make up for it."""
    inverted = np.zeros(len(circuit.kinds), bool)
    inverted[gates] = True
    weights, biases, owners = circuit.weights.copy(), circuit.biases.copy(), circuit.term_owners()
    reads_inverted = inverted[circuit.sources]  # w * x becomes w - w * (not x)
    np.add.at(biases, owners[reads_inverted], weights[reads_inverted])
    weights[reads_inverted ^ inverted[owners]] *= -1
    biases[inverted] = -1 - biases[inverted]
    return replace(circuit, weights=weights, biases=biases, guarantee=None)


def prune(circuit: Circuit) -> Circuit:
    """Drop every node but the inputs and what the outputs depend on."""
    starts, sources = circuit.starts.tolist(), circuit.sources.tolist()
    needed = set(circuit.output_nodes.tolist())
    for node in np.flatnonzero(circuit.kinds != Kind.INPUT)[::-1].tolist():
        if node in needed:
            needed.update(sources[starts[node] : starts[node + 1]])
    kept = circuit.kinds == Kind.INPUT
    kept[list(needed)] = True
    renumbered, kept_terms = np.cumsum(kept) - 1, kept[circuit.term_owners()]
    return Circuit(
        kinds=circuit.kinds[kept],
        starts=np.append(0, np.cumsum(np.diff(circuit.starts)[kept])),
        sources=renumbered[circuit.sources[kept_terms]],
        weights=circuit.weights[kept_terms],
        biases=circuit.biases[kept],
        output_nodes=renumbered[circuit.output_nodes],
        inputs=circuit.inputs,
        outputs=circuit.outputs,
    )
