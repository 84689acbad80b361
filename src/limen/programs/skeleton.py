"""A circuit within limits on weight and fan-in, with holes where constructions will go once their depths are chosen.

A literal is `2 * node + inverted`, and its node is a wire or a form that is known to be 0 or 1.
"""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import without_zeros
from limen.circuit.limits import Limits
from limen.constructions.plan import AMPLE
from limen.programs.jobs import Job
from limen.programs.recipes import Linear, Recipe

_LONGEST_FORM = 16  # in total weight; without a limit, chains of XORs would grow in wires and weights without end
_HOLE_DEPTH = 4
_ROOMY_WEIGHT, _ROOMY_FAN_IN = 16, 32  # with this much left, a construction is better off reading forms as they are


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
        return self._gate(linear, self._narrowed(literals, partial(self._fit, [linear])))

    def follow(self, recipe: Recipe, literals: Sequence[int]) -> int:
        """The result reads as wires the forms that would make it long. Those are made beside its gates, in no time."""
        operands = self._narrowed(literals, partial(self._fit, recipe.gates))
        parts = [*operands, *(self._gate(gate, operands) for gate in recipe.gates)]
        read = [
            self.wire(part) if part >> 1 in self._wires else part
            for part, weight in zip(parts, recipe.result.weights, strict=True)
            if weight
        ]
        result = Linear(tuple(filter(None, recipe.result.weights)), recipe.result.bias)
        longest = max(_LONGEST_FORM, sum(map(abs, result.weights)))
        terms, bias = self._flat(result, self._narrowed(read, partial(self._fit, [result], longest=longest)))
        if len(terms) <= 1 and (bias, *terms.values()) in ((0,), (1,), (0, 1), (1, -1)):
            return 2 * sum(terms) + bias
        self._forms[len(self.rows)], self._sizes[len(self.rows)] = (terms, bias), sum(map(abs, terms.values()))
        return self._add(Row(Kind.FORM, terms, bias))

    def hole(self, job: Job, literals: Sequence[int], width: int) -> list[int]:
        """The construction gets what is left of the limits after the forms and the repeats among its operands."""
        operands = list(literals)
        for narrow in (partial(map, self.wire), self._copied):
            weight, fan_in = self._left_by(operands)
            has_weight = weight is None or weight >= min(self.weight, _ROOMY_WEIGHT)
            if has_weight and (fan_in is None or fan_in >= min(self.fan_in, _ROOMY_FAN_IN)):
                break
            operands = list(narrow(operands))
        first = self._add(Hole(job, Limits(None, *self._left_by(operands)), tuple(operands), width))
        self.rows += [None] * (width - 1)
        return list(range(first, first + 2 * width, 2))

    def _left_by(self, literals: Sequence[int]) -> tuple[int | None, int | None]:
        loads: Terms = {}
        sums = [self._forms.get(literal >> 1, ({literal >> 1: 1}, 0))[0] for literal in literals]
        for terms in sums:
            for wire, weight in terms.items():
                loads[wire] = loads.get(wire, 0) + abs(weight)
        sizes, most, fan_in = [max(len(terms), 1) for terms in sums], self.limits.max_weight, self.limits.max_fan_in
        return (
            most and most >> (max(loads.values(), default=1) - 1).bit_length(),
            fan_in and max(fan_in // max(sizes), fan_in - sum(sizes) + len(sizes)),
        )

    def _narrowed(self, literals: Sequence[int], fits: Callable[[Sequence[int]], bool]) -> Sequence[int]:
        """Forms become wires, the longest first, and then repeated wires are copied."""
        while not fits(literals):
            if not (longest := max(self._sizes.get(literal >> 1, 0) for literal in literals)):
                return self._copied(literals)
            literals = [self.wire(own) if self._sizes.get(own >> 1) == longest else own for own in literals]
        return literals

    def _copied(self, wires: Iterable[int]) -> list[int]:
        seen, copies = set(), []
        for literal in wires:
            is_repeat = literal > 1 and literal >> 1 in seen
            copies.append(self._add(Row(Kind.THRESHOLD, {literal >> 1: 1}, -1)) ^ literal & 1 if is_repeat else literal)
            seen.add(literal >> 1)
        return copies

    def _fit(self, sums: Iterable[Linear], literals: Sequence[int], longest: float = math.inf) -> bool:
        sizes = [self._sizes.get(literal >> 1, 1) for literal in literals]
        for linear in sums:
            size = sum(map(operator.mul, map(abs, linear.weights), sizes))
            if size > longest:
                return False
            if size > self.weight or size > self.fan_in:  # otherwise there is no need to write the forms out
                weights = self._flat(linear, literals)[0].values()
                if len(weights) > self.fan_in or max(map(abs, weights), default=0) > self.weight:
                    return False
        return True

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
    for weight, literal in zip(linear.weights, literals, strict=True):
        if literal & 1:
            bias, weight = bias + weight, -weight
        terms[literal >> 1] = terms.get(literal >> 1, 0) + weight
    terms.pop(0, None)
    return without_zeros(terms), bias
