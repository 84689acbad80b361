"""Writes a circuit's sums out over signals, with digits wherever they shorten them."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from limen.circuit.census import Census
from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.copies import repeated_gates
from limen.circuit.draft import without_zeros
from limen.circuit.flat import flatten, substitute
from limen.conversion.threshold import to_threshold
from limen.exports.digits import shortened
from limen.exports.signals import Signals, require_terms
from limen.garbage import without_collection

_SHORT_FORM = 64  # a longer form waits for a gate to read it, or a chain of running sums would take quadratic time


@without_collection()
def as_signals(circuit: Circuit, digits: bool = True, require_wires: Callable[[int], None] | None = None) -> Signals:
    """No digit stands for a redundant copy or any gate of a hardened circuit: it would be a single point of failure.

    `require_wires` is told a floor on the wires of all the gates, before the work.
    """
    digits &= circuit.guarantee is None
    circuit = to_threshold(circuit) if Kind.SUMMATION in circuit.kinds else circuit
    census = Census(circuit, inputs_only=digits)  # digits may shorten any sum that reads a gate
    require_terms(census.distinct_terms)
    if require_wires:
        require_wires(census.wires)
    inputs = np.flatnonzero(circuit.kinds == Kind.INPUT).tolist()
    signals = Signals(len(circuit.kinds), inputs, circuit.output_nodes.tolist())
    sums, gates = _Sums(signals, repeated_gates(circuit) if digits else None), signals.gates
    form_kind, input_kind = int(Kind.FORM), int(Kind.INPUT)
    before: Terms | None = None
    for nodes, kind, terms, bias in circuit.runs():
        if kind == form_kind:
            sums.add_forms(nodes, terms, bias)
        elif kind != input_kind:
            if terms != before:  # the steps of one sum are often neighbours
                before, (index, factor, constant) = terms, sums.stored(terms)
            step = signals.step(index, factor, bias + constant)
            for node in nodes:
                gates[node] = step
    for node in sorted(sums.forms.keys() & signals.outputs):  # a constant output needs a neuron too
        gates[node] = signals.step(*signals.add_sum({}), sums.forms[node][1] - 1)
    return signals


class _Sums:
    """A short form is kept over signals, and a long one over nodes. With `copies` None, no digits are made."""

    def __init__(self, signals: Signals, copies: set[int] | None) -> None:
        self.forms: dict[int, tuple[Terms, int]] = {}
        self._signals, self._copies = signals, copies
        self._long: set[int] = set()
        self._stored: dict[int, tuple[int, int]] = {}
        self._reduced_part = lru_cache(maxsize=256)(lambda part: self._reduced(dict(part), 0))

    def add_forms(self, nodes: range, terms: Terms, bias: int) -> None:
        forms, length = self.forms, 0
        for source in terms:
            length += len(forms[source][0]) if source in forms else 1
        if length > _SHORT_FORM:
            self._long.update(nodes)
        form = self._reduced(terms, bias) if length <= _SHORT_FORM else (terms, bias)
        for node in nodes:
            forms[node] = form

    def stored(self, terms: Terms) -> tuple[int, int, int]:
        """A gate's terms as a stored sum, its factor and a constant."""
        if len(terms) != 1 or (form := next(iter(terms))) not in self.forms:
            flat, constant = self._reduced(terms, 0)
            return *self._signals.add_sum(flat), constant
        if form not in self._stored:  # many gates may read it, and so may later forms
            self.forms[form] = self._reduced(*self.forms[form])
            self._stored[form] = self._signals.add_sum(self.forms[form][0])
        index, factor = self._stored[form]
        return index, factor * terms[form], self.forms[form][1] * terms[form]

    def _reduced(self, terms: Terms, bias: int) -> tuple[Terms, int]:
        if self._long.isdisjoint(terms):
            flat, bias = substitute(terms, bias, self.forms)
            if self._signals.gates.keys().isdisjoint(terms):  # the gates within short forms have been searched
                return flat, bias
        else:
            if 1 < len(part := tuple([term for term in terms.items() if term[0] in self._long])) < len(terms):
                # Many sums may hold the same long forms, which may come to one digit: a wide parity does.
                short, constant = self._reduced_part(part)
                merged = Counter({source: weight for source, weight in terms.items() if source not in self._long})
                merged.update(short)
                terms, bias = without_zeros(dict(merged)), bias + constant
            flat, bias = flatten(terms, bias, self.forms)
        return (flat, bias) if self._copies is None else shortened(self._signals, flat, bias, self._copies)
