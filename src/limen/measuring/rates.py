"""Counts of failures, and the rates and intervals that they give."""

from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import betaincinv

from limen.display import Tabular

CONFIDENCE = 0.95

Interval = tuple[float, float]


class Tally(NamedTuple):
    trials: int = 0
    failures: int = 0
    internal_failures: int = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(self, other, strict=True)))


@dataclass(frozen=True)
class Rates(Tabular):
    """A failure is any wrong output. An internal one is an output gate that is wrong before its own damage."""

    trials: int
    failures: int
    failure_rate: float
    failure_rate_interval: Interval
    internal_failures: int
    internal_failure_rate: float
    internal_failure_rate_interval: Interval


def rate_fields(tally: Tally) -> tuple[int, int, float, Interval, int, float, Interval]:
    """The fields of `Rates`, in order."""
    return tally.trials, *estimate(tally.failures, tally.trials), *estimate(tally.internal_failures, tally.trials)


def estimate(count: int, trials: int) -> tuple[int, float, Interval]:
    """The count, its rate, and the Clopper-Pearson interval, which holds even for a count of 0."""
    tail = (1 - CONFIDENCE) / 2
    low = betaincinv(count, trials - count + 1, tail) if count else 0
    high = betaincinv(count + 1, trials - count, 1 - tail) if count < trials else 1
    return count, count / trials, (float(low), float(high))
