"""Sums and differences of numbers, as columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.columns import Columns, Shape
from limen.constructions.arithmetic.operands import aligned, constant_columns, inverted, lifted
from limen.constructions.plan import Plan


class Total(NamedTuple):
    """A function whose result is the total of some columns."""

    shape: Shape
    columns: Callable[..., Columns]  # from the builder and the operands
    result: Callable[[list[Bit]], list[Bit]]  # from the total's bits
    gates: int = 0  # that make the columns
    depth: int = 0

    def by(self, plan: Plan) -> Plan:
        """The whole function, given a plan for its shape."""

        def make(builder: Builder, *operands: Sequence[Bit]) -> list[Bit]:
            return self.result(plan.make(builder, self.columns(builder, *operands)))

        return replace(plan, make=make, gates=self.gates + plan.gates, depth=self.depth + plan.depth)


def sum_total(widths: Sequence[int], signed: bool) -> Total:
    """Signed operands are lifted, and a constant makes their lifts add up to the result's."""
    if signed and len(widths) == 2:  # the constant would make a column of three
        return _of_two(widths, signed, lambda a: a, lambda bits: lifted(bits, signed))
    if signed:
        lifts = sum(1 << (width - 1) for width in widths)
        size = (lifts - 1).bit_length() + 1
        constant = (1 << (size - 1)) - lifts
    else:
        size, constant = sum((1 << width) - 1 for width in widths).bit_length(), 0

    def columns(builder: Builder, *operands: Sequence[Bit]) -> Columns:
        found = constant_columns(builder, constant, size)
        for bits in operands:
            for column, bit in zip(found, lifted(bits, signed), strict=False):
                column.append(bit)
        return found

    heights = tuple(map(len, columns(Builder(), *([0] * width for width in widths))))
    return Total(Shape(heights), columns, lambda bits: lifted(bits, signed))


def difference_total(widths: Sequence[int], signed: bool) -> Total:
    """a - b is not (not a + b), in two's complement."""
    return _of_two(widths, signed, inverted, lambda bits: [*inverted(bits[:-1]), bits[-1]])


def _of_two(
    widths: Sequence[int], signed: bool, first: Callable[[list[Bit]], list[Bit]], result: Callable[..., list[Bit]]
) -> Total:
    width = max(widths)

    def columns(_: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> Columns:
        a, b = aligned([a, b], signed)
        return [
            *([x, y][: 2 if signed or i < widths[1] else 1] for i, (x, y) in enumerate(zip(first(a), b, strict=True))),
            [],
        ]

    heights = tuple(map(len, columns(Builder(), *([0] * own for own in widths))))
    return Total(Shape(heights, repeats=signed and min(widths) < width), columns, result)
