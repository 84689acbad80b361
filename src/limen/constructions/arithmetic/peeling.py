"""Peeling: the gates [S >= step], [S >= 2·step], ... add up to a digit of S, so the remainder is a form too.

Radices r1, r2, ... tell r1·r2·... values apart with (r1 - 1) + (r2 - 1) + ... gates, one layer for each.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form

Steps = tuple[int, ...]


class Peel(NamedTuple):
    """How to find a carry, and with it the `straddle` output bits just below it."""

    gates: int
    coarse: Steps  # digits of an estimate of the carry, one layer each
    fine: int  # the gates of one more layer, which are exact and step by the lowest of those bits
    straddle: int


def thermometer(builder: Builder, value: Form, step: int, gates: int) -> list[Form]:
    """Gates of their own, since a chance merger with another would make a plan's cost, and so its rank, inexact."""
    tests = range(step, (gates + 1) * step, step)
    return [(builder.gate if value.low < test <= value.high else builder.at_least)(value, test) for test in tests]


def peel(builder: Builder, value: Form, unit: int, high: int, steps: Steps) -> Form:
    """value // unit, which is at most `high`, rounded down to a multiple of the last step."""
    taken = builder.form(0)
    for step in steps:
        taken += step * builder.sum(thermometer(builder, value - unit * taken, step * unit, high // step))
        high = step - 1
    return taken


def digit_forms(builder: Builder, gates: Sequence[Bit], width: int) -> list[Form]:
    """The low bits of the number that a thermometer shows. Bit i changes at every 2^i-th gate."""
    changes = (gates[(1 << i) - 1 :: 1 << i] for i in range(width))
    return [builder.bit(builder.sum(flips[::2]) - builder.sum(flips[1::2])) for flips in changes]


def digit_bits(builder: Builder, gates: Sequence[Bit], width: int) -> list[Bit]:
    """The same as wires."""
    return [builder.at_least(bit, 1) for bit in digit_forms(builder, gates, width)]


def output_bits(builder: Builder, value: Form, width: int, layers: int) -> list[Bit]:
    """The bits of a form that is less than 2^width, from the top."""
    bits: list[Bit] = []
    for digit_width in output_widths(width, layers) or ():
        width -= digit_width
        gates = thermometer(builder, value, 1 << width, (1 << digit_width) - 1)
        bits[:0] = digit_bits(builder, gates, digit_width)
        value -= builder.sum(gates) * (1 << width)
    return bits


def output_widths(width: int, layers: int) -> tuple[int, ...] | None:
    """The bits that each layer takes. The last takes one, since a wider digit needs a layer to decode it."""
    if width <= layers:
        return (1,) * width
    if layers < 2:
        return None
    least, wider = divmod(width - 1, layers - 1)
    return (least + 1,) * wider + (least,) * (layers - 1 - wider) + (1,)


@cache
def output_gates(width: int, layers: int) -> float:
    widths = output_widths(width, layers)
    return math.inf if widths is None else sum(2.0 ** min(bits, 64) + bits - 2 for bits in widths)


@cache
def step_gates(high: int, steps: Steps) -> int:
    return sum(rest // step for rest, step in zip((high, *(step - 1 for step in steps)), steps, strict=False))


@cache
def cheapest_steps(high: int, layers: int, heaviest: int) -> Steps | None:
    """The steps that find a number up to `high` with the fewest gates, none of them above `heaviest`."""
    if not high:
        return ()
    if layers < 1 or heaviest < 1:
        return None
    if (best := _even_steps(high, layers))[0] <= heaviest:
        return best
    best = (1,)
    for radix in count(-(-(high + 1) // heaviest)):
        if radix > step_gates(high, best):
            break
        step = -(-(high + 1) // radix)
        best = min(best, (step, *_even_steps(step - 1, layers - 1)), key=lambda steps: step_gates(high, steps))
    return best


@cache
def _even_steps(high: int, layers: int) -> Steps:
    """Radices that differ by at most one have the least sum for their product."""
    if not (layers := min(layers, high.bit_length())):
        return ()
    radices = [int((high + 1) ** (1 / layers))] * layers
    while math.prod(radices) <= high:
        radices[radices.index(min(radices))] += 1
    return tuple(math.prod(radices[i + 1 :]) for i in range(layers))


def cheapest_peel(high: int, straddle: int, estimate: int, slop: int, layers: int, heaviest: int, inner: int) -> Peel:
    """The cheapest way to a number up to `high`, whose top is a carry and whose low `straddle` bits are outputs.

    Up to `layers` layers first peel an estimate of the carry, which is at most `estimate` and leaves the number low
    by at most `slop`. Its steps may be as large as `heaviest`, or as `inner` where one digit reads another.
    """
    layers = min(layers, estimate.bit_length())
    free = _cheapest_peel(high, straddle, estimate, slop, layers, estimate, estimate)
    if max(free.coarse, default=0) <= min(heaviest, inner):
        return free
    return _cheapest_peel(high, straddle, estimate, slop, layers, min(heaviest, estimate), min(heaviest, inner))


@cache
def _cheapest_peel(high: int, straddle: int, estimate: int, slop: int, layers: int, heaviest: int, inner: int) -> Peel:
    best = _peel(0, (), high, straddle)
    for last in range(1, heaviest + 1 if layers else 0):
        fine, rest = min((last << straddle) - 1 + slop, high), estimate // last
        if fine >= best.gates:
            break
        if fine + rest.bit_length() < best.gates:
            steps = cheapest_steps(rest, layers, max(inner // last, 1))
            assert steps is not None
            if fine + (gates := step_gates(rest, steps)) < best.gates:
                found = _peel(gates, tuple(step * last for step in steps), fine, straddle)
                best = found if found.gates < best.gates else best
    return best


def _peel(coarse_gates: int, coarse: Steps, fine: int, straddle: int) -> Peel:
    decoders = min(straddle, max(fine.bit_length() - 1, 0))  # a bit that changes once is a gate already
    return Peel(coarse_gates + fine + decoders, coarse, fine, straddle)


def needs_decoding(found: Peel) -> bool:
    return found.straddle > 0 and found.fine > 1
