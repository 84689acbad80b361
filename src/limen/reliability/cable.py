"""Theorem 4.1's circuit: copy i of a gate reads wire i of each cable, and a row of voters makes the next."""

import math

import numpy as np

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import Draft
from limen.reliability.candidates import MAX_CABLE_WIDTH
from limen.reliability.method import Method, Places, add_count, majority_bias
from limen.reliability.shapes import Shape
from limen.reliability.tails import half_spoiled
from limen.reliability.widths import Widths


class Cable(Method):
    name = "cable"
    choices = range(1, MAX_CABLE_WIDTH + 1, 2)  # an even vote is no safer than the odd one below it
    reading_is_free = False

    def rate_limit(self, shape: Shape) -> float:
        return 1 - math.pow(0.5, 1 / (shape.cable_count + 1))

    def risk(self, shape: Shape, width: int) -> float:
        """A copy is wrong only if it, or one of the voters that it alone reads, is damaged."""
        return half_spoiled(width, shape.cable_count + 1, self.fault_rate)

    def least_terms(self, widths: Widths) -> int:
        """Each copy also lists sources of its own."""
        sizes = np.diff(self.survey.circuit.starts)[list(self.survey.shape_of)]
        return super().least_terms(widths) + int(sizes @ widths.reads)

    def add_form(self, draft: Draft, places: Places, terms: Terms, bias: int, width: int) -> int:
        return self._add_copies(draft, Kind.FORM, places, terms, bias, width)

    def add_gate(self, draft: Draft, places: Places, gate: int, terms: Terms, bias: int, reads: int, wires: int) -> int:
        copies = self._add_copies(draft, Kind.THRESHOLD, places, terms, bias, reads)
        return draft.add(Kind.THRESHOLD, {add_count(draft, copies, reads): 1}, majority_bias(reads), wires)

    def add_reading(self, draft: Draft, first: int, width: int) -> int:
        return first

    def _add_copies(self, draft: Draft, kind: Kind, places: Places, terms: Terms, bias: int, copies: int) -> int:
        """The first of so many consecutive nodes."""
        sources = [(places[source], source not in self.survey.reliable, weight) for source, weight in terms.items()]
        rows = ({first + copy * is_cable: weight for first, is_cable, weight in sources} for copy in range(copies))
        return min(draft.add(kind, row, bias) for row in rows)
