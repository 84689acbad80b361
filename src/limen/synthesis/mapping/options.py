"""Lists each node's options: single gates that compute it from nodes further back.

A node's options are its own gate, with sources replaced by their options. They are weights and not truth tables, so
they can be as wide as a carry chain allows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.simulation.jit import Table, compiled, helper
from limen.synthesis.mapping.rows import HIGH, LOW, SIZE, TERMS, absorb

Floats = NDArray[np.float64]
Offsets = NDArray[np.int64]

MOST_OPTIONS = 10  # of one node
WIRE_COST = 0.01  # in gates


class Options(NamedTuple):
    """Node i has the options from `firsts[i]` to `firsts[i + 1]`. Option j is the row at `rows[starts[j]:]`."""

    rows: Table
    starts: Offsets
    firsts: Offsets
    chosen: Offsets


@compiled
def list_options(own: Options, previous: Options, due: Table, readers: Floats, width: int, max_weight: int) -> Options:
    """Choose for each node the least share of area that meets its `due` level, or comes nearest."""
    count = len(due)
    rows = np.empty(2 * len(own.rows) + MOST_OPTIONS * (TERMS + 2 * width), np.int32)
    starts, firsts = np.zeros(MOST_OPTIONS * count + 1, np.int64), np.zeros(count + 1, np.int64)
    chosen, levels, shares = np.zeros(count, np.int64), np.zeros(count, np.int32), np.zeros(count)
    kept, scores = np.zeros((MOST_OPTIONS + 1, TERMS + 2 * width), np.int32), np.zeros((MOST_OPTIONS + 1, 2))
    outers = kept.copy()
    for node in range(count):
        gate, option = own.rows[own.starts[node] : own.starts[node + 1]], firsts[node]
        if starts[option] + len(gate) + kept.size > len(rows):
            rows = np.concatenate((rows, np.empty_like(rows)))
        chosen[node], firsts[node + 1] = option, option
        if gate[SIZE] == 0:
            continue
        if gate[SIZE] > width:
            size = 1
            starts[option + 1] = starts[option] + _copy(gate, rows[starts[option] :])
            scores[0, 0], scores[0, 1] = _score(gate, levels, shares)
        else:
            size = 0
            for row in (gate, previous.rows[previous.starts[previous.chosen[node]] :]):
                _copy(row, kept[size])
                size = _keep(kept, scores, size, levels, shares, due[node])
            for step in range(2 * gate[SIZE] - 1):  # there and back, since the order of two replacements matters
                source, before = gate[TERMS + 2 * abs(step + 1 - gate[SIZE])], size
                for i in range(before):
                    _copy(kept[i], outers[i])
                for i in range(before):
                    for inner in range(firsts[source], firsts[source + 1]):
                        if absorb(outers[i], source, rows[starts[inner] :], kept[size], max_weight):
                            size = _keep(kept, scores, size, levels, shares, due[node])
            for i in range(size):
                starts[option + i + 1] = starts[option + i] + _copy(kept[i], rows[starts[option + i] :])
        best = _best(scores, size, due[node])
        chosen[node], firsts[node + 1] = option + best, option + size
        levels[node], shares[node] = int(scores[best, 0]), scores[best, 1] / readers[node]
    return Options(rows, starts, firsts, chosen)


@compiled
def _keep(kept: Table, scores: Floats, size: int, levels: Table, shares: Floats, due: int) -> int:
    """Admit the row after the last, unless another is as good in every way. Return the new number of rows."""
    scores[size, 0], scores[size, 1] = _score(kept[size], levels, shares)
    for other in range(size):
        if _dominates(kept, scores, other, size):
            return size
    end = 0
    for other in range(size + 1):
        if other == size or not _dominates(kept, scores, size, other):
            _move(kept, scores, other, end)
            end += 1
    if end <= MOST_OPTIONS:
        return end
    best, earliest, narrowest, worst = _best(scores, end, due), 0, 0, -1
    for i in range(end):
        if (scores[i, 0], kept[i, SIZE]) < (scores[earliest, 0], kept[earliest, SIZE]):
            earliest = i
        if kept[i, SIZE] < kept[narrowest, SIZE]:
            narrowest = i
    for i in range(end):
        if (
            i != best
            and i != earliest
            and i != narrowest
            and (worst < 0 or _rank(scores, i, due) > _rank(scores, worst, due))
        ):
            worst = i
    _move(kept, scores, end - 1, worst)
    return end - 1


@helper
def _score(row: Table, levels: Table, shares: Floats) -> tuple[float, float]:
    """The level and the share of area. The level's fraction rises with the number of sources that arrive last."""
    level, last, share = 0, 0, 1 + WIRE_COST * row[SIZE]
    for i in range(TERMS, TERMS + 2 * row[SIZE], 2):
        if levels[row[i]] > level:
            level, last = levels[row[i]], 0
        last, share = last + (levels[row[i]] == level), share + shares[row[i]]
    return level + 1 + last / (last + 1), share


@helper
def _dominates(kept: Table, scores: Floats, one: int, other: int) -> bool:
    is_better = scores[one, 0] <= scores[other, 0] and scores[one, 1] <= scores[other, 1] + 1e-9
    is_smaller = kept[one, SIZE] <= kept[other, SIZE] and kept[one, LOW] >= kept[other, LOW]
    return bool(is_better and is_smaller and kept[one, HIGH] <= kept[other, HIGH])


@helper
def _rank(scores: Floats, i: int, due: int) -> tuple[int, float]:
    return max(int(scores[i, 0]), due), scores[i, 1]


@helper
def _best(scores: Floats, size: int, due: int) -> int:
    best = 0
    for i in range(1, size):
        if _rank(scores, i, due) < _rank(scores, best, due):
            best = i
    return best


@helper
def _move(kept: Table, scores: Floats, source: int, target: int) -> None:
    if source != target:
        _copy(kept[source], kept[target])
        scores[target, 0], scores[target, 1] = scores[source, 0], scores[source, 1]


@helper
def _copy(row: Table, target: Table) -> int:
    length = TERMS + 2 * int(row[SIZE])
    for i in range(length):
        target[i] = row[i]
    return length
