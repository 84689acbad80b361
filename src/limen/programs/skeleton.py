"""A circuit within limits on weight and fan-in, with holes where constructions will go once their depths are chosen.

A literal is `2 * node + inverted`, and its node is a wire or a form that is known to be 0 or 1.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import without_zeros
from limen.circuit.limits import Limits
from limen.constructions.plan import AMPLE
from limen.programs import room
from limen.programs.jobs import Job
from limen.programs.recipes import Linear, Recipe

_LONGEST_FORM = 16  # in total weight; without a limit, chains of XORs would grow in wires and weights without end
_HOLE_DEPTH = 4


class Row(NamedTuple):
    kind: Kind
    terms: Terms
    bias: int


class Hole(NamedTuple):
    """Its `width` results are wires, at its own node and the next ones."""

    job: Job
    limits: Limits
    operands: tuple[int, ...]
    width: int


class Skeleton:
    def __init__(self, inputs: int, limits: Limits) -> None:
        self.limits, self.weight, self.fan_in = limits, limits.max_weight or math.inf, limits.max_fan_in or AMPLE
        self._safe_size = min(self.weight, self.fan_in)
        self.rows: list[Row | Hole | None] = [Row(Kind.FORM, {}, 0), *[Row(Kind.INPUT, {}, 0)] * inputs]
        self._forms: dict[int, tuple[Terms, int]] = {0: ({}, 0)}  # over wires
        self._sizes: dict[int, int] = {}  # the total weight of each form
        self._wires: dict[int, int] = {0: 0}  # the literal that stands for a form
        self._gates: dict[tuple[object, ...], int] = {}
        self._depths: list[int] = []

    def lateness(self, literal: int) -> int:
        """Its depth, with a guess for each hole."""
        for row in self.rows[len(self._depths) : (literal >> 1) + 1]:
            if isinstance(row, Row):
                depth = max(map(self._depths.__getitem__, row.terms), default=0) + (row.kind == Kind.THRESHOLD)
            else:
                depth = max(self._depths[x >> 1] for x in row.operands) + _HOLE_DEPTH if row else self._depths[-1]
            self._depths.append(depth)
        return self._depths[literal >> 1]

    def wire(self, literal: int) -> int:
        """The same bit as a wire or a constant."""
        if (node := literal >> 1) not in self._forms:
            return literal
        if node not in self._wires:
            self._wires[node] = self._add(Row(Kind.THRESHOLD, {node: 1}, -1))
        return self._wires[node] ^ literal & 1

    def gate(self, linear: Linear, literals: Sequence[int]) -> int:
        """[sum >= 0], which must fit the limits on distinct wires."""
        return self._gate(linear, self._narrowed(literals, [linear]))

    def follow(self, recipe: Recipe, literals: Sequence[int]) -> int:
        """The result reads as wires the forms that would make it long. Those are made beside its gates, in no time."""
        if self._size(recipe.loads, literals) > self._safe_size:
            literals = self._narrowed(literals, recipe.gates)
        parts = compress([*literals, *[self._gate(gate, literals) for gate in recipe.gates]], recipe.result.weights)
        read: Sequence[int] = [self.wire(part) if part >> 1 in self._wires else part for part in parts]
        if self._size(recipe.short_result.weights, read) > min(self._safe_size, _LONGEST_FORM):
            read = self._narrowed(read, [recipe.short_result], _LONGEST_FORM)
        terms, bias = self._flat(recipe.short_result, read)
        if len(terms) <= 1 and (bias, *terms.values()) in ((0,), (1,), (0, 1), (1, -1)):
            return 2 * sum(terms) + bias
        self._forms[len(self.rows)], self._sizes[len(self.rows)] = (terms, bias), sum(map(abs, terms.values()))
        return self._add(Row(Kind.FORM, terms, bias))

    def hole(self, job: Job, literals: Sequence[int], width: int) -> list[int]:
        """The construction gets what is left of the limits after the forms and the repeats among its operands."""
        for operands in self._ever_plainer(literals):
            sums = [self._forms.get(literal >> 1, ({literal >> 1: 1}, 0))[0] for literal in operands]
            own, weight = room.weight_left(job, sums, self.limits.max_weight)
            if room.is_roomy(
                weight, fan_in := room.fan_in_left(sums, self.limits.max_fan_in), self.weight, self.fan_in
            ):
                break
        first = self._add(Hole(own, Limits(None, weight, fan_in), tuple(operands), width))
        self.rows += [None] * (width - 1)
        return list(range(first, first + 2 * width, 2))

    def _ever_plainer(self, literals: Sequence[int]) -> Iterator[Sequence[int]]:
        yield literals
        yield (wires := list(map(self.wire, literals)))
        yield self._copied(wires)

    def _narrowed(self, literals: Sequence[int], sums: Sequence[Linear], longest: float = math.inf) -> Sequence[int]:
        """Until the sums fit, forms become wires, the longest first, and then repeated wires are copied."""
        while not all(self._fits(linear, literals, longest) for linear in sums):
            if not (most := max(self._sizes.get(literal >> 1, 0) for literal in literals)):
                return self._copied(literals)
            literals = [self.wire(own) if self._sizes.get(own >> 1) == most else own for own in literals]
        return literals

    def _copied(self, wires: Iterable[int]) -> list[int]:
        seen, copies = set(), []
        for literal in wires:
            is_repeat = literal > 1 and literal >> 1 in seen
            copies.append(self._add(Row(Kind.THRESHOLD, {literal >> 1: 1}, -1)) ^ literal & 1 if is_repeat else literal)
            seen.add(literal >> 1)
        return copies

    def _fits(self, linear: Linear, literals: Sequence[int], longest: float) -> bool:
        if (size := self._size(linear.weights, literals)) > longest or size <= self._safe_size:
            return size <= longest
        weights = self._flat(linear, literals)[0].values()
        return len(weights) <= self.fan_in and max(map(abs, weights), default=0) <= self.weight

    def _size(self, weights: Sequence[int], literals: Sequence[int]) -> int:
        """A ceiling on both the weights and the wires of a sum, found without writing its forms out."""
        size = 0
        for place, weight in enumerate(weights):
            size += abs(weight) * self._sizes.get(literals[place] >> 1, 1)
        return size

    def _flat(self, linear: Linear, literals: Sequence[int]) -> tuple[Terms, int]:
        nested, bias = over_nodes(linear, literals)
        terms: Terms = {}
        for node, factor in nested.items():
            if form := self._forms.get(node):
                bias += factor * form[1]
                for wire, weight in form[0].items():
                    terms[wire] = terms.get(wire, 0) + factor * weight
            else:
                terms[node] = terms.get(node, 0) + factor
        return without_zeros(terms), bias

    def _gate(self, linear: Linear, literals: Sequence[int]) -> int:
        terms, bias = over_nodes(linear, literals)
        if not terms:
            return int(bias >= 0)
        if (key := (bias, *terms.items())) not in self._gates:
            self._gates[key] = self._add(Row(Kind.THRESHOLD, terms, bias))
        return self._gates[key]

    def _add(self, row: Row | Hole) -> int:
        self.rows.append(row)
        return 2 * len(self.rows) - 2


def over_nodes(linear: Linear, literals: Sequence[int]) -> tuple[Terms, int]:
    """A sum of literals as a sum of their nodes. Node 0 is the constant 0."""
    terms: Terms = {}
    bias = linear.bias
    for place, weight in enumerate(linear.weights):
        if (literal := literals[place]) & 1:
            bias, weight = bias + weight, -weight
        terms[literal >> 1] = terms.get(literal >> 1, 0) + weight
    terms.pop(0, None)
    return without_zeros(terms), bias
