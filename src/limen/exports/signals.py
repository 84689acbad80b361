"""A circuit as flat sums of signals. A signal is an input, a gate, or a digit: a form proved to have few values."""

import math
from typing import NamedTuple

from limen.circuit.circuit import Terms
from limen.errors import LimenError
from limen.exports.staircase import Staircase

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
        self._first_digit, self._term_count = nodes, 0
        self._known_sums: dict[tuple[tuple[int, int], ...], int] = {}
        self._known_digits: dict[Digit, int] = {}

    def top(self, signal: int) -> int:
        return self.digits[signal].top if signal >= self._first_digit else 1

    def step(self, index: int, sign: int, threshold: int) -> Step:
        """A threshold far outside the sum's range is brought to its edge, so that it needs no wider number."""
        low, high = self.ranges[index]
        low, high = (low, high) if sign > 0 else (-high, -low)
        return Step(index, sign, min(max(threshold, low), high + 1))

    def add_digit(self, digit: Digit) -> int:
        signal = self._known_digits.setdefault(digit, self._first_digit + len(self.digits))
        self.digits[signal] = digit
        return signal

    def add_sum(self, terms: Terms) -> tuple[int, int]:
        """The stored sum of which `terms` is a multiple, and the factor."""
        divisor, pairs = math.gcd(*terms.values()) or 1, sorted(terms.items())
        for factor in (-divisor, divisor):
            key = tuple([(signal, weight // factor) for signal, weight in pairs])
            if key in self._known_sums:
                return self._known_sums[key], factor
        self._term_count += len(key)
        require_terms(self._term_count)
        reach = [weight * self.top(signal) for signal, weight in key]
        high = sum([end for end in reach if end > 0])
        self.ranges.append((sum(reach) - high, high))
        self._known_sums[key] = len(self.sums)
        self.sums.append(dict(key))
        return len(self.sums) - 1, divisor
