"""Finds the parts of a circuit's sums that are 0 or 1, or have few values.

A circuit does not record them, and a + b - 2[a + b >= 2] is often only a part of a longer sum. But the gates that read
one inner sum, with a multiple of that sum, make a staircase, whose range follows from the inner sum's. Putting a digit
in their place is an identity, so the choice of where to do it changes only the size of the result.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from limen.circuit.circuit import Terms
from limen.circuit.staircase import Staircase
from limen.exports.signals import Digit, Signals

_LONE_GATE_TERMS = 8  # one gate cannot cut a longer sum down to a digit

_Families = list[tuple[int, list[int]]]  # a sum, and those of its gates that another sum reads


def shortened(signals: Signals, terms: Terms, bias: int, copies: set[int]) -> tuple[Terms, int]:
    """The sum with digits wherever they shorten it. Earlier digits come first, as the sums of later ones read them."""
    steps, sums, by_sum = signals.gates, signals.sums, dict[int, list[int]]()
    for signal in terms:
        if signal in steps and signal not in copies:
            by_sum.setdefault(steps[signal].sum, []).append(signal)
    families = [
        (index, gates)
        for index, gates in by_sum.items()
        if len(gates) > 1 or (abs(terms[gates[0]]) > 1 and len(sums[index]) <= _LONE_GATE_TERMS)
    ]
    if not families:
        return terms, bias
    terms, bias, left = _substituted(signals, terms, bias, sorted(families), eager=False)
    if len(left) < 2:
        return terms, bias
    # XORs of the same wires merge or cancel in a sum, and then they shorten it only when all are taken out.
    other, other_bias, _ = _substituted(signals, terms, bias, left, eager=True)
    return (other, other_bias) if len(other) < len(terms) else (terms, bias)


def _substituted(
    signals: Signals, terms: Terms, bias: int, families: _Families, eager: bool
) -> tuple[Terms, int, _Families]:
    """Also the families that gave no digit."""
    terms, left = dict(terms), []
    for index, gates in families:
        if not (option := _paying_option(signals, terms, index, gates, eager)):
            left.append((index, gates))
            continue
        bias += option.constant
        for gate in gates:
            del terms[gate]
        changes = [(signals.add_digit(Digit(index, option.stairs, option.top)), option.factor)]
        if slope := option.slope:
            changes += [(source, -slope * weight) for source, weight in signals.sums[index].items()]
        for source, change in changes:
            if weight := terms.pop(source, 0) + change:
                terms[source] = weight
    return terms, bias, left


class _Option(NamedTuple):
    """Some gates, with `slope` times their sum, come to `factor` times a digit from 0 to `top`, plus `constant`."""

    slope: int
    factor: int
    constant: int
    stairs: Staircase
    top: int
    price: int  # in terms: a wide digit is dear, since the wires may be shared and it is not


def _paying_option(signals: Signals, terms: Terms, index: int, gates: list[int], eager: bool) -> _Option | None:
    inner, steps, gate_weight = signals.sums[index], [], 0
    for gate in gates:
        _, sign, threshold = signals.gates[gate]
        steps.append((sign, threshold, weight := terms.get(gate, 0)))
        gate_weight += abs(weight)
    first = next(iter(inner), None)
    remainder = terms[first] // inner[first] if first in terms else 0
    for option in _options(signals.ranges[index], len(inner), tuple(steps), remainder):
        shorter, lighter = len(gates), gate_weight
        if slope := option.slope:
            for source, weight in inner.items():
                before = terms.get(source, 0)
                after = before - slope * weight
                shorter, lighter = shorter + (not after) - (not before), lighter + abs(before) - abs(after)
        if shorter > option.price or (option.price == 1 and (eager or lighter > abs(option.factor))):
            return option
    return None


@lru_cache(maxsize=4096)
def _options(
    ends: tuple[int, int], length: int, steps: tuple[tuple[int, int, int], ...], remainder: int
) -> list[_Option]:
    """The digits that could pay, for gates of (sign, threshold, weight) on a sum of `length` terms."""
    (low, high), heights, constant = ends, {}, 0
    for sign, at, weight in steps:
        threshold = at if sign > 0 else 1 - at
        if threshold in heights or not (weight and low < threshold <= high):
            return []
        heights[threshold] = sign * weight
        constant += weight * (sign < 0)
    jumps, options = sorted(heights.items()), []
    parity = -jumps[0][1] // 2
    for slope in dict.fromkeys((parity, 0, remainder) if len(steps) > 1 else (parity,)):
        factor = math.gcd(slope, *heights.values()) * (1 if jumps[0][1] < 0 else -1)
        stairs = Staircase(low, high, slope // factor, tuple([(at, height // factor) for at, height in jumps]))
        least, most = stairs.ends()
        if 0 < (price := 2 * (most - least) - 1) < len(steps) + length * bool(slope):
            digit = stairs._replace(offset=-least)
            options.append(_Option(slope, factor, constant + factor * least, digit, most - least, price))
    return options
