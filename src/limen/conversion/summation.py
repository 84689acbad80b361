"""Theorem 5.1: a threshold gate is the sign bit of one summation gate."""

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.draft import Draft, require_size
from limen.circuit.ranges import Ranges


def to_summation(circuit: Circuit) -> Circuit:
    """The same function in summation gates alone, gate for gate and at the same depth. The guarantee is dropped."""
    signs = int(np.count_nonzero(circuit.kinds == Kind.THRESHOLD))
    require_size(len(circuit.kinds) + signs, len(circuit.sources) + signs)
    draft, ranges = Draft(), Ranges(circuit)
    placed: list[int] = []
    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.THRESHOLD:  # a sum is at least 0 just when -1 - sum is negative
            terms, bias = {node: -weight for node, weight in terms.items()}, -1 - bias
        moved = {placed[node]: weight for node, weight in terms.items()}
        first = draft.add(Kind.SUMMATION if kind == Kind.THRESHOLD else kind, moved, bias, copies=len(nodes))
        copies = range(first, first + len(nodes))
        if kind == Kind.THRESHOLD:
            sign = ranges.sign_position(terms, bias)
            placed += [draft.add(Kind.BIT, {gate: 1}, sign) for gate in copies]
        else:
            placed += copies
    return draft.finish(circuit.inputs, circuit.outputs, [2 * placed[node] for node in circuit.output_nodes.tolist()])
