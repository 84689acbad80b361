"""Theorem 4.1's circuit: copy i of a gate reads wire i of each cable, and a row of voters makes the next."""

import math

import numpy as np

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import Draft
from limen.reliability.method import MAX_CABLE_WIDTH, Method, add_count, majority_bias
from limen.reliability.shapes import Shape
from limen.reliability.tails import half_or_more


class Cable(Method):
    name = "cable"
    widths = range(1, MAX_CABLE_WIDTH + 1, 2)  # an even vote is no safer than the odd one below it
    gates_per_wire = 2

    def rate_limit(self, shape: Shape) -> float:
        return 1 - math.pow(0.5, 1 / (shape.cable_count + 1))

    def risk(self, shape: Shape, width: int) -> float:
        """A copy is wrong only if it, or one of the voters that it alone reads, is damaged."""
        spoiled = -math.expm1((shape.cable_count + 1) * math.log1p(-self.fault_rate))
        return half_or_more(width, spoiled)

    def least_terms(self, width: int) -> int:
        """Each copy also lists sources of its own."""
        sizes = np.delete(np.diff(self.survey.circuit.starts), list(self.survey.reliable))
        return super().least_terms(width) + width * int(sizes.sum())

    def add_node(self, draft: Draft, placed: list[int], node: int, terms: Terms, bias: int, width: int) -> int:
        """The first of `width` consecutive nodes."""
        kind = Kind.THRESHOLD if node in self.survey.shape_of else Kind.FORM
        sources = [(placed[source], source not in self.survey.reliable, weight) for source, weight in terms.items()]
        copies = [
            draft.add(kind, {first + copy * is_cable: weight for first, is_cable, weight in sources}, bias)
            for copy in range(width)
        ]
        if kind == Kind.FORM:
            return copies[0]
        return draft.add(Kind.THRESHOLD, {add_count(draft, copies[0], width): 1}, majority_bias(width), width)

    def cable_sum(self, draft: Draft, place: int, width: int) -> int:
        return add_count(draft, place, width)
