"""How large a source hardening takes on. Counting from its arrays refuses the rest before any search."""

import numpy as np

from limen.circuit.circuit import GATES, MAX_NODES, Circuit, Kind
from limen.reliability.candidates import Goal
from limen.reliability.fused import and_width

_FORMS_FOLLOWED = 3  # sums nested deeper go uncounted, which can only put off a refusal


class Capacity:
    """Each limit is twice what could fit: reshaping may halve a netlist's gates, and a full adder takes two."""

    def __init__(self, circuit: Circuit, goal: Goal, inputs_are_free: bool) -> None:
        is_read = np.bincount(circuit.sources, minlength=len(circuit.kinds)) > 0
        gates = int(np.count_nonzero(np.isin(circuit.kinds, GATES) & is_read))
        adders = _full_adders(circuit, inputs_are_free)
        width = goal.width or and_width(goal, gates + adders + 1, 2) or 1
        self.takes_gates = gates <= (most_gates := 2 * MAX_NODES // width)
        self.excess = ""  # what is past its limit, in words
        if not self.takes_gates:
            self.excess = f"{gates:,} inner gates, and with cables of {width:,} wires the limit is {most_gates:,}"
        elif adders > (most_adders := MAX_NODES // width):
            self.excess = (
                f"sums of {adders:,} full adders, and with cables of {width:,} wires the limit is {most_adders:,}"
            )


def _full_adders(circuit: Circuit, inputs_are_free: bool) -> int:
    """One for each addend of a sum past its third. A gate that reads only free inputs stays whole."""
    kinds, sources, owners = circuit.kinds, circuit.sources, circuit.term_owners()
    is_form = kinds == Kind.FORM
    is_split = np.zeros(len(kinds), bool)
    is_exposed = ~is_form & ((kinds != Kind.INPUT) | (not inputs_are_free))
    for _ in range(_FORMS_FOLLOWED):
        is_split[owners[is_exposed[sources]]] = True
        is_exposed |= is_split
    for _ in range(_FORMS_FOLLOWED):
        is_split[sources[is_split[owners] & is_form[sources]]] = True
    is_split &= ~circuit.is_copy
    counted = is_split[owners]
    weights, owners = circuit.weights[counted], owners[counted]
    is_heavy = weights != 1
    heavy = weights[is_heavy].tolist()
    digits = {weight: (3 * abs(weight) ^ abs(weight)).bit_count() for weight in set(heavy)}  # signed, binary
    counts = np.ones(len(owners), np.int64)
    counts[is_heavy] = np.fromiter(map(digits.__getitem__, heavy), np.int64)
    addends = np.bincount(owners, counts)
    return int((addends - 3).clip(0).sum())
