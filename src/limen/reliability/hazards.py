"""The ways in which damage on its input cables can mislead a gate that reads them whole."""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from limen.reliability.shapes import Shape, Values

Cables = tuple[tuple[int, int], ...]  # (weight, count)

_MOST_PATTERNS = 1024
_MOST_SETS = 10**6  # a union over more is slow to find, and seldom the better bound
_MOST_GAP = 32  # in units; sums are counted more coarsely where the gap would be wider
_MOST_MARGIN = 256  # in units; a pattern further from the threshold is treated as this near


class Hazard(NamedTuple):
    """Sets of cables whose damage pushes some pattern's sum toward the threshold.

    The margins say how far that sum starts from the least true sum, for a true pattern and for a false one.
    """

    cables: Cables
    sets: int  # how many sets have these weights
    true_margin: int | None
    false_margin: int | None


class Hazards(NamedTuple):
    """Hazards of which one must happen for a gate to be misled. All but `least_true` is in whole units."""

    least_true: int
    unit: int
    gap: int  # from the greatest false sum to the least true one
    cases: list[Hazard]


@lru_cache(maxsize=4096)
def hazards_of(shape: Shape) -> list[Hazards]:
    """Alternative lists, each enough alone. There is none where the cables cannot change the gate's value."""
    low, _, step = shape.reliable
    if not shape.cables or low >= 0 or shape.greatest_sum < 0:
        return []
    factor = math.gcd(step, *(weight for weight, _ in shape.cables))
    if math.prod(count + 1 for _, count in shape.cables) > _MOST_PATTERNS:
        return [_any_damage(shape, factor, low % factor, low % factor - factor)]
    true_sums, false_sums = _critical_patterns(shape)
    least_true, greatest_false = min(true_sums.values()), max(false_sums.values())
    cases = [
        (counts, true_sums.get(counts), false_sums.get(counts)) for counts in dict.fromkeys([*true_sums, *false_sums])
    ]
    by_pattern = _in_units(shape, factor, least_true, greatest_false, cases)
    any_damage = _any_damage(shape, factor, least_true, greatest_false)
    return [any_damage] if sum(case.sets for case in by_pattern.cases) > _MOST_SETS else [by_pattern, any_damage]


def _critical_patterns(shape: Shape) -> tuple[dict[tuple[int, ...], int], dict[tuple[int, ...], int]]:
    """The sums of the minimal true patterns by the cables that are on, and the maximal false by those off.

    Cables of equal weight are alike, so a set of them is a count for each weight.
    """
    weights = [weight for weight, _ in shape.cables]
    # Upside down, with -1 - sum for the sum, maximal false patterns are minimal true ones.
    mirrored = shape.reliable._replace(low=-1 - shape.greatest_sum)
    true_sums, false_sums = {}, {}
    for counts in product(*(range(count + 1) for _, count in shape.cables)):
        on = [weight * count for weight, count in zip(weights, counts, strict=True)]
        lightest = next((weight for weight, count in zip(weights, counts, strict=True) if count), math.inf)
        if 0 <= (least := _least_true(sum(on), shape.reliable)) < lightest:
            true_sums[counts] = least
        if 0 <= (least := _least_true(sum(on), mirrored)) < lightest:
            false_sums[counts] = -1 - least
    return true_sums, false_sums


def _least_true(cable_sum: int, reliable: Values) -> int:
    """The least sum of at least 0, or a negative number if there is none."""
    low = cable_sum + reliable.low
    return low if low >= 0 or low + reliable.span < 0 else low % reliable.step


def _any_damage(shape: Shape, factor: int, least_true: int, greatest_false: int) -> Hazards:
    """One hazard, as if every damaged wire pushed toward the threshold. It wins where patterns are many."""
    everything = tuple(count for _, count in shape.cables)
    return _in_units(shape, factor, least_true, greatest_false, [(everything, least_true, greatest_false)])


def _in_units(
    shape: Shape,
    factor: int,
    least_true: int,
    greatest_false: int,
    cases: list[tuple[tuple[int, ...], int | None, int | None]],
) -> Hazards:
    """Weights round up and margins down, which can only make a hazard likelier."""
    gap = least_true - greatest_false
    unit = factor * -(-gap // (factor * _MOST_GAP))

    def margin(pattern_sum: int | None) -> int | None:
        return None if pattern_sum is None else min(abs(pattern_sum - least_true) // unit, _MOST_MARGIN)

    hazards = []
    for counts, true_sum, false_sum in cases:
        chosen = [(*cables, count) for cables, count in zip(shape.cables, counts, strict=True) if count]
        cables = tuple((-(-weight // unit), count) for weight, _, count in chosen)
        sets = math.prod(math.comb(among, count) for _, among, count in chosen)
        hazards.append(Hazard(cables, sets, margin(true_sum), margin(false_sum)))
    return Hazards(least_true, unit, gap // unit, hazards)
