"""A sum of two numbers at any fan-in and weight: carries ripple where there is time, and look ahead where not."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic import cells
from limen.constructions.arithmetic.carry_trees import Summary, Tree, carries, most_slots
from limen.constructions.arithmetic.columns import Columns, Shape, measured, pair
from limen.constructions.plan import Budget, Offer, Plan, ladder

_FLOOR_PER_COLUMN = {"weighted": 2, "majority": 3, "pairwise": 3}


def lookahead_offers(shape: Shape, budget: Budget) -> Iterator[Offer]:
    """For columns of at most two bits."""
    width = shape.width - (not shape.heights[-1])
    styles = [("pairwise", 1, (budget.depth - 2) // 2)] + [("majority", 1, budget.depth - 2)] * (budget.fan_in >= 3)
    if budget.weight >= 2 and budget.fan_in >= 4:
        slot_counts = ladder(1, min(most_slots(budget.weight, budget.fan_in, shape.repeats), width))
        styles += [("weighted", slots, budget.depth - 1) for slots in slot_counts]
    is_full = is_two_numbers(shape)
    for style, slots, most_levels in styles:
        ripple = -(-width // slots)
        for levels in (*ladder(1, ripple - 1), ripple):
            if levels <= most_levels and width <= _reach(slots, levels):
                floor = _FLOOR_PER_COLUMN[style] * (width - 1) + max(ripple - levels - 1, 0) * is_full
                yield Offer(floor, partial(_plan, shape, width, style, slots, levels))


def _plan(shape: Shape, width: int, style: str, slots: int, levels: int) -> Plan:
    tree = _tree(shape.width - 1 if style == "pairwise" else width, slots, levels)  # XORs need no last carry
    if style == "pairwise":
        joins = [(start, stop - cuts[0]) for (start, stop), cuts in tree.items() if cuts[0] > start]
        halves = 3 * (width - (shape.heights[width - 1] < 2))
        gates = halves + 3 * (width - 1) + sum(3 if start else 1 + (length > 1) for start, length in joins)
    else:
        gates = width * (1 if style == "weighted" else 2) + sum(2 if start else 1 for start, _ in tree)
    plan = Plan("lookahead", partial(_make, tree=tree, style=style, width=width), gates, 0)
    return plan if is_two_numbers(shape) else replace(plan, gates=measured(plan, shape).gates)


def is_two_numbers(shape: Shape) -> bool:
    """Whether every column but the last is full. Elsewhere the missing bits fold gates away."""
    return all(height == 2 for height in shape.heights[:-1])


def _make(builder: Builder, columns: Columns, *, tree: Tree, style: str, width: int) -> list[Bit]:
    pairs = [pair(column) for column in columns[:width]]
    if style == "pairwise":
        halves: list[Summary] = [(cells.both(builder, x, y), cells.differ(builder, x, y)) for x, y in pairs]
        into = {0: 0} | carries(builder, tree, halves, pairwise_gates=True)
        bits = [cells.differ(builder, half, into[k]) for k, (_, half) in enumerate(halves)]
    else:
        into = {0: 0} | carries(builder, tree, pairs)
        sum_bit = cells.majority_sum if style == "majority" else cells.weighted_sum
        bits = [sum_bit(builder, x, y, into[k], into[k + 1]) for k, (x, y) in enumerate(pairs)]
    return bits + [into[k] for k in range(width, len(columns))]


def _reach(slots: int, levels: int) -> int:
    """The most columns under one gate at that level of a tree."""
    return slots * (slots + 1) ** min(levels - 1, 64) if levels else 0


@lru_cache(256)
def _tree(width: int, slots: int, levels: int) -> Tree:
    """Long ranges go first, so that each range knows its earliest deadline before it is cut."""
    tree: Tree = {}
    deadlines = {(0, stop): levels for stop in range(1, width + 1)}
    pending = sorted((start - stop, start) for start, stop in deadlines)
    while pending:
        negated_length, start = heapq.heappop(pending)
        stop = start - negated_length
        level = deadlines[start, stop] - 1
        base, block = (stop - start - 1) // slots * slots, _reach(slots, level)
        cuts = [start + base] if base <= block else list(range(start + block, stop, block))
        cuts += range(cuts[-1] + 1, stop + 1) if len(cuts) - 1 + stop - cuts[-1] <= slots else [stop]
        tree[start, stop] = cuts
        summaries = [(low, high) for low, high in pairwise(cuts) if high - low > 1]
        for low, high in summaries + [(start, cuts[0])] * (cuts[0] > start):
            if (low, high) not in deadlines:
                heapq.heappush(pending, (low - high, low))
            deadlines[low, high] = min(deadlines.get((low, high), level), level)
    return tree
