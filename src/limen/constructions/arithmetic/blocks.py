"""What a block of columns costs, for every place and length at once.

A block starts at an *anchor*, a column whose carry is known, and is cut into *segments*. Every carry between segments
is peeled from the anchor and is exact at the same layer. The later layers peel each segment's output bits.
"""

import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.constructions.arithmetic import peeling
from limen.constructions.arithmetic.columns import Shape
from limen.constructions.arithmetic.peeling import Peel, Steps
from limen.constructions.plan import Budget

Costs = NDArray[np.float64]  # gates, or infinity where the limits forbid
Indices = NDArray[np.int64]

# Past these, which keep the tables small, a few more columns save almost nothing.
MOST_BLOCK_COLUMNS = 32  # but for the first block
MOST_SEGMENT_COLUMNS = 256
MOST_STRADDLE = 3  # but for the last segment


class Context(NamedTuple):
    """How a block gets its carry."""

    first: bool  # it starts at column 0, and gets none
    layer: int  # at which its own carries are exact
    slots: int  # the anchor's last bit is still a chain of this many blocks, which scales each weight by 2^slots
    chain_wires: int


class Segment(NamedTuple):
    start: int
    stop: int
    guard: int  # the lowest column that the carry's estimate reads
    peel: Peel


class Blocks:
    def __init__(self, shape: Shape, budget: Budget) -> None:
        self.shape, self.budget = shape, budget
        self.greatest_carry = max(shape.carries)
        self.useful_layers = self.greatest_carry.bit_length() + 2
        self._wires = np.cumsum([0, *shape.heights])
        carries = np.array(shape.carries)
        self._carry_wires = carries + ((carries > 1) | (np.array(self.shape.estimates) > 0))
        self._ends = np.maximum.accumulate([0, *(i + 1 if height else 0 for i, height in enumerate(shape.heights))])
        self._weight_bits = min(budget.weight.bit_length(), 2 * shape.width + self.useful_layers)
        self._longest = min(self._weight_bits + shape.width - int(self._ends[-1]), shape.width)
        # Caches of this object alone, which go when it does.
        self._plain, self._closed = cache(self._plain_costs), cache(self._closed_costs)
        self._peels, self._segments = cache(self._peel_costs), cache(self._segment_costs)
        self._guarded, self._anchors = cache(self._guarded_costs), cache(self._anchor_costs)

    def plain(self, context: Context) -> Costs:
        """[anchor, length]: the gates of a block whose last carry is peeled like the others."""
        return self._plain(*self._key(context))[0]

    def closed(self, context: Context) -> Costs:
        """[anchor, length]: the gates of a block that ends in an estimate, with generate and propagate bits."""
        return self._closed(*self._key(context))[0]

    def segments(self, context: Context, anchor: int, length: int, closed: bool) -> list[Segment]:
        """The segments behind those costs. A closed block goes on for one more, whose carry is the next anchor's."""
        key = self._key(context)
        context, layers_left, _ = key
        row, segments = anchor, []
        length -= int(self._closed(*key)[1][row, length]) if closed else 0
        while length:
            stop, width = anchor + length, int(self._plain(*key)[1][row, length])
            heaviest = self._heaviest(context.slots + length)
            costs = self._peels(context.first, context.layer, heaviest, bool(layers_left))[stop, : width + 1]
            straddle = int(np.argmin(costs + self._outputs(layers_left)[width::-1][: len(costs)]))
            guard, *estimate = self._estimate(context.first, stop, straddle)
            peel = self._peel(estimate, straddle, context.layer, heaviest)
            segments.append(Segment(stop - width, stop, guard, peel))
            length -= width
        return segments[::-1]

    def estimate_steps(self, context: Context, anchor: int, stop: int) -> Steps | None:
        """How a closed block peels the estimate of its last carry, in time for the chain to read it."""
        guard = self.shape.guards[stop]
        if self.shape.estimates[stop] and not self._reads(guard, stop, 0):
            return None
        heaviest = min(self._heaviest(stop - anchor), self._heaviest(context.slots + 1))
        heaviest = min(heaviest, max(self._heaviest(stop - guard), 1))
        return peeling.cheapest_steps(self.shape.estimates[stop], context.layer - 2, heaviest)

    def is_guarded(self, layer: int) -> bool:
        """Whether there is no time for an estimate ahead of the generate and propagate bits."""
        return layer == 2 and not self.shape.is_binary

    def _key(self, context: Context) -> tuple[Context, int, int]:
        """The context with all that cannot matter cut off, the layers after it, and the fan-in that is left."""
        layers_left = min(self.budget.depth - context.layer, self._longest, MOST_SEGMENT_COLUMNS)
        ample = 2 * int(self._wires[-1]) + (self.greatest_carry + 2) * 2**8
        room = self.budget.fan_in - context.chain_wires
        context = context._replace(layer=min(context.layer, self.useful_layers), chain_wires=0)
        return context, layers_left, room if room < ample else ample

    def _heaviest(self, shift: int) -> int:
        """The largest step that may weigh 2^shift times as much."""
        return min(self.budget.weight >> min(shift, self.budget.weight.bit_length()), self.greatest_carry)

    def _reads(self, start: Indices | int, stop: Indices | int, shift: int) -> NDArray[np.bool_]:
        """Whether one gate can weigh these columns, 2^shift times over."""
        span = np.maximum(self._ends[stop] - start, 1)
        return np.asarray(span + shift + self.shape.repeats <= self._weight_bits)

    def _places(self, first: bool) -> tuple[Indices, int]:
        """The anchors and the greatest length in a table."""
        if first:
            return np.zeros(1, np.int64), self._longest
        return np.arange(self.shape.width), min(self._longest, MOST_BLOCK_COLUMNS)

    def _plain_costs(self, context: Context, layers_left: int, room: int) -> tuple[Costs, Indices]:
        """Beside the costs, the width of each block's last segment."""
        anchors, longest = self._places(context.first)
        costs, choices = np.full((len(anchors), longest + 1), np.inf), np.zeros((len(anchors), longest + 1), np.int64)
        costs[:, 0] = 0
        for length in range(1, longest + 1):
            starts = anchors[: self.shape.width - length + 1]
            stops, rows = starts + length, slice(len(starts))
            if not (light := self._reads(starts, stops, context.slots)).any():
                break
            heaviest = self._heaviest(context.slots + length)
            own = self._segments(context.first, context.layer, heaviest, layers_left)[stops, 1 : length + 1]
            widths = np.arange(1, own.shape[1] + 1)
            carry_fan_in = self._fan_in(starts, stops)[:, None] + np.maximum(own - widths - 1, 0)
            output_fan_in = self._fan_in(stops[:, None] - widths, stops[:, None]) + own - 1
            allowed = light[:, None] & (np.maximum(carry_fan_in, output_fan_in) <= room)
            totals = np.where(allowed, own + costs[rows, length - widths], np.inf)
            costs[rows, length], choices[rows, length] = totals.min(axis=1), totals.argmin(axis=1) + 1
        costs[:, 0] = np.inf  # an empty block is no block
        return costs, choices

    def _closed_costs(self, context: Context, layers_left: int, room: int) -> tuple[Costs, Indices]:
        plain = self._plain(context, layers_left, room)[0].copy()
        plain[:, 0] = 0
        anchors, longest = self._places(context.first)
        costs, choices = np.full(plain.shape, np.inf), np.zeros(plain.shape, np.int64)
        # In a guarded chain, an estimate stands in both the generate and the propagate bit.
        if context.layer < 2 or context.slots + self.is_guarded(context.layer) >= self._weight_bits:
            return costs, choices
        outputs = self._outputs(layers_left)
        for length in range(1, min(longest, self.shape.width - 1) + 1 if layers_left else 0):
            starts = anchors[: self.shape.width - length]
            stops, rows = starts + length, slice(len(starts))
            own = outputs[1 : length + 1]
            widths = np.arange(1, len(own) + 1)
            fan_in = self._fan_in(stops[:, None] - widths, stops[:, None]) + self._carry_wires[stops, None] + own - 1
            totals = np.where(fan_in <= room, own + plain[rows, length - widths], np.inf)
            if self.is_guarded(context.layer):
                ends = self._guarded(context.first, length)
            else:
                heaviest = min(self._heaviest(length), self._heaviest(context.slots + 1))
                ends = self._anchors(context.layer, heaviest)[stops] + self._summary_costs(starts, stops)
            costs[rows, length] = totals.min(axis=1) + ends + (not context.first)  # one gate settles the chain
            choices[rows, length] = totals.argmin(axis=1) + 1
        return costs, choices

    def _fan_in(self, start: Indices, stop: Indices) -> Indices:
        """The wires of some columns and of the carry into them."""
        return np.asarray(self._wires[stop] - self._wires[start] + self._carry_wires[start])

    def _anchor_costs(self, layer: int, heaviest: int) -> Costs:
        """[column]: the gates of the estimate of its carry."""
        costs = []
        for stop, (high, guard) in enumerate(zip(self.shape.estimates, self.shape.guards, strict=True)):
            steps = peeling.cheapest_steps(high, layer - 2, min(heaviest, max(self._heaviest(stop - guard), 1)))
            costs.append(math.inf if steps is None else peeling.step_gates(high, steps))
        guards, stops = np.array(self.shape.guards), np.arange(len(costs))
        fits = self._reads(guards, stops, 0) & (self._wires - self._wires[guards] + costs <= self.budget.fan_in)
        return np.where(fits | (np.array(self.shape.estimates) == 0), costs, np.inf)

    def _summary_costs(self, starts: Indices, stops: Indices) -> Costs:
        """A block's generate and propagate gates. The first block needs no second, and lone bits generate nothing."""
        fan_in = self._wires[stops] - self._wires[starts]
        if not self.shape.is_binary:
            fan_in = fan_in + self._carry_wires[starts] + self._carry_wires[stops]
        generates = (not self.shape.is_binary) | (self._doubles[stops] > self._doubles[starts])
        fits = self._reads(starts, stops, 0) & (fan_in <= self.budget.fan_in)
        return np.where(fits, generates.astype(int) + (starts > 0), np.inf)

    @cached_property
    def _doubles(self) -> Indices:
        return np.cumsum([0, *(height > 1 for height in self.shape.heights)])

    def _guarded_costs(self, first: bool, length: int) -> Costs:
        """[anchor]: one thermometer for the estimate, and one for each value of the anchor's last bit."""
        starts = self._places(first)[0][: self.shape.width - length]
        stops, guards = starts + length, np.array(self.shape.guards)[starts]
        gates = [
            self.shape.estimates[stop] + sum(guarded_highs(self.shape, start, stop))
            for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)
        ]
        fits = self._reads(guards, stops, 0) & (self._wires[stops] - self._wires[guards] <= self.budget.fan_in)
        return np.where(fits, gates, np.inf)

    def _outputs(self, layers: int) -> Costs:
        """[width]: the gates that peel that many output bits."""
        widths = range(min(self._longest, MOST_SEGMENT_COLUMNS) + 1)
        return np.array([peeling.output_gates(n, layers) if n < self._weight_bits else math.inf for n in widths])

    def _segment_costs(self, first: bool, layer: int, heaviest: int, layers_left: int) -> Costs:
        """[stop, width]: the gates of a segment, with the best straddle."""
        peels, outputs = self._peels(first, layer, heaviest, bool(layers_left)), self._outputs(layers_left)
        costs = np.full((len(peels), len(outputs)), np.inf)
        for straddle in range(min(peels.shape[1], len(outputs))):
            totals = peels[:, straddle, None] + outputs[: len(outputs) - straddle]
            np.minimum(costs[:, straddle:], totals, out=costs[:, straddle:])
        return costs

    def _peel_costs(self, first: bool, layer: int, heaviest: int, may_decode: bool) -> Costs:
        """[stop, straddle]: the gates of a carry."""
        kinds, index = self._first_kinds if first else self._later_kinds
        peels = [self._peel(estimate, straddle, layer, heaviest) for straddle, *estimate in kinds]
        costs = [peel.gates if may_decode or not peeling.needs_decoding(peel) else math.inf for peel in peels]
        return np.array([*costs, math.inf])[index]

    @staticmethod
    def _peel(estimate: list[int], straddle: int, layer: int, heaviest: int) -> Peel:
        high, estimate_high, slop, inner = estimate
        return peeling.cheapest_peel(high, straddle, estimate_high, slop, layer - 1, min(heaviest, high), inner)

    @cached_property
    def _first_kinds(self) -> tuple[list[tuple[int, ...]], Indices]:
        return self._kinds(True)

    @cached_property
    def _later_kinds(self) -> tuple[list[tuple[int, ...]], Indices]:
        return self._kinds(False)

    def _kinds(self, first: bool) -> tuple[list[tuple[int, ...]], Indices]:
        """The distinct carries to peel, and which of them each [stop, straddle] is."""
        width = self.shape.width
        kinds: dict[tuple[int, ...], int] = {}
        index = np.full((width + 1, max(MOST_STRADDLE, self.useful_layers) + 1), -1)
        for stop in range(1, (self._longest if first else width) + 1):
            is_top = stop == width and not self.shape.carries[stop]
            for straddle in range(is_top, min(index.shape[1] - 1 if stop == width else MOST_STRADDLE, stop) + 1):
                kind = (straddle, *self._estimate(first, stop, straddle)[1:])
                index[stop, straddle] = kinds.setdefault(kind, len(kinds))
        return list(kinds), index

    def _estimate(self, first: bool, stop: int, straddle: int) -> tuple[int, int, int, int, int]:
        """The guard, and then the high, the estimate, the slop and the inner limit of `cheapest_peel`."""
        shape = self.shape
        guard = 0 if first else shape.guards[stop - straddle]
        high, estimate = shape.high(0, stop, stop - straddle), shape.high(guard, stop, stop)
        light = max(self._ends[stop] - guard, 1) + shape.repeats <= self._weight_bits
        if not light or self._wires[stop] - self._wires[guard] + (0 if first else estimate) > self.budget.fan_in:
            estimate = 0
        return guard, high, estimate, min(shape.carries[guard], 1), min(self._heaviest(stop - guard), estimate)


def guarded_highs(shape: Shape, anchor: int, stop: int) -> list[int]:
    """The greatest carry out of a block that reads its anchor's guard columns, without and with the last bit."""
    guard = shape.guards[anchor]
    high = shape.high(guard, stop, anchor)
    return [(high + bit) >> (stop - anchor) for bit in range(2 if anchor else 1)]
