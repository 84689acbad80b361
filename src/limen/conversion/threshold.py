"""Theorem 5.2: each bit that is read from a summation gate takes at most three layers of threshold gates."""

import math
from collections import Counter
from functools import cache

import numpy as np

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.draft import Draft, require_size
from limen.circuit.flat import flatten
from limen.circuit.ranges import Ranges
from limen.conversion.parities import FieldedSum, Parity, sign_bit

_Bit = tuple[int, int]  # the first of a run of equal summation gates, and a position


def to_threshold(circuit: Circuit) -> Circuit:
    """The same function in threshold gates alone, at up to three times the depth. The guarantee is dropped."""
    bit_of = _bits_read(circuit)
    parities = _plan(circuit, Counter(bit_of.values()))
    draft = Draft()
    placed: dict[int, int] = {}

    def moved(terms: Terms) -> Terms:
        return {placed[node]: weight for node, weight in terms.items()}

    @cache
    def stored(terms: tuple[tuple[int, int], ...]) -> Terms:
        return {draft.add(Kind.FORM, dict(terms)): 1} if len(terms) > 1 else dict(terms)

    @cache
    def total(bit: _Bit) -> Terms:
        """Copies share their sum, which cannot fail, but none of their gates."""
        return stored(tuple(moved(parities[bit].terms).items()))

    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.BIT:
            for node in filter(bit_of.__contains__, nodes):
                placed[node] = _add_parity(draft, total(bit_of[node]), parities[bit_of[node]])
        elif kind != Kind.SUMMATION:
            first = draft.add(kind, moved(terms), bias, copies=len(nodes))
            placed.update(zip(nodes, range(first, first + len(nodes)), strict=True))
    return draft.finish(circuit.inputs, circuit.outputs, [2 * placed[node] for node in circuit.output_nodes.tolist()])


def _add_parity(draft: Draft, rest: Terms, parity: Parity) -> int:
    """Each layer but the last peels one digit off half of the quotient. What is left is the parity."""
    if not parity.most:
        return draft.add(Kind.FORM, {}, int(parity.asks_even))
    step = 2 * parity.unit * math.prod(parity.radices)
    for radix in parity.radices:
        step //= radix
        digit = [draft.add(Kind.THRESHOLD, rest, parity.bias - k * step) for k in range(1, radix)]
        rest = {draft.add(Kind.FORM, rest | dict.fromkeys(digit, -step)): 1}
    if parity.asks_even:
        return draft.add(
            Kind.THRESHOLD, {node: -weight for node, weight in rest.items()}, parity.unit - 1 - parity.bias
        )
    return draft.add(Kind.THRESHOLD, rest, parity.bias - parity.unit)


def _bits_read(circuit: Circuit) -> dict[int, _Bit]:
    """For each BIT node that is a source or an output."""
    is_read = np.zeros(len(circuit.kinds), bool)
    is_read[circuit.sources] = is_read[circuit.output_nodes] = True
    nodes = np.flatnonzero(is_read & (circuit.kinds == Kind.BIT))
    first_copies = np.maximum.accumulate(np.where(circuit.is_copy, 0, np.arange(len(circuit.kinds))))
    gates = first_copies[circuit.sources[circuit.starts[nodes]]]
    return dict(zip(nodes.tolist(), zip(gates.tolist(), circuit.biases[nodes].tolist(), strict=True), strict=True))


def _plan(circuit: Circuit, copies: Counter[_Bit]) -> dict[_Bit, Parity]:
    """How to compute each bit. A circuit that would be too large is refused before its terms are made."""
    ranges, weighted_forms = Ranges(circuit), _weighted_forms(circuit)

    @cache
    def sign_position(gate: int) -> int:
        return ranges.sign_position(circuit.terms(gate), circuit.biases[gate])

    @cache
    def fielded(gate: int) -> FieldedSum:
        return FieldedSum(*flatten(circuit.terms(gate), circuit.biases[gate], weighted_forms), ranges)

    def parity(gate: int, position: int) -> Parity:
        if position >= sign_position(gate):
            return sign_bit(circuit.terms(gate), circuit.biases[gate])
        return fielded(gate).bit(position)

    room = 0
    for gate, position in copies:
        if position < sign_position(gate):
            room += fielded(gate).room(position)
            require_size(0, room)
    parities = {bit: parity(*bit) for bit in copies}
    gates = sum(count * parities[bit].gates for bit, count in copies.items())
    require_size(gates + int(np.isin(circuit.kinds, (Kind.SUMMATION, Kind.BIT), invert=True).sum()), gates)
    return parities


def _weighted_forms(circuit: Circuit) -> dict[int, tuple[Terms, int]]:
    """The forms to write out, so that their weights can shrink. One that only counts wires stays shared."""
    is_form = (circuit.kinds == Kind.FORM).tolist()
    return {
        node: (terms, bias)
        for nodes, kind, terms, bias in circuit.runs()
        if kind == Kind.FORM and any(is_form[source] or abs(weight) > 1 for source, weight in terms.items())
        for node in nodes
    }
