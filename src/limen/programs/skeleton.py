"""A circuit within limits on weight and fan-in, with holes where constructions will go once their depths are chosen.

A literal is `2 * node + inverted`, and its node is a wire or a form that is known to be 0 or 1.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import over_nodes
from limen.circuit.flat import substitute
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
        self._gates: dict[tuple[int, ...], int] = {}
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
        return self._gate(*applied(linear, self._narrowed(literals, [linear])))

    def follow(self, recipe: Recipe, literals: Sequence[int]) -> int:
        """The result reads as wires the forms that would make it long. Those are made beside its gates, in no time."""
        if self._size(recipe.loads, literals) > self._safe_size:
            literals = self._narrowed(literals, recipe.gates)
        parts, weights = list(literals), None
        for gate in recipe.gates:
            if gate.weights != weights:  # the steps of one sum share it
                terms, offset = applied(Linear(weights := gate.weights, 0), literals)
            parts.append(self._gate(terms, offset + gate.bias))
        read = list(compress(parts, recipe.result.weights))
        for place, part in enumerate(read):
            if part >> 1 in self._wires:
                read[place] = self._wires[part >> 1] ^ part & 1
        if (ceiling := self._size(recipe.short_result.weights, read)) > self._safe_size or ceiling > _LONGEST_FORM:
            read = list(self._narrowed(read, [recipe.short_result], _LONGEST_FORM))
            ceiling = self._size(recipe.short_result.weights, read)
        nested = applied(recipe.short_result, read)
        terms, bias = flat = substitute(*nested, self._forms)
        if len(terms) <= 1 and (bias, *terms.values()) in ((0,), (1,), (0, 1), (1, -1)):
            return 2 * sum(terms) + bias
        self._forms[len(self.rows)], self._sizes[len(self.rows)] = flat, (size := sum(map(abs, terms.values())))
        # Unless its parts cancel, it names them, so that simulators and exports need not find them again.
        return self._add(Row(Kind.FORM, *(nested if size == ceiling else flat)))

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
        weights = substitute(*applied(linear, literals), self._forms)[0].values()
        return len(weights) <= self.fan_in and max(map(abs, weights), default=0) <= self.weight

    def _size(self, weights: Sequence[int], literals: Sequence[int]) -> int:
        """A ceiling on both the weights and the wires of a sum, found without writing its forms out."""
        size, sizes = 0, self._sizes
        for weight, literal in zip(weights, literals):  # noqa: B905
            size += abs(weight) * sizes[literal >> 1] if literal >> 1 in sizes else abs(weight)
        return size

    def _gate(self, terms: Terms, bias: int) -> int:
        if not terms:
            return int(bias >= 0)
        fresh = 2 * len(self.rows)
        if (literal := self._gates.setdefault((bias, *terms, *terms.values()), fresh)) == fresh:
            self.rows.append(Row(Kind.THRESHOLD, terms, bias))
        return literal

    def _add(self, row: Row | Hole) -> int:
        self.rows.append(row)
        return 2 * len(self.rows) - 2


def applied(linear: Linear, literals: Sequence[int]) -> tuple[Terms, int]:
    """A sum of literals as a sum of their nodes. Node 0 is the constant 0."""
    return over_nodes(zip(literals, linear.weights), linear.bias, zero=0)  # noqa: B905
