"""Counters: the low bits of the number of ones among some bits, which for one bit is their parity."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic import peeling
from limen.constructions.arithmetic.peeling import Peel
from limen.constructions.plan import Budget, Plan, cheapest


@cache
def counter_plan(size: int, width: int, budget: Budget) -> Plan | None:
    """Peel what lies above the wanted bits, and then those bits."""
    return cheapest(_counter_plans(size, width, budget))


def _counter_plans(size: int, width: int, budget: Budget) -> Iterator[Plan]:
    heaviest = min(budget.weight >> width, size)
    for layer, straddle in product(range(1, min(budget.depth, size.bit_length()) + 1), range(width + 1)):
        low_bits, layers_left = width - straddle, min(budget.depth - layer, width)
        top = peeling.cheapest_peel(size >> low_bits, straddle, size >> width, 0, layer - 1, heaviest, heaviest)
        widths = peeling.output_widths(low_bits, layers_left)
        if widths is None or 1 << low_bits > budget.weight or (peeling.needs_decoding(top) and not layers_left):
            continue
        coarse = peeling.step_gates(size >> width, top.coarse)
        read_last = coarse + (top.fine + sum(2**bits - 1 for bits in widths) - 1 if widths else 0)
        if max(size + read_last, top.fine) <= budget.fan_in:
            gates = top.gates + int(peeling.output_gates(low_bits, layers_left))
            yield Plan("peeling", partial(_count, width=width, top=top, layers=layers_left), gates, budget.depth)


def _count(builder: Builder, bits: Sequence[Bit], *, width: int, top: Peel, layers: int) -> list[Bit]:
    rest, low_bits = builder.sum(bits), width - top.straddle
    rest -= peeling.peel(builder, rest, 1 << width, len(bits) >> width, top.coarse) * (1 << width)
    fine = peeling.thermometer(builder, rest, 1 << low_bits, top.fine)
    rest -= builder.sum(fine) * (1 << low_bits)
    return peeling.output_bits(builder, rest, low_bits, layers) + peeling.digit_bits(builder, fine, top.straddle)
