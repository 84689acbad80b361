"""What the bounds need to know about each gate of a circuit."""

import math
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.flat import flatten
from limen.circuit.metrics import output_depths


class Values(NamedTuple):
    """The integers low, low + step, ..., low + span: all that a sum can be, and perhaps more."""

    low: int
    span: int
    step: int


_INPUT = Values(0, 1, 1)


class Shape(NamedTuple):
    """A gate fires when one of `reliable`, plus the weights of those cables that are on, is at least 0.

    A negative weight counts as a positive one on the cable's complement, so gates of one shape fail alike.
    """

    cables: tuple[tuple[int, int], ...]  # (weight, how many other gates it reads with that weight)
    reliable: Values  # the bias, and what the primary inputs add

    @property
    def cable_count(self) -> int:
        return sum(count for _, count in self.cables)

    @property
    def greatest_sum(self) -> int:
        return self.reliable.low + self.reliable.span + sum(weight * count for weight, count in self.cables)


class Wiring(NamedTuple):
    """Gates are numbered in their order, and shapes in that of `Survey.shapes`."""

    readers: NDArray[np.int64]  # with `sources`, a pair for each gate that reads another
    sources: NDArray[np.int64]
    shapes: NDArray[np.int64]
    outputs: NDArray[np.int64]


class Survey:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.reliable: set[int] = set()  # the inputs, and the forms that read no gate
        self.shape_of: dict[int, Shape] = {}
        self._reliable_forms: dict[int, Values] = {}
        self._unreliable_forms: dict[int, tuple[Terms, int]] = {}
        before: Terms | None = None
        for nodes, kind, terms, bias in circuit.runs():
            if kind == Kind.INPUT:
                self.reliable.update(nodes)
            elif kind == Kind.THRESHOLD:
                if terms != before:  # the steps of one sum are often neighbours
                    before, (cables, (low, span, step)) = terms, self._shape(terms)
                self.shape_of |= dict.fromkeys(nodes, Shape(cables, Values(low + bias, span, step)))
            elif self.is_reliable(terms):
                self._reliable_forms |= dict.fromkeys(nodes, self._values(terms, bias))
                self.reliable.update(nodes)
            else:
                self._unreliable_forms |= dict.fromkeys(nodes, (terms, bias))
        self.shapes = Counter(self.shape_of.values())
        self.output_gates = [node for node in dict.fromkeys(circuit.output_nodes.tolist()) if node in self.shape_of]

    def is_reliable(self, terms: Terms) -> bool:
        return terms.keys() <= self.reliable

    @cached_property
    def depth(self) -> int:
        return max(output_depths(self.circuit), default=0)

    @cached_property
    def wiring(self) -> Wiring:
        place = {gate: i for i, gate in enumerate(self.shape_of)}
        behind: dict[int, set[int]] = {}  # for each form, the gates that it reads, even where their weights cancel
        readers: list[int] = []
        sources: list[int] = []
        for nodes, _, terms, _ in self.circuit.runs():
            gates = {place[s] for s in terms if s in place}.union(*(behind[s] for s in terms if s in behind))
            for node in nodes if gates else ():
                if node in place:
                    readers += [place[node]] * len(gates)
                    sources += gates
                else:
                    behind[node] = gates
        kind_of = {shape: kind for kind, shape in enumerate(self.shapes)}
        kinds, outputs = (
            [kind_of[shape] for shape in self.shape_of.values()],
            [place[gate] for gate in self.output_gates],
        )
        return Wiring(*(np.array(values, np.int64) for values in (readers, sources, kinds, outputs)))

    def _shape(self, terms: Terms) -> Shape:
        terms, bias = flatten(terms, 0, self._unreliable_forms)
        weights = [weight for node, weight in terms.items() if node not in self.reliable]
        reliable = {node: weight for node, weight in terms.items() if node in self.reliable}
        bias += sum(weight for weight in weights if weight < 0)
        return Shape(tuple(sorted(Counter(map(abs, weights)).items())), self._values(reliable, bias))

    def _values(self, terms: Terms, bias: int) -> Values:
        if terms.keys().isdisjoint(self._reliable_forms.keys()):  # only inputs, of which there may be millions
            span = sum(map(abs, terms.values()))
            return Values(bias + (sum(terms.values()) - span) // 2, span, math.gcd(*terms.values()))
        low, span, step = bias, 0, 0
        for node, weight in terms.items():
            inner = self._reliable_forms.get(node, _INPUT)
            low += weight * (inner.low if weight > 0 else inner.low + inner.span)
            span, step = span + abs(weight) * inner.span, math.gcd(step, weight * inner.step)
        return Values(low, span, step)
