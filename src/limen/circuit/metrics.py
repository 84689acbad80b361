"""The figures of the flat circuit, in which each gate lists its own sources, found without building it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from limen.circuit.circuit import GATES, Circuit, Kind, Terms
from limen.circuit.flat import flatten
from limen.display import Tabular


@dataclass(frozen=True)
class Metrics(Tabular):
    gates: int
    depth: int
    max_weight: int
    max_fan_in: int
    wires: int


def info(circuit: Circuit) -> Metrics:
    """The circuit's gates, depth, largest weight, largest fan-in and wires."""
    layers, depths = measure_layers(circuit)
    return Metrics(
        gates=sum(layer.gates for layer in layers),
        depth=max(map(depths.__getitem__, circuit.output_nodes.tolist()), default=0),
        max_weight=max((layer.max_weight for layer in layers), default=0),
        max_fan_in=max((layer.max_fan_in for layer in layers), default=0),
        wires=sum(layer.wires for layer in layers),
    )


def output_depths(circuit: Circuit) -> list[int]:
    _, depths = measure_layers(circuit)
    return [depths[node] for node in circuit.output_nodes.tolist()]


def measure_layers(circuit: Circuit) -> tuple[list[Metrics], list[int]]:
    """The figures of the gates at each depth from 1 up, and the depth of each node."""
    survey, layers = _Survey(), list[tuple[int, int, int, int, int]]()
    for nodes, kind, terms, bias in circuit.runs():
        count, weight, depth = survey.fan(terms)
        if kind == Kind.FORM:
            survey.remember(nodes, terms, bias, _Fan(count, weight, depth))
        elif kind in GATES:
            if depth == len(layers):
                layers.append((0, 0, 0, 0, 0))
            gates, _, heaviest, widest, wires = layers[depth]
            gates, wires = gates + len(nodes), wires + len(nodes) * count
            layers[depth] = (gates, depth + 1, max(heaviest, weight), max(widest, count), wires)
            depth += 1
        survey.depths += [depth] * len(nodes)
    return [Metrics(*layer) for layer in layers], survey.depths


class _Fan(NamedTuple):
    """The flat wires of a sum: how many, the heaviest, and the depth of the deepest."""

    wires: int
    weight: int
    depth: int


class _Survey:
    """Sums whose wires lie in separate ranges of nodes cannot cancel, so their figures simply combine.

    Only terms whose ranges overlap are written out.
    """

    def __init__(self) -> None:
        self.depths: list[int] = []
        self._forms: dict[int, tuple[Terms, int]] = {}
        self._fans: dict[int, _Fan] = {}
        self._ranges: dict[int, tuple[int, int]] = {}

    def remember(self, forms: range, terms: Terms, bias: int, fan: _Fan) -> None:
        ends: Collection[int] = terms
        if not self._ranges.keys().isdisjoint(terms):
            ends = [end for node in terms for end in self._ranges.get(node, (node,))]
        for form in forms:
            self._forms[form], self._fans[form] = (terms, bias), fan
            self._ranges[form] = (min(ends), max(ends)) if ends else (form, form)

    def fan(self, terms: Terms) -> tuple[int, int, int]:
        if len(terms) == 1 and (inner := self._fans.get(form := next(iter(terms)))):  # as most gates are
            return inner.wires, abs(terms[form]) * inner.weight, inner.depth
        if self._forms.keys().isdisjoint(terms):
            weight = max(map(abs, terms.values()), default=0)
            return len(terms), weight, max(map(self.depths.__getitem__, terms), default=0)
        apart = self._forms_apart(terms)
        rest, _ = flatten({node: terms[node] for node in terms if node not in apart}, 0, self._forms)
        wires, weight, depth = self.fan(rest)
        for form in apart:
            inner = self._fans[form]
            wires, depth = wires + inner.wires, max(depth, inner.depth)
            weight = max(weight, abs(terms[form]) * inner.weight)
        return wires, weight, depth

    def _forms_apart(self, terms: Terms) -> set[int]:
        """The forms among `terms` whose range meets that of no other term."""
        ranges = sorted((*self._ranges.get(node, (node, node)), node) for node in terms)
        apart, reach = set(), -1
        for i, (first, last, node) in enumerate(ranges):
            if node in self._forms and reach < first and (i + 1 == len(ranges) or last < ranges[i + 1][0]):
                apart.add(node)
            reach = max(reach, last)
        return apart
