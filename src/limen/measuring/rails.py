"""Three-valued simulation as a plain circuit, in which each wire has two rails: surely 1, and surely 0.

Damage clears both rails of a gate. docs/faults.md says why no behaviour of the damaged gates can change a wire that
keeps a rail.
"""

import heapq
from collections import defaultdict
from typing import NamedTuple

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.draft import Draft, without_zeros
from limen.circuit.flat import flatten

Pair = tuple[int, int]


class Rails(NamedTuple):
    circuit: Circuit
    gate_of: dict[int, int]  # a rail -> the original gate whose damage clears it
    outputs: list[Pair]  # (surely 1, surely 0) for each output that damage can reach


def rails_of(circuit: Circuit) -> Rails:
    writer = _RailWriter()
    for nodes, kind, terms, bias in circuit.runs():
        writer.add(nodes, kind, terms, bias)
    outputs = [writer.pairs[node] for node in circuit.output_nodes.tolist() if node in writer.pairs]
    return Rails(writer.draft.finish((), (), ()), writer.gate_of, outputs)


class _RailWriter:
    def __init__(self) -> None:
        self.draft = Draft()
        self.gate_of: dict[int, int] = {}
        self.pairs: dict[int, Pair] = {}  # a wire's rails; for a form, the least that it and its negation can be
        self._reliable: dict[int, int] = {}  # inputs and their sums, which are copied as they are
        self._forms: dict[int, tuple[Terms, int]] = {}
        self._spans: dict[int, Pair] = {}  # the first and last wire in a form that damage can reach
        self._bits: dict[int, list[Pair]] = {}
        self._bits_of_sum: dict[tuple[tuple[Pair, ...], int], list[Pair]] = {}

    def add(self, nodes: range, kind: int, terms: Terms, bias: int) -> None:
        if kind == Kind.INPUT:
            first = self.draft.add(kind, {}, copies=len(nodes))
            self._reliable |= {node: first + i for i, node in enumerate(nodes)}
        elif kind == Kind.FORM:
            self._add_form(nodes, terms, bias)
        elif kind == Kind.SUMMATION:
            if (key := (tuple(terms.items()), bias)) not in self._bits_of_sum:
                self._bits_of_sum[key] = self._add_bits(*flatten(terms, bias, self._forms))
            self._bits |= dict.fromkeys(nodes, self._bits_of_sum[key])
        elif kind == Kind.BIT:
            (gate,) = terms
            rails = self._bits[gate][min(bias, len(self._bits[gate]) - 1)]
            self._add_wires(nodes, Kind.THRESHOLD, [({rail: 1}, -1) for rail in rails], gate)
        else:
            terms, bias = self._apart(terms, bias)
            self._add_wires(nodes, kind, [self._least(terms, bias), self._least(_negated(terms), -1 - bias)])

    def _add_wires(self, nodes: range, kind: int, sums: list[tuple[Terms, int]], gate: int | None = None) -> None:
        one, zero = (self.draft.add(kind, *total, copies=len(nodes)) for total in sums)
        for i, node in enumerate(nodes):
            self.pairs[node] = one + i, zero + i
            self.gate_of[one + i] = self.gate_of[zero + i] = node if gate is None else gate

    def _add_form(self, nodes: range, terms: Terms, bias: int) -> None:
        self._forms |= dict.fromkeys(nodes, (terms, bias))
        spans = [self._span(node) for node in terms if node not in self._reliable]
        if not spans:
            self._reliable |= dict.fromkeys(nodes, self.draft.add(Kind.FORM, *self._least(terms, bias)))
            return
        self._spans |= dict.fromkeys(nodes, (min(spans)[0], max(last for _, last in spans)))
        terms, bias = self._apart(terms, bias)
        least = self.draft.add(Kind.FORM, *self._least(terms, bias))
        self.pairs |= dict.fromkeys(nodes, (least, self.draft.add(Kind.FORM, *self._least(_negated(terms), -bias))))

    def _span(self, node: int) -> Pair:
        return self._spans.get(node, (node, node))

    def _apart(self, terms: Terms, bias: int) -> tuple[Terms, int]:
        """The same sum, with forms written out until no wire is in two terms. Rails then follow the flat weights."""
        if len(terms) == 1 or self._spans.keys().isdisjoint(terms):
            return terms, bias
        terms = dict(terms)
        pending = sorted((-self._span(node)[1], -node) for node in terms if node not in self._reliable)
        while len(pending) > 1:
            node = -heapq.heappop(pending)[1]
            if node in self._spans and self._spans[node][0] <= -pending[0][0]:
                factor, (inner_terms, inner_bias) = terms.pop(node), self._forms[node]
                bias += factor * inner_bias
                for source, weight in inner_terms.items():
                    if source not in terms and source not in self._reliable:
                        heapq.heappush(pending, (-self._span(source)[1], -source))
                    terms[source] = terms.get(source, 0) + factor * weight
        return without_zeros(terms), bias

    def _least(self, terms: Terms, bias: int) -> tuple[Terms, int]:
        """The least that a sum can be, as a sum of rails."""
        least: Terms = {}
        for node, weight in terms.items():
            if node in self._reliable:
                rail = self._reliable[node]
            else:
                rail = self.pairs[node][weight < 0]
                if weight < 0 and node not in self._forms:  # -x is at least [x is surely 0] - 1
                    bias += weight
                weight = abs(weight)
            least[rail] = least.get(rail, 0) + weight
        return without_zeros(least), bias

    def _add_bits(self, wires: Terms, bias: int) -> list[Pair]:
        """The rails of each bit of a flat sum, up to its sign.

        The sum is added column by column, so that doubt about a heavy wire does not reach the bits below it.
        """
        columns: dict[int, Terms] = defaultdict(dict)
        for wire, weight in wires.items():
            bias += min(weight, 0)  # -x is (not x) - 1
            rest = abs(weight)
            while rest:
                columns[(rest & -rest).bit_length() - 1][wire] = 1 if weight > 0 else -1
                rest &= rest - 1
        bits: list[Pair] = []
        low: list[int] = []  # the least and the greatest count of a column, in binary
        high: list[int] = []
        most = 0
        for place in range(max(sum(map(abs, wires.values())), abs(bias)).bit_length() + 2):
            column = columns[place]
            ones = (bias >> place & 1) + sum(sign < 0 for sign in column.values())
            most = most // 2 + len(column) + 1
            low = self._add_count(*self._least(column, ones), low[1:], most)
            negated, constant = self._least(_negated(column), -ones)
            high = self._add_count(_negated(negated), -constant, high[1:], most)
            doubt = _binary(low) | _negated(_binary(high))  # 0 where the count is certain, and otherwise negative
            is_certain = self.draft.add(Kind.READER, doubt)
            one = self.draft.add(Kind.READER, {is_certain: 1, low[0]: 1}, -2)
            bits.append((one, self.draft.add(Kind.READER, {is_certain: 1, low[0]: -1}, -1)))
        return bits

    def _add_count(self, terms: Terms, bias: int, carry: list[int], most: int) -> list[int]:
        total = self.draft.add(Kind.SUMMATION, terms | _binary(carry), bias)
        return [self.draft.add(Kind.BIT, {total: 1}, place) for place in range(most.bit_length())]


def _negated(terms: Terms) -> Terms:
    return {node: -weight for node, weight in terms.items()}


def _binary(bits: list[int]) -> Terms:
    return {bit: 1 << place for place, bit in enumerate(bits)}
