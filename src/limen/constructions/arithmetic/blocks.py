"""What a block of columns costs, for every place and length at once.

A block starts at an *anchor*, a column whose carry is known, and is cut into *segments*. Every carry between segments
is peeled from the anchor and is exact at the same layer. The later layers peel each segment's output bits.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from limen.constructions.arithmetic import peeling
from limen.constructions.arithmetic.columns import Shape
from limen.constructions.arithmetic.peeling import Steps
from limen.constructions.arithmetic.reach import Costs, Indices, Reach
from limen.constructions.arithmetic.segments import MOST_SEGMENT_COLUMNS, Segment, Segments, Timing
from limen.constructions.plan import Budget

MOST_BLOCK_COLUMNS = 32  # but for the first block; a few more would save almost nothing


class Context(NamedTuple):
    """How a block gets its carry."""

    first: bool  # it starts at column 0, and gets none
    layer: int  # at which its own carries are exact
    slots: int  # the anchor's last bit is still a chain of this many blocks, which scales each weight by 2^slots
    chain_wires: int


class _Key(NamedTuple):
    """A context without what cannot matter, so that many share one table."""

    timing: Timing
    slots: int
    room: int  # the fan-in that the chain leaves


class _Table(NamedTuple):
    """By anchor and length."""

    costs: Costs
    last_widths: Indices  # of the block's last segment


class Blocks(Reach):
    def __init__(self, shape: Shape, budget: Budget) -> None:
        super().__init__(shape, budget)
        self._segments = Segments(self)
        self._doubles = np.cumsum([0, *(height > 1 for height in shape.heights)])
        self._ample = 2 * sum(shape.heights) + (self.greatest_carry + 2) * 2**8  # more wires than any gate here has
        # Caches of this object alone, which go when it does.
        self._plain, self._closed = cache(self._plain_table), cache(self._closed_table)
        self._guarded, self._estimates = cache(self._guarded_costs), cache(self._estimate_costs)
        self._summaries = cache(self._summary_costs)

    def plain(self, context: Context) -> Costs:
        """[anchor, length]: the gates of a block whose last carry is peeled like the others."""
        return self._plain(self._key(context)).costs

    def closed(self, context: Context) -> Costs:
        """[anchor, length]: the gates of a block that ends in an estimate, with generate and propagate bits."""
        return self._closed(self._key(context)).costs

    def segments(self, context: Context, anchor: int, length: int, closed: bool) -> list[Segment]:
        """The segments behind those costs. A closed block goes on for one more, whose carry is the next anchor's."""
        key, segments = self._key(context), []
        length -= int(self._closed(key).last_widths[anchor, length]) if closed else 0
        while length:
            stop, width = anchor + length, int(self._plain(key).last_widths[anchor, length])
            segments.append(self._segments.cheapest(key.timing, self.heaviest(key.slots + length), stop - width, stop))
            length -= width
        return segments[::-1]

    def estimate_steps(self, context: Context, anchor: int, length: int) -> Steps | None:
        """How a closed block peels the estimate of its last carry, unless it is guarded."""
        heaviest = self.heaviest(max(length, context.slots + 1))
        return None if self.is_guarded(context.layer) else self._steps(anchor + length, context.layer, heaviest)

    def is_guarded(self, layer: int) -> bool:
        """Whether there is no time for an estimate ahead of the generate and propagate bits."""
        return layer == 2 and not self.shape.is_binary

    def _key(self, context: Context) -> _Key:
        layers_left = min(self.budget.depth - context.layer, self.longest, MOST_SEGMENT_COLUMNS)
        timing = Timing(context.first, min(context.layer, self.useful_layers), layers_left)
        return _Key(timing, context.slots, min(self.budget.fan_in - context.chain_wires, self._ample))

    def _empty_table(self, first: bool) -> tuple[Indices, _Table]:
        """With its anchors."""
        anchors = np.arange(1 if first else self.shape.width)
        size = len(anchors), 1 + (self.longest if first else min(self.longest, MOST_BLOCK_COLUMNS))
        return anchors, _Table(np.full(size, np.inf), np.zeros(size, np.int64))

    def _plain_table(self, key: _Key) -> _Table:
        anchors, table = self._empty_table(key.timing.first)
        table.costs[:, 0] = 0
        for length in range(1, table.costs.shape[1]):
            starts = anchors[: self.shape.width - length + 1]
            stops, rows = starts + length, slice(len(starts))
            if not (light := self.weighs(starts, stops, key.slots)).any():
                break
            own = self._segments.costs(key.timing, self.heaviest(key.slots + length))[stops, 1 : length + 1]
            widths, allowed = np.arange(1, own.shape[1] + 1), light[:, None]
            if key.room < self._ample:
                carry_fan_in = self.wires_with_carry(starts, stops)[:, None] + np.maximum(own - widths - 1, 0)
                output_fan_in = self.wires_with_carry(stops[:, None] - widths, stops[:, None]) + own - 1
                allowed = allowed & (np.maximum(carry_fan_in, output_fan_in) <= key.room)
            totals = np.where(allowed, own + table.costs[rows, length - widths], np.inf)
            table.costs[rows, length], table.last_widths[rows, length] = totals.min(axis=1), totals.argmin(axis=1) + 1
        table.costs[:, 0] = np.inf  # an empty block is no block
        return table

    def _closed_table(self, key: _Key) -> _Table:
        (first, layer, layers_left), (anchors, table) = key.timing, self._empty_table(key.timing.first)
        # In a guarded chain, an estimate stands in both the generate and the propagate bit.
        if layer < 2 or not layers_left or key.slots + self.is_guarded(layer) >= self.weight_bits:
            return table
        before = self._plain(key).costs.copy()
        before[:, 0] = 0
        for length in range(1, min(table.costs.shape[1], self.shape.width)):
            starts = anchors[: self.shape.width - length]
            stops, rows = starts + length, slice(len(starts))
            own = self._segments.outputs(layers_left)[1 : length + 1]
            widths = np.arange(1, len(own) + 1)
            totals = own + before[rows, length - widths]
            if key.room < self._ample:
                wires = self.wires_with_carry(stops[:, None] - widths, stops[:, None]) + self.carry_wires[stops, None]
                totals = np.where(wires + own - 1 <= key.room, totals, np.inf)
            if self.is_guarded(layer):
                ends = self._guarded(first, length)
            else:
                heaviest = self.heaviest(max(length, key.slots + 1))
                ends = self._estimates(layer, heaviest)[stops] + self._summaries(first, length)
            table.costs[rows, length] = totals.min(axis=1) + ends + (not first)  # one gate settles the chain
            table.last_widths[rows, length] = totals.argmin(axis=1) + 1
        return table

    def _steps(self, stop: int, layer: int, heaviest: int) -> Steps | None:
        """Of an estimate, in time for the generate and propagate bits to read it."""
        inner = max(self.heaviest(stop - self.shape.guards[stop]), 1)  # a lone digit is read by no other
        return peeling.cheapest_steps(self.shape.estimates[stop], layer - 2, min(heaviest, inner))

    def _estimate_costs(self, layer: int, heaviest: int) -> Costs:
        """[column]: the gates of the estimate of its carry."""
        plans = ((high, self._steps(stop, layer, heaviest)) for stop, high in enumerate(self.shape.estimates))
        costs = np.array([math.inf if steps is None else peeling.step_gates(high, steps) for high, steps in plans])
        fits = self.reads(np.array(self.shape.guards), np.arange(len(costs)), costs)
        return np.where(fits | (costs == 0), costs, np.inf)

    def _summary_costs(self, first: bool, length: int) -> Costs:
        """A block's generate and propagate gates. The first block needs no second, and lone bits generate nothing."""
        starts = np.arange(1 if first else self.shape.width - length)
        stops = starts + length
        estimate_wires = 0 if self.shape.is_binary else self.carry_wires[starts] + self.carry_wires[stops]
        generates = (not self.shape.is_binary) | (self._doubles[stops] > self._doubles[starts])
        return np.where(self.reads(starts, stops, estimate_wires), generates.astype(int) + (starts > 0), np.inf)

    def _guarded_costs(self, first: bool, length: int) -> Costs:
        """[anchor]: one thermometer for the estimate, and one for each value of the anchor's last bit."""
        shape, starts = self.shape, range(1 if first else self.shape.width - length)
        gates = [shape.estimates[start + length] + sum(guarded_highs(shape, start, start + length)) for start in starts]
        return np.where(self.reads(np.array(shape.guards[: len(starts)]), np.array(starts) + length), gates, np.inf)


def guarded_highs(shape: Shape, anchor: int, stop: int) -> list[int]:
    """The greatest carry out of a block that reads its anchor's guard columns, without and with the last bit."""
    high = shape.high(shape.guards[anchor], stop, anchor)
    return [(high + bit) >> (stop - anchor) for bit in range(2 if anchor else 1)]
