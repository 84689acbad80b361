"""The figures of the flat circuit, in which each gate lists its own sources, found without building it."""

from dataclasses import dataclass
from typing import NamedTuple

from limen.circuit.circuit import GATES, Circuit, Kind, Terms
from limen.circuit.flat import flatten


@dataclass(frozen=True)
class Metrics:
    gates: int
    depth: int
    max_weight: int
    max_fan_in: int
    wires: int


def info(circuit: Circuit) -> Metrics:
    """The circuit's gates, depth, largest weight, largest fan-in and wires."""
    return _measure(circuit)[0]


def output_depths(circuit: Circuit) -> list[int]:
    return _measure(circuit)[1]


def _measure(circuit: Circuit) -> tuple[Metrics, list[int]]:
    survey = _Survey()
    gates = wires = max_weight = max_fan_in = 0
    for nodes, kind, terms, bias in circuit.runs():
        count, weight, depth = survey.fan(terms)
        if kind == Kind.FORM:
            survey.remember(nodes, terms, bias, _Fan(count, weight, depth))
        elif kind in GATES:
            gates, wires, depth = gates + len(nodes), wires + len(nodes) * count, depth + 1
            max_weight, max_fan_in = max(max_weight, weight), max(max_fan_in, count)
        survey.depths += [depth] * len(nodes)
    depths = [survey.depths[node] for node in circuit.output_nodes.tolist()]
    return Metrics(gates, max(depths, default=0), max_weight, max_fan_in, wires), depths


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
        ends = [end for node in terms for end in self._ranges.get(node, (node,))]
        for form in forms:
            self._forms[form], self._fans[form] = (terms, bias), fan
            self._ranges[form] = (min(ends, default=form), max(ends, default=form))

    def fan(self, terms: Terms) -> tuple[int, int, int]:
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
