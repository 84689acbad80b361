"""Which of the chosen options are in use, and swaps among them that save gates."""

import numpy as np

from limen.simulation.jit import Table, compiled, helper
from limen.synthesis.mapping.options import WIRE_COST, Offsets, Options
from limen.synthesis.mapping.rows import TERMS

_MOST_WALKED = 200  # gates in one trial, or a long chain would be walked for each of its nodes


@compiled
def survey(options: Options, outputs: Table, depth: int) -> tuple[Table, Table, int]:
    """Each node's number of readers, the level by which it is due, and the depth of the whole."""
    levels, uses = np.zeros(len(options.chosen), np.int32), np.zeros(len(options.chosen), np.int32)
    for node in range(len(levels)):
        if options.firsts[node] < options.firsts[node + 1]:
            levels[node] = _level(options, options.chosen[node], levels)
    reached = 0
    for node in outputs:
        uses[node] += 1
        reached = max(reached, levels[node])
    due = np.full(len(levels), max(depth, reached), np.int32)
    for node in range(len(levels) - 1, -1, -1):
        if uses[node] and levels[node]:
            for place in _places(options, options.chosen[node]):
                source = options.rows[place]
                uses[source] += 1
                due[source] = min(due[source], due[node] - 1)
    return uses, due, reached


@compiled
def swap_options(options: Options, uses: Table, due: Table) -> None:
    """Give each node the option that adds least to the gates that the others need, and is not late."""
    levels, walk = np.zeros(len(uses), np.int32), np.empty(len(uses) + 1, np.int64)
    for node in range(len(uses)):
        for option in range(options.firsts[node], options.firsts[node + 1]):
            old = options.chosen[node]
            if option == old or _level(options, option, levels) > due[node]:
                continue
            # Taking the new option before dropping the old keeps the count to the nodes between them.
            held = _count_uses(options, old, 1, uses, walk, _MOST_WALKED) if not uses[node] else 0.0
            if held == np.inf:
                break
            gained = _count_uses(options, option, 1, uses, walk, _MOST_WALKED)
            if gained < np.inf:
                if gained <= _count_uses(options, old, -1, uses, walk, len(walk)) + 1e-9:
                    options.chosen[node] = option
                else:
                    _count_uses(options, old, 1, uses, walk, len(walk))
                    _count_uses(options, option, -1, uses, walk, len(walk))
            if held:
                _count_uses(options, options.chosen[node], -1, uses, walk, len(walk))
        if options.firsts[node] < options.firsts[node + 1]:
            levels[node] = _level(options, options.chosen[node], levels)


@compiled
def _count_uses(options: Options, option: int, change: int, uses: Table, walk: Offsets, most: int) -> float:
    """Add or remove one use of an option, and give the cost of the gates that come or go with it.

    If they are more than `most`, nothing changes, and the cost is infinite.
    """
    walk[0], done, found, cost = option, 0, 1, 0.0
    while done < found:
        if done == most:
            for walked in walk[:done]:
                for place in _places(options, walked):
                    uses[options.rows[place]] -= change
            return np.inf
        places = _places(options, walk[done])
        done, cost = done + 1, cost + 1 + WIRE_COST * len(places)
        for place in places:
            source = options.rows[place]
            uses[source] += change
            if uses[source] == max(change, 0) and options.firsts[source] < options.firsts[source + 1]:
                walk[found] = options.chosen[source]
                found += 1
    return cost


@helper
def _places(options: Options, option: int) -> range:
    """Where an option's sources are in the rows."""
    return range(options.starts[option] + TERMS, options.starts[option + 1], 2)


@helper
def _level(options: Options, option: int, levels: Table) -> int:
    level = 0
    for place in _places(options, option):
        level = max(level, levels[options.rows[place]])
    return level + 1
