"""What the methods that copy gates unchanged share: a row of copies for each node, and a vote on each output."""

from collections.abc import Mapping
from typing import NamedTuple

from limen.circuit.circuit import GATES, Circuit, Kind, Terms
from limen.circuit.draft import Draft


class Node(NamedTuple):
    kind: int
    terms: Terms
    bias: int


class Source:
    """A circuit's nodes, parted into those that no damage can reach and the rest. Its readers count as gates."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.reliable: dict[int, Node] = {}  # the inputs, and the forms that read no gate
        self.exposed: dict[int, Node] = {}
        for nodes, kind, terms, bias in circuit.runs():
            is_reliable = kind in (Kind.INPUT, Kind.FORM) and terms.keys() <= self.reliable.keys()
            node = Node(Kind.THRESHOLD if kind == Kind.READER else kind, terms, bias)
            (self.reliable if is_reliable else self.exposed).update(dict.fromkeys(nodes, node))
        self.gates = [node for node, (kind, _, _) in self.exposed.items() if kind in GATES]
        self.voted_outputs = [node for node in dict.fromkeys(circuit.output_nodes.tolist()) if node in self.exposed]

    def voting_gates(self, output_cables: bool) -> int:
        return 0 if output_cables else len(self.voted_outputs)


class Replicas:
    """A circuit under construction, which holds the reliable nodes of its source once and others `width` times."""

    def __init__(self, source: Source, width: int) -> None:
        self.source, self.width, self.draft = source, width, Draft()
        self.cables: dict[int, range] = {}  # node of the source -> its copies
        self._placed: dict[int, int] = {}
        self._counts: dict[int, int] = {}
        for node, (kind, terms, bias) in source.reliable.items():
            self._placed[node] = self.draft.add(kind, self._reliable_part(terms), bias)

    def copy(self, node: int, cables: Mapping[int, range]) -> range:
        """Copies of a node, of which the i-th reads wire i of each of its sources' `cables`."""
        kind, terms, bias = self.source.exposed[node]
        reliable = self._reliable_part(terms)
        read = [(cables[source], weight) for source, weight in terms.items() if source in cables]
        first = len(self.draft.kinds)
        for i in range(self.width):
            self.draft.add(kind, reliable | {cable[i]: weight for cable, weight in read}, bias)
        return range(first, first + self.width)

    def count(self, node: int) -> int:
        """The form that counts the ones on a node's cable."""
        if node not in self._counts:
            self._counts[node] = self.draft.add(Kind.FORM, dict.fromkeys(self.cables[node], 1))
        return self._counts[node]

    def finish(self, output_cables: bool) -> Circuit:
        circuit, kind = self.source.circuit, Kind.READER if output_cables else Kind.THRESHOLD
        for node in self.source.voted_outputs:
            self._placed[node] = self.draft.add(kind, {self.count(node): 1}, -(self.width // 2 + 1))
        literals = [2 * self._placed[node] for node in circuit.output_nodes.tolist()]
        return self.draft.finish(circuit.inputs, circuit.outputs, literals)

    def _reliable_part(self, terms: Terms) -> Terms:
        return {self._placed[node]: weight for node, weight in terms.items() if node in self.source.reliable}
