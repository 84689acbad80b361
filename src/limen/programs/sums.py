"""A weighted sum of bits in a skeleton: as columns for the constructions, or as a comparison if that is all it is."""

import math
from collections.abc import Sequence

from limen.circuit.columns import as_columns
from limen.constructions.arithmetic.columns import Shape
from limen.constructions.tasks import USUAL_MAX_OPERAND_BITS
from limen.programs.jobs import Named, Total
from limen.programs.recipes import Linear
from limen.programs.skeleton import Skeleton
from limen.programs.trace import FALSE, TRUE

_TALL = 3  # in columns this tall a constant takes a whole row, so that sums with other constants share one plan


def total_bits(skeleton: Skeleton, total: Linear, literals: Sequence[int], wanted: Sequence[int]) -> list[int]:
    """The literals of the wanted places of a total, in two's complement."""
    width = wanted[-1] + 1
    ways = [(*_columns(own, literals, width), flip) for flip, own in enumerate((total, _complement(total)))]
    columns, constant, flip = min(ways, key=lambda way: (way[1] % (1 << width - 1)).bit_count())
    flips = (constant & 1 << width - 1) ^ -flip  # a one in the top column only inverts it
    constant %= 1 << width - 1
    is_row = constant and not skeleton.limits.max_fan_in and min(map(len, columns)) >= _TALL
    for place, column in enumerate(columns[:-1]):
        if is_row or constant >> place & 1:
            column.append(constant >> place & 1)
    bits = _added(skeleton, columns, wanted)
    return [bits[place] ^ flips >> place & 1 for place in wanted]


def at_least_zero(skeleton: Skeleton, total: Linear, literals: Sequence[int]) -> int:
    """One gate if it fits. Else a comparison of two numbers if the weights allow, or the sign of the total."""
    unit = math.gcd(*total.weights) or 1
    total = Linear(tuple(weight // unit for weight in total.weights), total.bias // unit)
    low = total.bias + sum(weight for weight in total.weights if weight < 0)
    high = total.bias + sum(weight for weight in total.weights if weight > 0)
    if low >= 0 or high < 0:
        return TRUE if low >= 0 else FALSE
    if len(literals) <= skeleton.fan_in and max(map(abs, total.weights)) <= skeleton.weight:
        return skeleton.gate(total, literals)
    width = max(high, ~low).bit_length() + 1
    for flip, own in enumerate((_complement(total), total)):
        if rows := _two_rows(own, literals, width):
            return skeleton.hole(Named("compare", (len(rows) // 2,) * 2), rows, 1)[0] ^ flip
    return total_bits(skeleton, total, literals, [width - 1])[0] ^ 1


def _two_rows(total: Linear, literals: Sequence[int], width: int) -> list[int] | None:
    """The bits of a and then b, such that a >= b when the total is negative.

    Two rows and a constant reach 0 when they carry out of their top, which is when not x < y.
    """
    columns, constant = _columns(total, literals, width + max(map(abs, total.weights)).bit_length())
    while not columns[-1]:
        columns.pop()
    columns += [[] for _ in range(len(columns), (~constant).bit_length())]
    for place, column in enumerate(columns):
        column += [TRUE] * (constant >> place & 1)
    if max(map(len, columns)) > 2 or len(columns) > USUAL_MAX_OPERAND_BITS:
        return None
    pairs = [(*column, FALSE, FALSE) for column in columns]
    return [pair[0] ^ 1 for pair in pairs] + [pair[1] for pair in pairs]


def _complement(total: Linear) -> Linear:
    return Linear(tuple(-weight for weight in total.weights), ~total.bias)


def _columns(total: Linear, literals: Sequence[int], width: int) -> tuple[list[list[int]], int]:
    return as_columns(zip(total.weights, literals, strict=True), total.bias, width)


def _added(skeleton: Skeleton, columns: list[list[int]], wanted: Sequence[int]) -> list[int]:
    """Columns below the first carry are bits already, and those above the greatest total are 0."""
    bits = [column[0] if len(column) == 1 else FALSE for column in columns]
    start = next((place for place, column in enumerate(columns) if len(column) > 1), len(columns))
    most = sum(len(column) << place for place, column in enumerate(columns))
    if places := [place for place in wanted if start <= place < most.bit_length()]:
        core = columns[start : places[-1] + 1]
        heights = tuple(map(len, core))
        wraps = sum(height << place for place, height in enumerate(heights)) >> len(core) > 0
        job = Total(Shape(heights, wraps), tuple(place - start for place in places))
        results = skeleton.hole(job, [literal for column in core for literal in column], len(places))
        for place, result in zip(places, results, strict=True):
            bits[place] = result
    return bits
