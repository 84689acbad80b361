"""Any circuit as gates that each read only a few other gates."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.circuit import Circuit, Kind
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic import cells
from limen.constructions.trees import all_of, any_of
from limen.logic.lowering import lower
from limen.logic.network import Network
from limen.synthesis.covering import Operation, covered

_Adder = Callable[[Builder, Sequence[Bit]], list[Bit]]
_MOST_GATES_PER_OPERAND = 2  # as in an XOR of three from gates of two sources

# How a full adder is made, from the gates that read the fewest others to the fewest gates.
ADDERS: dict[str, _Adder] = {
    "pairwise": cells.pairwise_adder,
    "majority": cells.majority_adder,
    "weighted": cells.weighted_adder,
}


class Narrowing:
    """Where `inputs_are_free`, they make no gate wider, and a gate that reads nothing else stays whole."""

    def __init__(self, circuit: Circuit, inputs_are_free: bool) -> None:
        self._circuit, self._inputs_are_free, network = circuit, inputs_are_free, Network()
        self._first_layer = _wide_first_layer(circuit) if inputs_are_free else {}
        inputs = network.leaves(circuit.input_count)
        kept = [gate for gate, is_gate in self._first_layer.items() if is_gate]
        leaf_of = dict(zip(kept, network.leaves(len(kept)), strict=True))

        def as_leaves(wires: range, _: Sequence[int], computed: int) -> list[int]:
            return [leaf_of.get(wire, computed) for wire in wires]

        literals = lower(circuit, network, inputs, as_leaves)
        self._outputs = [literals[node] for node in circuit.output_nodes.tolist()]
        self._nodes = network.table()
        self._covered = cache(partial(covered, self._nodes, self._outputs))

    def most_gates(self) -> int:
        """A ceiling on the gates of any result."""
        cells = self._covered(False).values()
        return len(self._first_layer) + sum(_MOST_GATES_PER_OPERAND * len(cell.literals) for cell in cells)

    def circuit(self, adder: str, widest_and: int, most_gates: int) -> Circuit | None:
        """No AND reads more than `widest_and` other gates. None if that clearly takes over `most_gates`."""
        if len(found := self._covered(adder != "pairwise")) > most_gates:
            return None
        builder, source = Builder(), self._circuit
        inputs = builder.input("inputs", source.input_count) if source.input_count else []
        bits: dict[int, Bit] = dict(enumerate([0, *inputs, *self._kept_gates(builder, inputs)]))
        depths = {node: int(node > len(inputs) or not self._inputs_are_free) for node in bits}

        def bit(literal: int) -> Bit:
            return 1 - bits[literal >> 1] if literal & 1 else bits[literal >> 1]

        for node, (operation, literals, inverted, truth) in found.items():
            operands = [(depths[literal >> 1], bit(literal)) for literal in literals]
            if operation == Operation.AND:
                depths[node], value = _conjunction(builder, operands, widest_and)
            elif operation == Operation.OTHER:
                depths[node], value = max(depth for depth, _ in operands) + 5, _by_rows(builder, operands, truth)
            else:
                depths[node] = max(depth for depth, _ in operands) + 1 + (operation == Operation.XOR)
                operands.sort(key=lambda operand: operand[0])  # the last is read last
                value = ADDERS[adder](builder, [bit for _, bit in operands])[operation == Operation.MAJORITY]
            bits[node] = 1 - value if inverted else value
        if self._outputs:
            builder.output("outputs", map(bit, self._outputs))
        return replace(builder.build(), inputs=source.inputs, outputs=source.outputs)

    def _kept_gates(self, builder: Builder, inputs: Sequence[Form]) -> Iterator[Bit]:
        source = self._circuit
        values = dict(zip(np.flatnonzero(source.kinds == Kind.INPUT).tolist(), inputs, strict=True))
        for node, is_gate in self._first_layer.items():
            total = builder.sum(
                [source.biases[node], *(values[s] * weight for s, weight in source.terms(node).items())]
            )
            if is_gate:
                yield builder.at_least(total, 0)
            else:
                values[node] = total


def _conjunction(builder: Builder, operands: Sequence[tuple[int, Bit]], widest: int) -> tuple[int, Bit]:
    """Its depth and value. Free inputs, at depth 0, all join the first gate."""
    serial = count()
    inputs = [bit for depth, bit in operands if not depth]
    queue = sorted((depth, next(serial), bit) for depth, bit in operands if depth)
    while len(queue) > 1 or inputs:
        taken = [heapq.heappop(queue) for _ in range(min(widest, len(queue)))]
        bits, inputs = [*inputs, *(bit for *_, bit in taken)], []
        depth = max((depth for depth, *_ in taken), default=0) + (len(bits) > 1)
        heapq.heappush(queue, (depth, next(serial), builder.at_least(builder.sum(bits), len(bits))))
    return (queue[0][0], queue[0][2]) if queue else (0, 1)


def _by_rows(builder: Builder, operands: Sequence[tuple[int, Bit]], truth: int) -> Bit:
    rows = (
        [bit if row >> i & 1 else 1 - bit for i, (_, bit) in enumerate(operands)]
        for row in range(8)
        if truth >> row & 1
    )
    return any_of(builder, [all_of(builder, row, 2) for row in rows], 2)


def _wide_first_layer(circuit: Circuit) -> dict[int, bool]:
    """The forms that read no gate, and (marked True) the gates that read only those and over three inputs."""
    wires = dict.fromkeys(np.flatnonzero(circuit.kinds == Kind.INPUT).tolist(), 1)
    found: dict[int, bool] = {}
    for nodes, kind, terms, _ in circuit.runs():
        if kind in (Kind.FORM, Kind.THRESHOLD) and terms.keys() <= wires.keys():
            fan_in = sum(wires[source] for source in terms)
            if kind == Kind.FORM:
                wires |= dict.fromkeys(nodes, fan_in)
            if kind == Kind.FORM or fan_in > 3:
                found |= dict.fromkeys(nodes, kind == Kind.THRESHOLD)
    return found
