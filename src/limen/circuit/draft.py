"""A circuit under construction, node by node. Readers, hardening and the builder all write through it.

A literal is `2 * node + inverted`.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import MAX_NODES, MAX_TERMS, Circuit, Kind, Terms
from limen.circuit.ports import Port
from limen.circuit.rewrites import invert_gates
from limen.errors import LimenError


def require_size(nodes: int, terms: int) -> None:
    for count, limit, unit in ((nodes, MAX_NODES, "nodes"), (terms, MAX_TERMS, "stored terms")):
        if count > limit:
            raise LimenError(f"the circuit needs at least {count:,} {unit}, and the limit is {limit:,}")


class Draft:
    def __init__(self) -> None:
        self.kinds: list[int] = []
        self._starts = array("q", [0])
        self._sources = array("q")
        self._weights: list[int] = []
        self._biases: list[int] = []

    def add(self, kind: int, terms: Terms, bias: int = 0, copies: int = 1) -> int:
        """Append identical nodes, and return the first."""
        first, start, size = len(self.kinds), len(self._sources), len(terms)
        if copies == 1:
            self.kinds.append(kind)
            self._starts.append(start + size)
            self._biases.append(bias)
            self._sources.fromlist([*terms])
            self._weights += terms.values()
            return first
        require_size(first + copies, start + size * copies)
        self.kinds += [kind] * copies
        self._starts.frombytes((start + size * np.arange(1, copies + 1, dtype=np.int64)).tobytes())
        self._biases += [bias] * copies
        self._sources += array("q", terms) * copies
        self._weights += [*terms.values()] * copies
        return first

    def extend(self, rows: Sequence[tuple[int, Terms, int]], nodes: Sequence[int]) -> None:
        """Append a node for each (kind, terms, bias), in whose terms source i stands for `nodes[i]`."""
        kinds, terms, biases = (list(map(itemgetter(field), rows)) for field in range(3))
        self.kinds += kinds
        self._starts.extend(accumulate(map(len, terms), initial=self._starts.pop()))
        self._biases += biases
        self._sources.fromlist(list(map(nodes.__getitem__, chain.from_iterable(terms))))
        self._weights += chain.from_iterable(map(dict.values, terms))

    def ands(self, literals: NDArray[np.int64]) -> None:
        """Append an AND gate for each row of two literals, as `gate` would."""
        nodes, inverted = literals >> 1, literals & 1
        weights, repeats = 1 - 2 * inverted, nodes[:, 0] == nodes[:, 1]
        weights[repeats] = weights[repeats].sum(axis=1, keepdims=True) * [1, 0]
        kept = weights != 0
        self.kinds += [Kind.THRESHOLD] * len(literals)
        self._starts.frombytes((len(self._sources) + np.cumsum(kept.sum(axis=1))).tobytes())
        self._biases += (inverted.sum(axis=1) - 2).tolist()
        self._sources.frombytes(nodes[kept].tobytes())
        self._weights += weights[kept].tolist()

    def constant(self, value: int) -> int:
        """The literal of a constant 0 or 1."""
        return 2 * self.add(Kind.FORM, {}, value)

    def gate(self, literals: Iterable[int], weights: Iterable[int], threshold: int) -> int:
        """The literal of a new threshold gate."""
        return 2 * self.add(Kind.THRESHOLD, *over_nodes(zip(literals, weights, strict=True), -threshold))

    def finish(self, inputs: Sequence[Port], outputs: Sequence[Port], literals: Sequence[int]) -> Circuit:
        """The circuit whose outputs, in flat order, are `literals`.

        An inverted output is folded into its gate; only a node that must stay as it is gets a complement.
        """
        wanted = set(literals)
        inverted = [literal for literal in sorted(wanted) if literal & 1]
        folded = {n >> 1 for n in inverted if self.kinds[n >> 1] == Kind.THRESHOLD and n ^ 1 not in wanted}
        complements = {n: self._complement(n >> 1) for n in inverted if n >> 1 not in folded}
        require_size(len(self.kinds), len(self._sources))
        circuit = Circuit(
            kinds=np.frombuffer(bytes(self.kinds), np.uint8),
            starts=np.array(self._starts, np.int64),
            sources=np.array(self._sources, np.int64),
            weights=np.fromiter(self._weights, object, len(self._weights)),
            biases=np.fromiter(self._biases, object, len(self._biases)),
            output_nodes=np.array([complements.get(literal, literal >> 1) for literal in literals], np.int64),
            inputs=tuple(inputs),
            outputs=tuple(outputs),
        )
        return invert_gates(circuit, list(folded)) if folded else circuit

    def _complement(self, node: int) -> int:
        if self.kinds[node] == Kind.FORM:
            return self.add(Kind.FORM, {}, 1 - self._biases[node])
        if self.kinds[node] != Kind.THRESHOLD:
            return self.add(Kind.THRESHOLD, {node: -1})
        negated = {self._sources[i]: -self._weights[i] for i in range(*self._starts[node : node + 2])}
        return self.add(Kind.THRESHOLD, negated, -1 - self._biases[node])  # a twin adds no depth


def over_nodes(weighted: Iterable[tuple[int, int]], bias: int, zero: int = -1) -> tuple[Terms, int]:
    """A sum of (literal, weight) pairs as a sum of nodes. The node `zero` is the constant 0."""
    terms: Terms = {}
    for literal, weight in weighted:
        if literal & 1:
            bias, weight = bias + weight, -weight
        if (node := literal >> 1) != zero:
            terms[node] = terms[node] + weight if node in terms else weight
    return without_zeros(terms), bias


def without_zeros(terms: Terms) -> Terms:
    return terms if all(terms.values()) else {node: weight for node, weight in terms.items() if weight}
