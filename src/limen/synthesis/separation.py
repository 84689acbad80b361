"""Finds light integer weights that separate ones from zeros, by a dual simplex method.

A compile solves some hundred thousand of these small programs, so each must take far less than a call to HiGHS.
"""

import numpy as np
from numpy.typing import NDArray

from limen.simulation.jit import compiled, helper

Values = NDArray[np.uint8]  # a row for each source, and a column for each pattern
Floats = NDArray[np.float64]

ZERO, ONE, EITHER = range(3)
_TOLERANCE = 1e-6
_MOST_PIVOTS = 12  # for each source
_MOST_SCALE = 4


@compiled
def least_real_weights(values: Values, wanted: Values, costs: Floats, most_cost: float, is_linear: bool) -> Floats:
    """The cheapest weights and bias whose sum is at least 0 on the ones and at most -1 on the zeros. Empty if none.

    Where `is_linear`, the sum must be exactly 0 and -1. Each unknown is the difference of two that are not negative,
    and the tableau gives those in terms of the constraints that are tight. Its last row is the cost, and its last
    column the present solution. A pattern enters only once it is the one most violated.
    """
    unknowns = len(values) + 1
    last = 2 * unknowns
    tableau, row = np.zeros((last + 1, last + 1)), np.zeros(last + 1)
    weights, sums = np.zeros(unknowns), np.zeros(len(wanted))
    for i in range(last):
        tableau[i, i], tableau[last, i] = 1, costs[i >> 1] if i < last - 2 else 1e-4
    for _ in range(_MOST_PIVOTS * unknowns):
        lowest = 0
        for i in range(last):
            weights[i >> 1] = tableau[i & ~1, last] - tableau[i | 1, last]
            lowest = i if tableau[i, last] < tableau[lowest, last] else lowest
        if tableau[lowest, last] < -_TOLERANCE:
            for j in range(last + 1):
                row[j] = tableau[lowest, j]
        else:
            _add_up(values, weights, sums)
            pattern = _most_violated(sums, wanted, is_linear)
            if pattern < 0:
                return weights
            _write_constraint(tableau, values, pattern, wanted[pattern] - 1, sums[pattern], row)
        if not _pivot(tableau, row) or tableau[last, last] > most_cost:
            break
    return weights[:0]


@compiled
def round_weights(values: Values, wanted: Values, real: Floats, is_linear: bool) -> Floats:
    """Integer weights near a small multiple of real ones, then the bias and the range of the sum. Empty if none."""
    found, sums = np.zeros(len(real) + 2), np.zeros(len(wanted))
    for scale in range(1, _MOST_SCALE + 1):
        for i in range(len(values)):
            found[i] = np.rint(scale * real[i])
        _add_up(values, found[: len(real)], sums)
        low, high, top_zero, least_one = np.inf, -np.inf, -np.inf, np.inf
        for pattern in range(len(sums)):
            low, high = min(low, sums[pattern]), max(high, sums[pattern])
            if wanted[pattern] == ONE:
                least_one = min(least_one, sums[pattern])
            elif wanted[pattern] == ZERO:
                top_zero = max(top_zero, sums[pattern])
        threshold = min(least_one, high + 1)
        if top_zero < threshold and (high - low <= 1 or not is_linear):
            found[-3], found[-2], found[-1] = -threshold, low - threshold, high - threshold
            return found
    return found[:0]


@helper
def _add_up(values: Values, weights: Floats, sums: Floats) -> None:
    for pattern in range(len(sums)):
        sums[pattern] = weights[-1]
    for source in range(len(values)):
        weight = weights[source]
        if abs(weight) > 1e-12:
            for pattern in range(len(sums)):
                sums[pattern] += weight * values[source, pattern]


@helper
def _most_violated(sums: Floats, wanted: Values, is_linear: bool) -> int:
    worst, excess = -1, _TOLERANCE
    for pattern in range(len(sums)):
        beyond = (sums[pattern] + 0.5) * (1 - 2.0 * wanted[pattern]) + 0.5
        if (abs(beyond) if is_linear else beyond) > excess and wanted[pattern] != EITHER:
            worst, excess = pattern, abs(beyond)
    return worst


@helper
def _write_constraint(tableau: Floats, values: Values, pattern: int, goal: int, present: float, row: Floats) -> None:
    """The distance of a pattern's sum from its goal, which is below 0 now and must not be."""
    sign = 1.0 if present < goal else -1.0
    for j in range(len(row)):
        row[j] = 0
    for i in range(len(values) + 1):
        factor = sign * values[i, pattern] if i < len(values) else sign
        if factor:
            for j in range(len(row)):
                row[j] += factor * (tableau[2 * i, j] - tableau[2 * i + 1, j])
    row[-1] -= sign * goal


@helper
def _pivot(tableau: Floats, row: Floats) -> bool:
    """Make a violated constraint tight at the least cost, if anything can."""
    column, price = -1, np.inf
    for j in range(len(row) - 1):
        if row[j] > _TOLERANCE and tableau[-1, j] < price * row[j]:
            column, price = j, tableau[-1, j] / row[j]
    if column < 0:
        return False
    for i in range(len(tableau)):
        factor = tableau[i, column] / row[column]
        if factor:
            for j in range(len(row)):
                tableau[i, j] -= factor * row[j]
            tableau[i, column] = factor
    return True
