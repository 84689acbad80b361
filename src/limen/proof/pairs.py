"""Two circuits side by side on the same inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.ports import Port

Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Wiring:
    """For each flat input and output of the first circuit, its position in this one."""

    circuit: Circuit
    inputs: Positions
    outputs: Positions

    @classmethod
    def straight(cls, circuit: Circuit) -> "Wiring":
        return cls(circuit, np.arange(circuit.input_count), np.arange(len(circuit.output_nodes)))


@dataclass(frozen=True)
class Pair:
    """One circuit that holds both. Its inputs are its first nodes.

    Its outputs are `rows` rows: the first circuit's, the second's, and any that say where an output does not matter.
    """

    circuit: Circuit
    rows: int


def side_by_side(parts: Sequence[Wiring]) -> Pair:
    count = size = len(parts[0].inputs)
    kinds, biases = [np.full(count, Kind.INPUT, np.uint8)], [np.zeros(count, object)]
    term_counts, sources, outputs = [np.zeros(count + 1, np.int64)], [], []
    for part in parts:
        circuit, is_inner = part.circuit, part.circuit.kinds != Kind.INPUT
        renumbered = size - 1 + np.cumsum(is_inner)
        renumbered[np.flatnonzero(~is_inner)[part.inputs]] = np.arange(count)
        size += int(is_inner.sum())
        kinds.append(circuit.kinds[is_inner])
        biases.append(circuit.biases[is_inner])
        term_counts.append(np.diff(circuit.starts)[is_inner])
        sources.append(renumbered[circuit.sources])
        outputs.append(renumbered[circuit.output_nodes[part.outputs]])
    output_nodes = np.concatenate(outputs)
    joint = Circuit(
        kinds=np.concatenate(kinds),
        starts=np.cumsum(np.concatenate(term_counts)),
        sources=np.concatenate(sources),
        weights=np.concatenate([part.circuit.weights for part in parts]),
        biases=np.concatenate(biases),
        output_nodes=output_nodes,
        inputs=parts[0].circuit.inputs,
        outputs=(Port("out", tuple(range(len(output_nodes))), 0),),
    )
    return Pair(joint, len(parts))
