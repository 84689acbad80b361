"""Finds the lightest single gate that computes a table, if there is one."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.lookup.line import Values, inputs_of
from limen.constructions.plan import Plan

_NEW_CONSTRAINTS = 16  # for each value, in a round
_MOST_NODES = 2_000  # of branch and bound; unlike a time limit, it gives the same answer on every machine


def threshold_plans(row: Values) -> Iterator[Plan]:
    inputs = inputs_of(row)
    if found := lightest_gate(row.reshape([2] * inputs).T):
        yield Plan("threshold", partial(one_gate, *found), 1, 1, max(map(abs, found[0])), inputs)


def one_gate(weights: Sequence[int], threshold: int, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
    return [builder.at_least(builder.sum(w * bit for w, bit in zip(weights, bits, strict=True)), threshold)]


def lightest_gate(grid: Values) -> tuple[list[int], int] | None:
    """A weight for each axis and a threshold, which the weighted indices of just the ones reach.

    Solve for a few entries, add those that the answer gets most wrong, and repeat: in reals, then in integers.
    """
    signs = []
    for steps in (np.diff(grid.view(np.int8), axis=axis) for axis in range(grid.ndim)):
        if steps.min(initial=0) < 0 < steps.max():
            return None  # an input that can turn the output both on and off has no weight that will do
        signs.append(-1 if steps.min(initial=0) < 0 else 1)
    row = grid.T.ravel()
    if row.all() or not row.any():
        return None
    sides = [np.flatnonzero(~row), np.flatnonzero(row)]
    entries = np.array([side[0] for side in sides])
    for integral in (False, True):
        while True:
            indices = np.transpose(np.unravel_index(entries, grid.shape, order="F"))
            if (found := _solve(indices, row[entries], signs, integral)) is None:
                return None
            weights = found
            totals = reduce(np.add.outer, map(np.multiply, weights[::-1], map(np.arange, grid.shape[::-1]))).ravel()
            zeros, ones = totals[sides[0]], totals[sides[1]]
            if ones.min() - zeros.max() > 0.99:  # the sums of integers are exact
                break
            entries = np.union1d(entries, [*sides[0][_least(-zeros)], *sides[1][_least(ones)]])
    return [int(weight) for weight in weights], int(ones.min())


def _least(totals: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.argpartition(totals, min(_NEW_CONSTRAINTS, len(totals)) - 1)[:_NEW_CONSTRAINTS]


def _solve(
    indices: NDArray[np.intp], is_one: Values, signs: Sequence[int], integral: bool
) -> NDArray[np.float64] | None:
    """The unknowns are the weights' sizes, the threshold, and a bound on those sizes, which is minimised."""
    from scipy.optimize import Bounds, LinearConstraint, milp  # slow to import, and few tables get this far

    inputs = len(signs)
    margins = np.c_[indices * signs, np.tile([-1, 0], (len(indices), 1))]
    constraints = [
        LinearConstraint(margins, np.where(is_one, 0, -np.inf), np.where(is_one, np.inf, -1)),
        LinearConstraint(np.c_[np.eye(inputs), np.tile([0, -1], (inputs, 1))], ub=0),
    ]
    result = milp(
        np.r_[np.zeros(inputs + 1), 1],
        constraints=constraints,
        integrality=np.full(inputs + 2, int(integral)),
        bounds=Bounds(np.r_[np.zeros(inputs), -np.inf, 0], np.inf),
        options={"node_limit": _MOST_NODES},
    )
    if result.x is None:
        return None
    weights: NDArray[np.float64] = result.x[:inputs] * signs
    return weights.round() if integral else weights
