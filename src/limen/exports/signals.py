"""A circuit as flat sums of signals. A signal is an input, a gate, or a digit: a form proved to have few values."""

import math
from operator import neg
from typing import NamedTuple

from limen.circuit.circuit import Terms
from limen.circuit.staircase import Staircase
from limen.errors import LimenError

MAX_FLAT_TERMS = 10_000_000


def require_terms(count: int) -> None:
    if count > MAX_FLAT_TERMS:
        raise LimenError(f"written out, the circuit's sums pass the limit of {MAX_FLAT_TERMS:,} terms")


class Step(NamedTuple):
    """The bit [sign * sums[sum] >= threshold]."""

    sum: int
    sign: int
    threshold: int


class Digit(NamedTuple):
    """A staircase of sums[sum], with values from 0 to `top`."""

    sum: int
    stairs: Staircase
    top: int


class Signals:
    """Inputs and gates keep the numbers of their nodes. Each sum reads only the signals of earlier sums."""

    def __init__(self, nodes: int, inputs: list[int], outputs: list[int]) -> None:
        self.inputs, self.outputs = inputs, outputs
        self.sums: list[Terms] = []
        self.ranges: list[tuple[int, int]] = []
        self.gates: dict[int, Step] = {}
        self.digits: dict[int, Digit] = {}
        self.tops = [1] * nodes  # the greatest value of each signal
        self._term_count = 0
        self._known_sums: dict[tuple[int, ...], tuple[int, int]] = {}
        self._known_digits: dict[Digit, int] = {}

    def step(self, index: int, factor: int, bias: int) -> Step:
        """[factor * sum + bias >= 0]. A threshold far outside the sum's range is brought to its edge."""
        low, high = self.ranges[index]
        sign, low, high = (1, low, high) if factor > 0 else (-1, -high, -low)
        threshold = -(bias // (sign * factor))
        return Step(index, sign, low if threshold < low else threshold if threshold <= high else high + 1)

    def add_digit(self, digit: Digit) -> int:
        if (signal := self._known_digits.setdefault(digit, len(self.tops))) == len(self.tops):
            self.digits[signal] = digit
            self.tops.append(digit.top)
        return signal

    def add_sum(self, terms: Terms) -> tuple[int, int]:
        """The stored sum of which `terms` is a multiple, and the factor."""
        sources = sorted(terms)
        weights = list(map(terms.__getitem__, sources))
        if (divisor := math.gcd(*weights) or 1) > 1:
            weights = [weight // divisor for weight in weights]
        sign = -1 if weights and weights[0] < 0 else 1
        key = (*sources, *(weights if sign > 0 else map(neg, weights)))
        index, stored_sign = self._known_sums.setdefault(key, (len(self.sums), sign))
        if index == len(self.sums):
            self._term_count += len(sources)
            require_terms(self._term_count)
            stored, low, high, tops = dict(zip(sources, weights)), 0, 0, self.tops  # noqa: B905
            for signal, weight in stored.items():
                if weight > 0:
                    high += weight * tops[signal]
                else:
                    low += weight * tops[signal]
            self.sums.append(stored)
            self.ranges.append((low, high))
        return index, sign * stored_sign * divisor
