"""Products as columns of AND gates, of which Karatsuba's identity saves a quarter for each halving.

With x = x0 + H·x1 and y likewise, x·y = (1 - H)·x0·y0 + (H² - H)·x1·y1 + H·(x0 + x1)·(y0 + y1). Only the third
product waits for anything, and only for carries: a sum bit is a form. The gates of the others stand in two columns.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, combinations_with_replacement, product
from typing import NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.addition import Total
from limen.constructions.arithmetic.cells import both
from limen.constructions.arithmetic.columns import Columns, Shape, window
from limen.constructions.arithmetic.operands import constant_columns, constant_heights, lifted
from limen.constructions.arithmetic.summing import direct_plan, least_gates, sum_plan
from limen.constructions.plan import Budget, Offer, Plan

_LEAST_SPLIT = 12  # narrower factors need more gates for their sums than they save


class _Piece(NamedTuple):
    """x·y, to be added or taken away at each of some shifts."""

    x: Sequence[Bit]
    y: Sequence[Bit]
    places: list[tuple[int, int]]  # shift and sign
    depth: int  # of x and y


class _Splitting(NamedTuple):
    least: int  # the narrowest factor to split
    widest: int  # from here up, factors are just cut in two, since their sums would take more layers
    nesting: int  # the most sums of sums
    carry_span: int  # the columns that one carry gate can weigh


_SCHOOLBOOK = _Splitting(1, 1, 0, 1)
_Adder = Callable[[Sequence[Bit], Sequence[Bit]], Sequence[Bit]]


def product_offers(widths: Sequence[int], signed: bool, budget: Budget) -> Iterator[Offer]:
    yield _offer(product_total(widths, signed), sum_plan, "", budget)
    if budget.weight < 2:
        return
    halvings = ((min(widths) - signed) // _LEAST_SPLIT).bit_length()
    totals: dict[Shape, Total] = {}
    for skipped, top in combinations_with_replacement(range(halvings), 2):
        for nesting in range(1, top - skipped + 2 if skipped < 2 else 0):
            if 2**nesting * 4 * sum(widths) <= budget.fan_in:  # a sum bit has four wires, and a sum of sums more
                least, widest = _LEAST_SPLIT << skipped, _LEAST_SPLIT << (top + 1)
                total = product_total(
                    widths, signed, _Splitting(least, widest, nesting, budget.weight.bit_length() - 1)
                )
                totals.setdefault(total.shape, total)
    yield from (_offer(total, direct_plan, "karatsuba, ", budget) for total in totals.values())


def _offer(total: Total, planner: Callable[[Shape, Budget], Plan | None], prefix: str, budget: Budget) -> Offer:
    def work_out() -> Plan | None:
        plan = planner(total.shape, budget.after(total.depth))
        return plan and replace(total.by(plan), name=prefix + plan.name)

    return Offer(total.gates + least_gates(total.shape), work_out)


def product_total(widths: Sequence[int], signed: bool, splitting: _Splitting = _SCHOOLBOOK) -> Total:
    """A negative term is its inverse less 1, and those ones add up to a constant."""
    carry_gates = 0

    def count_carries(low: Sequence[Bit], _: Sequence[Bit]) -> Sequence[Bit]:
        nonlocal carry_gates
        carry_gates += len(low)
        return [0] * (len(low) + 1)

    width = sum(widths)
    pieces = _pieces([0] * widths[0], [0] * widths[1], signed, splitting, count_carries)
    bends, constant = [0] * (width + 2), signed << (width - 1)
    for x, y, places, _ in pieces:
        for shift, sign in places:  # a piece's heights rise, stay level and fall, so four bends give them all
            for offset, bend in ((0, 1), (len(x), -1), (len(y), -1), (len(x) + len(y), 1)):
                bends[shift + offset] += bend
            if sign < 0:
                constant -= (2 ** len(x) - 1) * (2 ** len(y) - 1) << shift
    heights = list(accumulate(accumulate(bends[:width])))

    def columns(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> Columns:
        found = constant_columns(builder, constant, width)
        for x, y, places, _ in _pieces(a, b, signed, splitting, partial(_sum_bits, builder, splitting.carry_span)):
            for (i, x_bit), (j, y_bit) in product(enumerate(x), enumerate(y)):
                term = both(builder, x_bit, y_bit)
                for shift, sign in places:
                    found[shift + i + j].append(term if sign > 0 else 1 - term)
        found[-1] += [2 * (constant >> width)] * (constant < 0)  # the total's known overflow
        return found

    heights = [own + one for own, one in zip(heights, constant_heights(constant, width), strict=True)]
    gates = carry_gates + sum(len(x) * len(y) for x, y, *_ in pieces)
    shape, depth = Shape(tuple(heights), repeats=carry_gates > 0), 1 + max(piece.depth for piece in pieces)
    return Total(shape, columns, partial(lifted, signed=signed), gates, depth)


def _pieces(a: Sequence[Bit], b: Sequence[Bit], signed: bool, splitting: _Splitting, add: _Adder) -> list[_Piece]:
    """A sign bit weighs minus its place."""
    if not signed:
        return _split(_Piece(a, b, [(0, 1)], 0), splitting, add)
    m, n = len(a) - 1, len(b) - 1
    signs = [(a[m:], b[:n], (m, -1)), (a[:m], b[n:], (n, -1)), (a[m:], b[n:], (m + n, 1))]
    pieces = _split(_Piece(a[:m], b[:n], [(0, 1)], 0), splitting, add) + [_Piece(x, y, [at], 0) for x, y, at in signs]
    return [piece for piece in pieces if piece.x and piece.y]


def _split(piece: _Piece, splitting: _Splitting, add: _Adder) -> list[_Piece]:
    x, y = sorted(piece[:2], key=len, reverse=True)
    if len(y) < splitting.least or not splitting.nesting:
        return [piece]
    half = -(-len(x) // 2)

    def part(x: Sequence[Bit], y: Sequence[Bit], *moves: tuple[int, int], wait: int = 0) -> list[_Piece]:
        places = [(shift + move, sign * flip) for shift, sign in piece.places for move, flip in moves]
        inner = splitting._replace(nesting=splitting.nesting - (wait > 0))
        return _split(_Piece(x, y, places, piece.depth + wait), inner, add)

    if len(x) >= splitting.widest or 4 * len(y) < 3 * len(x):  # too wide, or too uneven to gain
        return part(x[:half], y, (0, 1)) + part(x[half:], y, (half, 1))
    outer = part(x[:half], y[:half], (0, 1), (half, -1)) + part(x[half:], y[half:], (2 * half, 1), (half, -1))
    sums = add(x[:half], x[half:]), add(y[:half], y[half:])
    return outer + part(*sums, (half, 1), wait=-(-half // splitting.carry_span))


def _sum_bits(builder: Builder, span: int, low: Sequence[Bit], high: Sequence[Bit]) -> list[Bit]:
    """One gate for each carry, and none for the sum bits."""
    sums = [builder.sum([bit, *high[i : i + 1]]) for i, bit in enumerate(low)]
    carries: list[Bit] = [0]
    for stop in range(1, len(sums) + 1):
        start = (stop - 1) // span * span
        carries.append(builder.at_least(window(builder, sums, start, stop) + carries[start], 1 << (stop - start)))
    return [*(builder.bit(total + carries[i] - 2 * carries[i + 1]) for i, total in enumerate(sums)), carries[-1]]
