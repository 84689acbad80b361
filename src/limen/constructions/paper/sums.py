"""The bits of large sums. `layers` is the paper's d: the layers that Lemma 3 spends before its output gate."""

from collections.abc import Sequence

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic.columns import Columns
from limen.constructions.paper.addition import lemma_4
from limen.constructions.paper.and_or import and_gate
from limen.errors import require_integer


def lemma_3(builder: Builder, bits: Sequence[Bit], place: int, layers: int) -> Bit:
    """Bit `place` of the sum, in two's complement: each layer finds the top digit of what is left and removes it."""
    total, period = builder.sum(bits), 2 << place
    total -= min(total.low, 0) // period * period  # whole periods lift a negative sum and keep the bit
    return _last_digit(builder, total, digit_steps(total.high, place, layers, columns=place + 1))


def corollary_2(builder: Builder, columns: Columns, width: int, layers: int) -> list[Bit]:
    """The low `width` bits of the columns' sum. Each is Lemma 3 on the columns up to its own."""
    total, bits = builder.form(0), []
    for place in range(width):
        if place < len(columns):
            total += (1 << place) * builder.sum(columns[place])
        bits.append(_last_digit(builder, total, digit_steps(total.high, place, layers, len(columns))))
    return bits


def digit_steps(most: int, place: int, layers: int, columns: int) -> list[int]:
    """What one unit of each digit is worth, from the top. The last digit is the wanted bit alone.

    The bits above it are split evenly among the layers. From the last of the `columns` up, all places are bits
    of the same sum, so they keep that column's split and share its gates.
    """
    require_integer("the number of layers", layers, 1)
    length, lowest = most.bit_length(), min(place + 1, columns)
    cuts = {max(lowest + (length - lowest) * layer // layers, place + 1) for layer in range(layers)}
    return [*(1 << cut for cut in sorted(cuts, reverse=True) if cut < length), 1 << place]


def _last_digit(builder: Builder, rest: Form, steps: Sequence[int]) -> Bit:
    most = rest.high
    for step in steps:
        digit = builder.sum(builder.at_least(rest, multiple) for multiple in range(step, most + 1, step))
        rest, most = rest - step * digit, step - 1
    return digit


def theorem_4(builder: Builder, columns: Columns, width: int, layers: int) -> list[Bit]:
    """Block save: the sums of the even blocks of columns do not overlap, nor do the odd, so two numbers remain."""
    numbers: list[list[Bit]] = [[0] * width, [0] * width]
    for index, (block, result) in enumerate(blocks([len(column) for column in columns], width)):
        numbers[index % 2][result] = corollary_2(builder, columns[block], result.stop - result.start, layers)
    return lemma_4(builder, *numbers)[:width]


def blocks(heights: Sequence[int], width: int) -> list[tuple[slice, slice]]:
    """The columns of each block, and the places of its sum, which is at most twice as long."""
    tallest = max(heights[:width], default=0)
    length = max(tallest - 2, 1).bit_length()  # the least with tallest * (2**length - 1) < 4**length
    return [
        (slice(first, first + length), slice(first, min(first + 2 * length, width)))
        for first in range(0, min(len(heights), width), length)
    ]


def multiple_sum(builder: Builder, numbers: Sequence[Sequence[Bit]], layers: int) -> list[Bit]:
    """The sum of unsigned numbers of equal width, at depth `layers` + 8."""
    columns = list(zip(*numbers, strict=True))
    return theorem_4(builder, columns, (len(numbers) * (2 ** len(columns) - 1)).bit_length(), layers)


def multiply(builder: Builder, a: Sequence[Bit], b: Sequence[Bit], layers: int) -> list[Bit]:
    """The product of unsigned numbers, at depth `layers` + 9: a layer of ANDs leaves a multiple sum."""
    columns: list[list[Bit]] = [[] for _ in (*a, *b)]
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            columns[i + j].append(and_gate(builder, [x, y]))
    return theorem_4(builder, columns, len(columns), layers)
