"""A table at weight 1, row by row: about 2 * 2^(n/2) gates at depth 3.

The low inputs are decoded into one wire for each column, so any function of them is a sum of wires. Each row, which
the high inputs name, then takes one gate, and the output is the OR of those. A narrow fan-in splits all three.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.lookup.line import Values, inputs_of, mismatches
from limen.constructions.plan import AMPLE, Budget, Plan, ladder
from limen.constructions.trees import any_of, tree_depth, tree_gates


def row_plans(values: Values, budget: Budget) -> Iterator[Plan]:
    inputs = inputs_of(values)
    for low in range(1, min(inputs, inputs // 2 + 3)):
        grid, high = values.reshape(len(values), -1, 1 << low), inputs - low
        ones = np.count_nonzero(grid, axis=2)
        tally = np.array([np.bincount(counts, minlength=2**low + 1) for counts in ones])  # [output, ones in a row]
        rows = np.flatnonzero(ones.any(axis=0))
        listed = _listed_columns(grid, ones)
        for parts in sorted({1, min(2, high), high}):
            fields = _fields(high, parts)
            row_gates = sum(len(np.unique(rows % 2**f.stop >> f.start)) for f in fields if len(f) > 1)
            widest = max(2**low + parts, 2**high)
            for fan_in in (*ladder(max(parts + 1, 2**low // 16), min(widest - 1, 4 << inputs // 2)), widest):
                terms = (tally @ _terms_per_row(1 << low, fan_in - parts)).tolist()
                column_gates = listed(fan_in - parts) if low > 1 else 0
                gates = column_gates + row_gates + sum(count + tree_gates(count, fan_in) for count in terms)
                make = partial(_make, grid=grid, parts=parts, fan_in=fan_in)
                on_columns = int((terms - tally[:, -1]).max())  # a row of ones reads none
                depth = 1 + (column_gates > 0) + tree_depth(on_columns, fan_in)
                plan = Plan("rows", make, gates, depth, 1, min(fan_in, max(terms)))
                if fan_in <= budget.fan_in and plan.fits(budget):
                    yield plan


def decoder(builder: Builder, bits: Sequence[Bit], fan_in: int) -> Callable[[int], Bit]:
    """For any number, the wire that is 1 when the bits spell it. Too many bits are decoded in two halves."""
    if len(bits) <= fan_in:
        return cache(lambda number: builder.at_least(-mismatches(builder, bits, number), 0))
    half = len(bits) // 2
    low, high = decoder(builder, bits[:half], fan_in), decoder(builder, bits[half:], fan_in)
    return cache(lambda number: builder.at_least(low(number % 2**half) + high(number >> half), 2))


def _make(builder: Builder, bits: Sequence[Bit], *, grid: Values, parts: int, fan_in: int) -> list[Bit]:
    """A row's gate reads `parts` wires that name the row, and columns with the rest of its fan-in."""
    low, room = inputs_of(grid), fan_in - parts
    column = decoder(builder, bits[:low], fan_in)
    fields = [
        (f, decoder(builder, bits[low + f.start : low + f.stop], fan_in)) for f in _fields(len(bits) - low, parts)
    ]

    def terms(number: int, row: Values) -> list[Bit]:
        named = builder.sum(field(number % 2**f.stop >> f.start) for f, field in fields)
        ones, zeros = np.flatnonzero(row).tolist(), np.flatnonzero(~row).tolist()
        if len(zeros) < len(ones) and len(zeros) <= room:
            return [builder.gate(named - builder.sum(map(column, zeros)), parts)]
        shares = (ones[first : first + room] for first in range(0, len(ones), room))
        return [builder.gate(named + builder.sum(map(column, share)), parts + 1) for share in shares]

    return [
        any_of(builder, [term for r in np.flatnonzero(rows.any(axis=1)).tolist() for term in terms(r, rows[r])], fan_in)
        for rows in grid
    ]


def _listed_columns(grid: Values, ones: NDArray[np.intp]) -> Callable[[int], int]:
    """How many columns some row lists, for any room. A row lists its zeros if they are fewer, and fit."""
    zeros, never = grid.shape[2] - ones, np.int32(AMPLE)
    room_for_zeros = np.where(zeros < ones, zeros, never).astype(np.int32)[:, :, None]
    as_one_below = (grid * room_for_zeros).max(axis=(0, 1))
    as_zero_from = np.maximum(grid * never, room_for_zeros).min(axis=(0, 1))
    return lambda room: int(np.count_nonzero((room < as_one_below) | (room >= as_zero_from)))


def _terms_per_row(columns: int, room: int) -> list[int]:
    return [1 if ones and columns - ones <= room else -(-ones // room) for ones in range(columns + 1)]


def _fields(bits: int, parts: int) -> list[range]:
    return [range(bits * i // parts, bits * (i + 1) // parts) for i in range(parts)]
