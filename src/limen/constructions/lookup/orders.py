"""Ways to lay a table's inputs out so that its values change less often."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.constructions.lookup.line import Values, inputs_of

Order = Sequence[tuple[int, bool]]  # the inputs to keep, least significant first, and whether each is inverted

_BEAM_EFFORT = 2**17  # the beam's width times the table's size
_WIDEST_BEAM = 24
_POPULATION = 1_000
_ROUNDS = 6


def cofactors(values: Values, bit: int) -> tuple[Values, Values]:
    """The entries at which an input is 0, and those at which it is 1."""
    halves = values.reshape(-1, 2, 1 << bit)
    return halves[:, 0], halves[:, 1]


def influences(values: Values) -> list[int]:
    """For each input, the pairs of entries that differ in it alone and have different values."""
    inputs = inputs_of(values)
    return [int(np.count_nonzero(np.not_equal(*cofactors(values, bit)))) for bit in range(inputs)]


def sums(weights: NDArray[Any]) -> NDArray[Any]:
    """The weighted sum of every input, along the last axis."""
    totals = np.zeros((*weights.shape[:-1], 1), weights.dtype)
    for bit in range(weights.shape[-1]):
        totals = np.concatenate([totals, totals + weights[..., bit : bit + 1]], axis=-1)
    return totals


def reordered(values: Values, order: Order) -> Values:
    """The table of the inputs in `order`. Any other input is held at 0."""
    entries = sums(np.array([1 << bit for bit, _ in order], np.int32))
    table: Values = np.take(values, entries ^ sum(inverted << bit for bit, inverted in order), axis=1)
    return table


class _Start(NamedTuple):
    """The low inputs of an order. They sweep stretches of the table, of which only the two ends still matter."""

    changes: int
    order: Order
    rest: list[int]
    firsts: Values
    lasts: Values


def smoothest_order(values: Values) -> Order:
    """A beam search from the least significant input up. Each input joins the stretches so far in pairs."""
    width = max(min(_BEAM_EFFORT // values.size, _WIDEST_BEAM), 1)
    starts = [_Start(0, [], list(range(inputs_of(values))), values, values)]
    while starts[0].rest:
        longer = []
        for changes, order, rest, firsts, lasts in starts:
            for place, bit in enumerate(rest):
                first, last = cofactors(firsts, place), cofactors(lasts, place)
                for flip in (False, True) if order else (False,):
                    seams = int(np.count_nonzero(last[flip] != first[not flip]))
                    others = [other for other in rest if other != bit]
                    longer.append(_Start(changes + seams, [*order, (bit, flip)], others, first[flip], last[not flip]))
        starts = sorted(longer, key=lambda start: start.changes)[:width]
    return starts[0].order


def weighings(row: Values) -> Iterator[list[int]]:
    """Weights of growing size under which a small table is a function of the weighted sum, and changes seldom.

    A population of weights evolves under each bound. Two entries with equal sums and unequal values are a clash.
    """
    rng, inputs, fewest = np.random.default_rng(0), inputs_of(row), len(row)
    for bound in (1 << bit for bit in range(inputs)):
        weights, found = rng.integers(-bound, bound + 1, (_POPULATION, inputs), np.int16), None
        for _ in range(_ROUNDS if inputs > 4 else 1):
            keys = np.sort(2 * sums(weights) + row, axis=1)
            differences = keys[:, 1:] ^ keys[:, :-1]
            changes, clashes = (differences & 1).sum(axis=1), (differences == 1).sum(axis=1)
            sound = np.where(clashes, len(row), changes)
            if sound.min() < fewest:
                fewest, found = sound.min(), weights[sound.argmin()].tolist()
            ranking = np.argsort(changes + 2 * clashes, kind="stable")
            parents = weights[ranking[rng.integers(_POPULATION // 20, size=_POPULATION)]]
            fresh = rng.integers(-bound, bound + 1, parents.shape, np.int16)
            weights = np.where(rng.random(parents.shape) < 1.5 / inputs, fresh, parents)
        if found:
            yield found
