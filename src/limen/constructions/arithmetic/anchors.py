"""Chooses the anchors of a sum, as a shortest path over columns and the ways in which a carry can arrive."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from limen.constructions.arithmetic import stretches
from limen.constructions.arithmetic.blocks import MOST_BLOCK_COLUMNS, Blocks, Context
from limen.constructions.arithmetic.peeling import Steps
from limen.constructions.arithmetic.reach import Costs, Indices
from limen.constructions.arithmetic.segments import Segment

_UNCOUNTED = 10**9  # in place of the number of summaries, once some block has none
_MOST_SUMMARIES = 320  # for stretches to anchors, whose gates and search both grow with the square of it
_FAR = 10**9  # in place of the slots, once the chain is too long for any gate


class Ending(Enum):
    """How a block hands on its carry."""

    WAIT = auto()  # no block: a layer passes
    RIPPLE = auto()  # exactly, so the next block runs a layer later
    CHAIN = auto()  # as an estimate, with the last bit left in a chain that the next block's gates read
    SETTLE = auto()  # as an estimate and that bit, a layer later
    STRETCH = auto()  # in a sum of two numbers, by gates that look over all summaries at once
    FAR = auto()  # likewise, and so is every carry inside the block


class State(NamedTuple):
    layer: int
    summaries: int
    slots: int
    has_estimate: bool  # early enough for the generate and propagate bits to read


class Block(NamedTuple):
    anchor: int
    length: int
    ending: Ending
    layers_left: int  # once its carries are exact
    segments: list[Segment]
    estimate: Steps | None  # of the next anchor's carry, unless there is no time for it ahead of the summary


class _Move(NamedTuple):
    source: State
    ending: Ending
    anchors: Indices
    before: Costs  # for each anchor
    table: Costs  # [anchor, length]; a single row serves for all

    def totals(self, rows: slice) -> Costs:
        return self.before[rows, None] + self.table[np.minimum(self.anchors[rows], len(self.table) - 1)]


def cheapest_blocks(blocks: Blocks) -> tuple[int, list[Block]] | None:
    """The fewest gates, and the blocks that take them."""
    width = blocks.shape.width
    arrivals: dict[State | None, list[_Move]] = defaultdict(list)
    costs: dict[State | None, Costs] = defaultdict(lambda: np.full(width + 1, np.inf))
    rivals: dict[State, Costs] = defaultdict(lambda: np.full(width + 1, np.inf))
    pending = [State(layer, 0, 0, True) for layer in range(1, min(blocks.budget.depth, blocks.useful_layers) + 1)]
    for state in pending:
        costs[state][0] = 0
    while pending:
        state = heapq.heappop(pending)
        # Fewer summaries are no worse, nor is an earlier layer once estimates have all the time that they can use.
        rival = rivals[state._replace(layer=min(state.layer, blocks.useful_layers + 1), summaries=0)]
        reached = costs.pop(state)
        anchors = np.flatnonzero(reached[:width] < np.minimum(rival[:width], costs[None][width]))
        rival[anchors] = reached[anchors]
        for ending, target, table in _moves(blocks, state) if anchors.size else ():
            if target and target.layer > blocks.budget.depth:
                continue
            # Stretches take the place of the one gate that settles a chain.
            extra = stretches.gates(state.summaries + 1, blocks.budget.weight) - 1 if ending == Ending.STRETCH else 0
            move = _Move(state, ending, anchors, reached[anchors] + extra, table)
            if target and target not in costs:
                heapq.heappush(pending, target)
            stops = anchors[:, None] + np.arange(table.shape[1])
            inside = stops <= width
            np.minimum.at(costs[target], stops[inside], move.totals(slice(None))[inside])
            arrivals[target].append(move)
    if not np.isfinite(gates := costs[None][width]):
        return None
    return int(gates), _trace(blocks, arrivals)


def _moves(blocks: Blocks, state: State) -> Iterator[tuple[Ending, State | None, Costs]]:
    """Each ending, the state that follows (None for the end), and the table of costs."""
    layer, summaries, slots, has_estimate = state
    is_binary, budget = blocks.shape.is_binary, blocks.budget
    counted = is_binary and summaries < _UNCOUNTED
    more = summaries + 1 if counted and (layer < 3 or summaries < _MOST_SUMMARIES) else _UNCOUNTED
    if counted and summaries and layer == 2 < budget.depth and not blocks.shape.repeats:
        inner, last = stretches.far_costs(blocks.shape, budget, summaries, MOST_BLOCK_COLUMNS)
        yield from ((Ending.FAR, State(2, more, _FAR, True), inner), (Ending.FAR, None, last))
    if slots == _FAR:
        return
    context = _context(blocks, state)
    plain = blocks.plain(context)
    yield Ending.RIPPLE, None, plain
    yield Ending.RIPPLE, State(layer + 1, more if layer == 1 else _UNCOUNTED, 0, is_binary), plain
    is_form = blocks.is_guarded(layer) and has_estimate  # the last bit, which then has too many wires to keep
    if summaries and not slots and not is_form:
        yield Ending.WAIT, State(layer + 1, summaries if layer < 3 else _UNCOUNTED, 0, True), np.zeros((1, 1))
    if has_estimate and layer > 1:
        closed = blocks.closed(context)
        yield Ending.CHAIN, State(layer, more if layer <= 3 else _UNCOUNTED, slots + bool(summaries), True), closed
        if summaries or not blocks.is_guarded(layer):  # there, no gate holds the last bit
            yield Ending.SETTLE, State(layer + 1, more if layer < 3 else _UNCOUNTED, 0, True), closed
        if summaries and layer == 3 and 2 * more <= min(budget.fan_in, 2 * _MOST_SUMMARIES):
            yield Ending.STRETCH, State(3, more, 0, True), closed


def _context(blocks: Blocks, state: State) -> Context:
    if not state.summaries:
        return Context(True, state.layer, 0, 0)
    if blocks.is_guarded(state.layer):
        wires = 3 * (blocks.greatest_carry + 1) * (state.slots + 2) * state.has_estimate
    else:
        wires = 2 * min(state.slots, MOST_BLOCK_COLUMNS)
    if state.layer >= 3 and state.summaries < _UNCOUNTED:
        wires += 2 * (stretches.gates(state.summaries + 1, blocks.budget.weight) - 1)
    return Context(False, state.layer, state.slots, wires)


def _trace(blocks: Blocks, arrivals: dict[State | None, list[_Move]]) -> list[Block]:
    path: list[Block] = []
    state, stop = None, blocks.shape.width
    while stop:
        options = (
            (totals[stop - anchor], move.source, move.ending, anchor)
            for move in arrivals[state]
            for rows in [slice(*np.searchsorted(move.anchors, [stop - move.table.shape[1], stop], "right"))]
            for anchor, totals in zip(move.anchors[rows].tolist(), move.totals(rows), strict=True)
        )
        _, state, ending, anchor = min(options, key=lambda option: option[:2])
        if ending != Ending.WAIT:
            path.append(_block(blocks, _context(blocks, state), anchor, stop - anchor, ending))
        stop = anchor
    return path[::-1]


def _block(blocks: Blocks, context: Context, anchor: int, length: int, ending: Ending) -> Block:
    segments = [] if ending == Ending.FAR else blocks.segments(context, anchor, length, ending != Ending.RIPPLE)
    steps = None if ending in (Ending.FAR, Ending.RIPPLE) else blocks.estimate_steps(context, anchor, length)
    return Block(anchor, length, ending, blocks.budget.depth - context.layer, segments, steps)
