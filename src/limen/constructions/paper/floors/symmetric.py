"""Floors for the functions of one sum. Each construction's first layer compares the sum with constants."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.constructions.paper.floors.figures import Figures, side_by_side
from limen.constructions.paper.symmetric import block_length
from limen.constructions.paper.tables import RunEnds


class Sum(NamedTuple):
    """A sum that takes each value from 0 to `most`."""

    wires: int
    weight: int
    most: int


class Output(NamedTuple):
    """The thresholds of the first layer, and the figures of the layers after it."""

    thresholds: NDArray[np.int64]
    later: Figures


def of_outputs(floor: Callable[[Sum, RunEnds], Output], total: Sum, outputs: Iterable[RunEnds]) -> Figures:
    """Outputs share first-layer gates, but later ones only if their whole first layers are equal."""
    distinct = {output.thresholds.tobytes(): output for output in (floor(total, ends) for ends in outputs)}
    tested = np.zeros(total.most + 1, bool)
    for output in distinct.values():
        tested[output.thresholds] = True
    if total.wires < 2 or not tested.any():  # a wire or a constant
        return Figures()
    first = Figures(int(tested.sum()), 1, total.weight, total.wires)
    return side_by_side(first, *(output.later for output in distinct.values()))


def muroga(total: Sum, ends: RunEnds) -> Output:
    changes = ends[(ends > 0) & (ends <= total.most)]
    return Output(changes, Figures(1, 2, 1, len(changes)) if len(changes) > 1 else Figures())


def minnick(total: Sum, ends: RunEnds) -> Output:
    stops = ends[ends[:, 1] <= total.most, 1]
    if not len(stops):
        return muroga(total, ends)
    rises = np.diff(ends[:, 0], append=total.most + 1)[: len(stops)]
    return Output(stops, Figures(1, 2, int(rises.max()), total.wires + len(stops)))


def theorem_1(total: Sum, ends: RunEnds) -> Output:
    if len(ends) < 2:
        return muroga(total, ends)
    length = block_length(len(ends))
    reached = ends[length::length, 0]
    padded = np.pad(ends, [(0, -len(ends) % length), (0, 0)], "edge")
    rises = padded[length:] - padded[:-length]
    return Output(reached, Figures(2 * length + 1, 3, int(rises.max()), max(total.wires + len(reached), 2 * length)))
