"""Shortens tall columns with counters, each of which turns some bits of a column into the few bits of their count."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from operator import iadd
from typing import NamedTuple, TypeVar

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.metrics import output_depths
from limen.constructions.arithmetic import cells
from limen.constructions.arithmetic.columns import Columns, Shape, in_columns
from limen.constructions.arithmetic.counters import Counter, peeled_counter
from limen.constructions.plan import AMPLE, Budget, Plan, measured, on_wires

Bits = TypeVar("Bits", list[Bit], bytearray)  # a dry run only counts them, so a byte stands for each

_CELLS = {"majority": cells.majority_adder, "pairwise": cells.pairwise_adder}
_PEELED = {"unary": Budget(2, 1, AMPLE), **{f"{n} layers": Budget(n, AMPLE, AMPLE) for n in (2, 3, 4, 32)}}


class Recipe(NamedTuple):
    style: str  # of the counters
    size: int  # the most bits that one reads
    height: int  # the most bits left in a column


class Reduction(NamedTuple):
    plan: Plan  # whose `make` takes columns and returns the bits that are left, column by column
    shape: Shape


def recipes(shape: Shape, budget: Budget) -> Iterator[tuple[int, Recipe]]:
    """Each recipe that may fit, after a floor on its gates."""
    tallest = max(shape.heights)
    heights = [height for height in (1, 2, *(4 << i for i in range(20))) if height < max(tallest // 2, 3)]
    surplus = {height: sum(max(own - height, 0) for own in shape.heights) for height in heights}
    for style, size in _sizes(min(tallest + tallest.bit_length(), budget.fan_in + 1)):
        width = min(size.bit_length(), shape.width)
        if size > width and (counter := _counter(style, size, width).plan).fits(budget):
            for height in heights:
                if surplus[height]:
                    yield surplus[height] * counter.gates // size, Recipe(style, size, height)


def _sizes(most: int) -> Iterator[tuple[str, int]]:
    """Counters do best just under a power of two, and just under a fan-in that is one."""
    yield from ((style, size) for style in _CELLS for size in (2, 3))
    fractions = (size for i in range(3, 23) for size in ((5 << i) // 8, (6 << i) // 8, (7 << i) // 8, (1 << i) - 1))
    for size in dict.fromkeys((2, 3, 4, *fractions)):
        if size <= most:
            yield from ((style, size) for style, own in _PEELED.items() if min(own.depth, 5) <= size.bit_length())


@cache
def _counter(style: str, size: int, width: int) -> Counter:
    if style in _PEELED:
        counter = peeled_counter(size, width, _PEELED[style])
        assert counter
        return counter

    def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        return _CELLS[style](builder, bits)[:width]

    return Counter(measured(Plan(style, make, 0, 0), [size]), output_depths(on_wires(make, [size])))


@cache
def reduction(shape: Shape, recipe: Recipe) -> Reduction:
    """Its figures come from a run that makes no gates."""
    used: list[tuple[Plan, int]] = []

    def tally(counter: Counter, groups: int, _: bytearray) -> list[bytearray]:
        used.append((counter.plan, groups))
        return [bytearray(groups) for _ in counter.delays]

    left, depth = _reduce(list(map(bytearray, shape.heights)), recipe, tally)
    gates = sum(plan.gates * groups for plan, groups in used)
    weight, fan_in = (max((getattr(plan, name) for plan, _ in used), default=0) for name in ("weight", "fan_in"))
    plan = Plan("counters", partial(_make, recipe=recipe), gates, depth, weight, fan_in)
    return Reduction(plan, Shape(tuple(map(len, left)), shape.wraps, shape.repeats))


def reduced_columns(builder: Builder, found: Reduction, columns: Columns) -> Columns:
    return in_columns(found.plan.make(builder, columns), found.shape)


def _make(builder: Builder, columns: Columns, *, recipe: Recipe) -> list[Bit]:
    def count(counter: Counter, groups: int, bits: list[Bit]) -> list[list[Bit]]:
        size = len(bits) // groups
        counts = [counter.plan.make(builder, bits[first : first + size]) for first in range(0, len(bits), size)]
        return [list(column) for column in zip(*counts, strict=True)]

    return [bit for column in _reduce(list(map(list, columns)), recipe, count)[0] for bit in column]


def _reduce(
    columns: list[Bits], recipe: Recipe, count: Callable[[Counter, int, Bits], list[Bits]]
) -> tuple[list[Bits], int]:
    """What is left, and its depth. Each counter takes the bits that are ready first."""
    none = type(columns[0])
    arrivals: list[dict[int, Bits]] = [defaultdict(none, {0: column}) for column in columns]
    for place, ready in enumerate(arrivals):
        while (surplus := sum(map(len, ready.values())) - recipe.height) > 0:
            size = (surplus - 1) % (recipe.size - 1) + 2  # the one short counter goes first, where it costs no depth
            bits = none()
            while len(bits) < size:
                bits += ready.pop(time := min(ready))
            groups = min(len(bits) // size, surplus // (size - 1)) if size == recipe.size else 1
            if bits[groups * size :]:
                ready[time] = bits[groups * size :]
            counter = _counter(recipe.style, size, min(size.bit_length(), len(columns) - place))
            for shift, outputs in enumerate(count(counter, groups, bits[: groups * size])):
                arrivals[place + shift][time + counter.delays[shift]] += outputs
    left = [reduce(iadd, ready.values(), none()) for ready in arrivals]
    return left, max(time for ready in arrivals for time in ready)
