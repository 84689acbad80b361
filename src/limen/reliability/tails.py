"""Exact upper tails of binomial sums. Only non-negative terms are added, so small tails keep their digits."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, gammaln

Chances = NDArray[np.float64]

LEAST_BOUND = 1e-100


def rounded_up(chance: Chances) -> Chances:
    """Outweighs all rounding and underflow in this file, so that a bound is never smaller than the truth."""
    return chance * (1 + 1e-6) + 1e-200


def half_or_more(count: int, chance: float) -> float:
    """P(Bin(count, chance) >= count / 2), rounded up."""
    return float(rounded_up(_binomial_tails(count, chance, (count + 1) // 2)))


def weighted_tails(groups: Iterable[tuple[int, int]], chance: float, length: int) -> Chances:
    """For each k < length, P(sum of weight * Bin(count, chance) over the groups >= k), rounded up."""
    tails = np.zeros(length)  # of the groups so far, with 0 in place of the tail at 0
    for weight, count in groups:
        weight = min(weight, length)
        hits = np.arange(-(-length // weight))
        # Either this group reaches k alone, or it falls short and those before it make up the rest.
        combined = np.append(0.0, np.repeat(_binomial_tails(count, chance, hits + 1), weight))[:length]
        if tails.any():
            for hit, mass in enumerate(_binomial_masses(count, chance, hits[: count + 1])):
                if mass:
                    combined[hit * weight :] += mass * tails[: length - hit * weight]
        tails = combined
    tails[0] = 1
    return rounded_up(tails)


def _binomial_tails(count: int, chance: float, least: ArrayLike) -> Chances:
    """P(Bin(count, chance) >= least), for least >= 1."""
    least = np.asarray(least)
    return np.where(least <= count, betainc(least, np.maximum(count - least, 0) + 1, chance), 0.0)


def _binomial_masses(count: int, chance: float, hits: NDArray[np.int64]) -> Chances:
    ways = gammaln(count + 1) - gammaln(hits + 1) - gammaln(count - hits + 1)
    masses: Chances = np.exp(ways + hits * np.log(chance) + (count - hits) * np.log1p(-chance))
    return masses


def half_spoiled(width: int, gates_each: int, fault_rate: float) -> float:
    """The chance that at least half of `width` disjoint sets of gates hold a damaged one, rounded up."""
    return half_or_more(width, -math.expm1(gates_each * math.log1p(-fault_rate))) if gates_each else 0.0
