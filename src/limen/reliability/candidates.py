"""A way to harden a circuit, costed and bounded before it is built."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from limen.circuit.circuit import Circuit, Guarantee

MAX_CABLE_WIDTH = 50_000


class Goal(NamedTuple):
    """With a `width`, every cable has that many wires, and the bound is whatever they give."""

    fault_rate: float
    max_failure: float
    width: int | None = None
    output_cables: bool = False


class Candidate(NamedTuple):
    gates: int
    guarantee: Guarantee
    make: Callable[[], Circuit]  # the caller attaches the guarantee
    depth: int = 0  # a floor


def least_width(bound: Callable[[int], float], widths: range, max_failure: float) -> int | None:
    """The least of `widths` whose bound is small enough."""
    is_enough = cache(lambda index: bound(widths[index]) <= max_failure)
    last = 0
    while not is_enough(last):
        if last == len(widths) - 1:
            return None
        last = min(2 * last + 1, len(widths) - 1)
    found = bisect_left(range(last), True, lo=last // 2, key=is_enough)
    # Thresholds are whole numbers, so the bound falls in a sawtooth, and a narrower cable may do too.
    return widths[next(filter(is_enough, range(max(found - 4, 0), found + 1)))]
