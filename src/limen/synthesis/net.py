"""A flat network of threshold gates, which is what the compiler works on.

Node 0 is the constant 0, and the inputs follow it. A literal is `2 * node + inverted`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.draft import Draft, over_nodes
from limen.circuit.flat import flatten
from limen.circuit.ports import Port
from limen.constructions.plan import Budget
from limen.logic.copying import copy_of
from limen.logic.network import FALSE, TRUE

MAX_SUM = 2**30  # of one gate's weights, so that compiled code can hold them in 32 bits


class Gate(NamedTuple):
    """1 when its sum, the bias and the weighted sources, is at least 0.

    The sum stays from `low` to `high`, which is narrower than the weights suggest where the sources are related.
    """

    terms: Terms
    bias: int
    low: int
    high: int

    @property
    def is_linear(self) -> bool:
        """Whether the gate's value is just its sum plus 1, so that a reader can take the sum in its place."""
        return self.low == -1 and self.high == 0

    @property
    def weight(self) -> int:
        return max(map(abs, self.terms.values()), default=0)

    def fits(self, budget: Budget) -> bool:
        sizes = [0, *map(abs, self.terms.values())]
        return len(self.terms) <= budget.fan_in and max(sizes) <= budget.weight and sum(sizes) < MAX_SUM


def plain_gate(terms: Terms, bias: int) -> Gate:
    """A gate whose sources may take any values."""
    total, size = sum(terms.values()), sum(map(abs, terms.values()))
    return Gate(terms, bias, bias + (total - size) // 2, bias + (total + size) // 2)


def merged_terms(weighted: Iterable[tuple[int, int]], bias: int) -> tuple[Terms, int]:
    """A sum of (literal, weight) pairs as one over nodes, in their order."""
    terms, bias = over_nodes(weighted, bias, zero=FALSE)
    return dict(sorted(terms.items())), bias


NO_GATE = Gate({}, -1, -1, 0)


class Net:
    """Each gate reads only earlier nodes. Gates are simplified as they are added, and equal gates are shared."""

    def __init__(self, inputs: int) -> None:
        self.first_gate = inputs + 1
        self.gates = [NO_GATE] * self.first_gate
        self.outputs: list[int] = []
        self._known: dict[tuple[int, ...], int] = {}

    @property
    def inputs(self) -> range:
        return range(2, 2 * self.first_gate, 2)

    @property
    def is_least(self) -> bool:
        """Whether there is just one layer, in which each gate is an output."""
        return self.depth() <= 1

    def size(self) -> tuple[int, int]:
        """Gates and wires, not counting the complements that outputs need."""
        return len(self.gates) - self.first_gate, sum(len(gate.terms) for gate in self.gates)

    def levels(self) -> list[int]:
        levels = [0] * self.first_gate
        for gate in self.gates[self.first_gate :]:
            levels.append(1 + max(map(levels.__getitem__, gate.terms)))
        return levels

    def depth(self) -> int:
        levels = self.levels()
        return max((levels[literal >> 1] for literal in self.outputs), default=0)

    def add(self, weighted: Iterable[tuple[int, int]], bias: int, span: tuple[int, int] | None = None) -> int:
        """The literal of [bias + sum of weight * literal >= 0], given (literal, weight) pairs and the sum's range."""
        terms, bias, low, high = plain_gate(*merged_terms(weighted, bias))
        if span:
            low, high = max(low, span[0]), min(high, span[1])
        if low >= 0 or high < 0:
            return TRUE if low >= 0 else FALSE
        source, weight = next(iter(terms.items()))
        inverted = int(weight < 0)  # a gate and its complement are one node
        if len(terms) == 1:
            return 2 * source + inverted
        if inverted:
            bias, low, high = ~bias, ~high, ~low
        if (unit := math.gcd(*terms.values())) > 1 or inverted:
            terms = {node: (-weight if inverted else weight) // unit for node, weight in terms.items()}
        node = self._known.setdefault((bias // unit, *terms, *terms.values()), len(self.gates))
        if node == len(self.gates):
            self.gates.append(Gate(terms, bias // unit, low // unit, high // unit))
        return 2 * node + inverted

    def graft(self, circuit: Circuit, inputs: Iterable[int]) -> list[int]:
        """Add a circuit of threshold gates on these literals, and return those of its outputs."""
        unused, literals = iter(inputs), []
        forms: dict[int, tuple[Terms, int]] = {}
        for nodes, kind, terms, bias in circuit.runs():
            if kind == Kind.INPUT:
                literals += [next(unused) for _ in nodes]
            elif kind == Kind.FORM:
                forms |= dict.fromkeys(nodes, (terms, bias))
                literals += [int(bias == 1)] * len(nodes)  # read only where the form is a constant output
            else:
                terms, bias = flatten(terms, bias, forms)
                literals += [self.add(((literals[node], w) for node, w in terms.items()), bias)] * len(nodes)
        return [literals[node] for node in circuit.output_nodes.tolist()]

    def with_gates(self, gates: Sequence[Gate], order: Iterable[int] | None = None) -> "Net":
        """The same outputs from other gates for the same nodes, of which only those that are needed stay."""
        nodes = list(range(self.first_gate, len(gates)) if order is None else order)
        needed = {literal >> 1 for literal in self.outputs}
        for node in reversed(nodes):
            if node in needed:
                needed.update(gates[node].terms)
        net = Net(len(self.inputs))
        literals = [*range(0, 2 * len(gates), 2)]
        for node in filter(needed.__contains__, nodes):
            terms, bias, low, high = gates[node]
            literals[node] = net.add(zip(map(literals.__getitem__, terms), terms.values()), bias, (low, high))  # noqa: B905
        net.outputs = [copy_of(literals, literal) for literal in self.outputs]
        is_unchanged = len(net.gates) - net.first_gate == sum(node >= net.first_gate for node in needed)
        return net if is_unchanged else net.pruned()  # a gate that fell away may have been the last reader of another

    def rebuilt(self, add: Callable[["Net", Gate, list[int]], int]) -> "Net":
        """`add` puts each gate into the new net, given the new literal of each earlier node."""
        net = Net(len(self.inputs))
        literals = [FALSE, *net.inputs]
        for gate in self.gates[self.first_gate :]:
            literals.append(add(net, gate, literals))
        net.outputs = [copy_of(literals, literal) for literal in self.outputs]
        return net.pruned()

    def pruned(self) -> "Net":
        return self.with_gates(self.gates)

    def circuit(self, inputs: Sequence[Port], outputs: Sequence[Port]) -> Circuit:
        draft = Draft()
        draft.add(Kind.INPUT, {}, copies=len(self.inputs))
        for terms, bias, _, _ in self.gates[self.first_gate :]:
            draft.add(Kind.THRESHOLD, {node - 1: weight for node, weight in terms.items()}, bias)
        literals = [literal - 2 if literal > TRUE else draft.constant(literal) for literal in self.outputs]
        return draft.finish(inputs, outputs, literals)


def net_of_circuit(circuit: Circuit) -> Net:
    net = Net(circuit.input_count)
    net.outputs = net.graft(circuit, net.inputs)
    return net.pruned()
