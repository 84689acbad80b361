"""Counters: the low bits of the number of ones among some bits, which for one bit is their parity."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic import peeling
from limen.constructions.arithmetic.peeling import Peel
from limen.constructions.plan import Budget, Plan


class Counter(NamedTuple):
    plan: Plan  # with exact figures
    delays: list[int]  # the depth of each output


@cache
def peeled_counter(size: int, width: int, budget: Budget) -> Counter | None:
    """Peel what lies above the wanted bits, and then those bits."""
    counters = (counter for counter in _counters(size, width, budget) if counter.plan.fits(budget))
    return min(counters, key=lambda counter: (counter.plan.gates, counter.plan.depth), default=None)


def _counters(size: int, width: int, budget: Budget) -> Iterator[Counter]:
    heaviest = min(budget.weight >> width, size)
    for layer, straddle in product(range(1, min(budget.depth, size.bit_length()) + 1), range(width + 1)):
        low_bits, layers_left = width - straddle, min(budget.depth - layer, width)
        if (digits := peeling.output_widths(low_bits, layers_left)) is None:
            continue
        top = peeling.cheapest_peel(size >> low_bits, straddle, size >> width, 0, layer - 1, heaviest, heaviest)
        top_digit = [top.fine >> i > 1 for i in reversed(range(straddle))]
        decoded = [top_digit, *([i > 0 for i in range(bits)] for bits in digits)]
        delays = [depth + late for depth, digit in enumerate(decoded, len(top.coarse) + 1) for late in digit]
        gates = top.gates + int(peeling.output_gates(low_bits, layers_left))
        read_last = gates - sum(map(sum, decoded)) - (1 if digits else top.fine)
        weight = top.coarse[0] << width if top.coarse else 1 << low_bits
        make = partial(_count, width=width, top=top, layers=layers_left)
        yield Counter(Plan("peeling", make, gates, max(delays), weight, max(size + read_last, top.fine)), delays[::-1])


def _count(builder: Builder, bits: Sequence[Bit], *, width: int, top: Peel, layers: int) -> list[Bit]:
    rest, low_bits = builder.sum(bits), width - top.straddle
    rest -= peeling.peel(builder, rest, 1 << width, len(bits) >> width, top.coarse) * (1 << width)
    fine = peeling.thermometer(builder, rest, 1 << low_bits, top.fine)
    rest -= builder.sum(fine) * (1 << low_bits)
    return peeling.output_bits(builder, rest, low_bits, layers) + peeling.digit_bits(builder, fine, top.straddle)
