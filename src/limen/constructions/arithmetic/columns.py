"""Columns of bits, in which those of column i weigh 2^i: the common form of counts, sums and products."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions import plan as plans
from limen.constructions.plan import Plan

Columns = Sequence[Sequence[Bit]]


@dataclass(frozen=True)
class Shape:
    """All that a plan needs to know of some columns. Their total is wanted in one bit for each."""

    heights: tuple[int, ...]
    wraps: bool = False  # the total may overflow those bits
    repeats: bool = False  # a wire may stand in several columns, so that its weights add up

    @property
    def width(self) -> int:
        return len(self.heights)

    @cached_property
    def _highs(self) -> list[int]:
        return list(accumulate((height << i for i, height in enumerate(self.heights)), initial=0))

    def high(self, start: int, stop: int, unit: int) -> int:
        """The greatest total of the columns from `start` to `stop`, in whole units of 2^unit."""
        total = self._highs[stop] - self._highs[start]
        return (total if self.wraps or stop < self.width else min(total, (1 << stop) - 1)) >> unit

    @cached_property
    def carries(self) -> list[int]:
        """The greatest carry into each column, and out of the last."""
        return [self.high(0, k, k) for k in range(self.width + 1)]

    @cached_property
    def guards(self) -> list[int]:
        """For each column k, the highest column below which everything adds at most 2^k."""
        guards, guard = [], 0
        for k in range(self.width + 1):
            reach = range(guard, k + 1)
            guard = max(start for start in reach if start == guard or self.carries[start] <= 1 << (k - start))
            guards.append(guard)
        return guards

    @cached_property
    def estimates(self) -> list[int]:
        """The greatest carry into each column from its guard up, which falls short of the true one by at most 1."""
        return [self.high(guard, k, k) for k, guard in enumerate(self.guards)]

    @cached_property
    def is_binary(self) -> bool:
        """Whether each carry is one bit, as in a sum of two numbers, and so needs no estimate."""
        return max(self.carries) <= 1 and not any(self.estimates)


def measured(plan: Plan, shape: Shape) -> Plan:
    """A plan for columns, with its exact figures."""

    def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        return plan.make(builder, in_columns(bits, shape))

    return replace(plans.measured(replace(plan, make=make), [sum(shape.heights)]), make=plan.make)


def in_columns(bits: Iterable[Bit], shape: Shape) -> Columns:
    bits = iter(bits)
    return [list(islice(bits, height)) for height in shape.heights]


def pair(column: Sequence[Bit]) -> tuple[Bit, Bit]:
    """A column of at most two bits, padded with zeros."""
    x, y, *_ = *column, 0, 0
    return x, y


def binary(builder: Builder, digits: Sequence[Bit]) -> Form:
    """The sum of 2^i · digits[i]. A digit may be any form."""
    return builder.sum((1 << place) * digit for place, digit in enumerate(digits))


def window(builder: Builder, sums: Sequence[Form], start: int, stop: int) -> Form:
    """The total of the columns from `start` to `stop`, given the sum of each, in units of 2^start."""
    return binary(builder, sums[start:stop])
