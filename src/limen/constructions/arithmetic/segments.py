"""What a segment of columns costs: the carry out of it, and its output bits."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from limen.constructions.arithmetic import peeling
from limen.constructions.arithmetic.peeling import Peel
from limen.constructions.arithmetic.reach import Costs, Indices, Reach

# Past these, which keep the tables small, a few more bits save almost nothing.
MOST_SEGMENT_COLUMNS = 256
_MOST_STRADDLE = 3  # but for the last segment


class Segment(NamedTuple):
    start: int
    stop: int
    guard: int  # the lowest column that the carry's estimate reads
    peel: Peel


class Timing(NamedTuple):
    first: bool  # it is in the block at column 0, where estimates can read every column and be exact
    layer: int  # at which its carry is exact
    layers_left: int


class _Carry(NamedTuple):
    """The arguments of `cheapest_peel` that depend on the place alone."""

    high: int
    straddle: int
    estimate: int
    slop: int
    inner: int

    def peel(self, layer: int, heaviest: int) -> Peel:
        return peeling.cheapest_peel(*self[:4], layer - 1, heaviest, self.inner)


class Segments:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        # Caches of this object alone, which go when it does.
        self.costs, self.outputs = cache(self._costs), cache(self._outputs)
        self._peels, self._kinds = cache(self._peel_costs), cache(self._carry_kinds)

    def cheapest(self, timing: Timing, heaviest: int, start: int, stop: int) -> Segment:
        peels = self._peels(timing.first, timing.layer, heaviest, timing.layers_left > 0)[stop, : stop - start + 1]
        straddle = int(np.argmin(peels + self.outputs(timing.layers_left)[stop - start :: -1][: len(peels)]))
        guard, carry = self._carry(timing.first, stop, straddle)
        return Segment(start, stop, guard, carry.peel(timing.layer, heaviest))

    def _costs(self, timing: Timing, heaviest: int) -> Costs:
        """[stop, width]: the gates of a segment, with the best straddle."""
        peels = self._peels(timing.first, timing.layer, heaviest, timing.layers_left > 0)
        outputs = self.outputs(timing.layers_left)
        costs = np.full((len(peels), len(outputs)), np.inf)
        for straddle in range(min(peels.shape[1], len(outputs))):
            totals = peels[:, straddle, None] + outputs[: len(outputs) - straddle]
            np.minimum(costs[:, straddle:], totals, out=costs[:, straddle:])
        return costs

    def _outputs(self, layers: int) -> Costs:
        """[width]: the gates that peel that many output bits."""
        widths = range(min(self._reach.longest, MOST_SEGMENT_COLUMNS) + 1)
        return np.array([peeling.output_gates(n, layers) if n < self._reach.weight_bits else math.inf for n in widths])

    def _peel_costs(self, first: bool, layer: int, heaviest: int, may_decode: bool) -> Costs:
        """[stop, straddle]: the gates of a carry."""
        carries, index = self._kinds(first)
        peels = (carry.peel(layer, heaviest) for carry in carries)
        costs = [peel.gates if may_decode or not peeling.needs_decoding(peel) else math.inf for peel in peels]
        return np.array([*costs, math.inf])[index]

    def _carry_kinds(self, first: bool) -> tuple[list[_Carry], Indices]:
        """The distinct carries to peel, and which of them each [stop, straddle] is."""
        shape, most = self._reach.shape, max(_MOST_STRADDLE, self._reach.useful_layers)
        kinds: dict[_Carry, int] = {}
        index = np.full((shape.width + 1, most + 1), -1)
        alike: dict[tuple[object, ...], int] = {}
        for stop in range(1, (self._reach.longest if first else shape.width) + 1):
            is_last = stop == shape.width
            if not (first or is_last) and (twin := alike.setdefault(self._surroundings(stop), stop)) < stop:
                index[stop] = index[twin]
                continue
            least = is_last and not shape.carries[stop]  # with no carry to find, that layer takes an output bit
            for straddle in range(least, min(most if is_last else _MOST_STRADDLE, stop) + 1):
                index[stop, straddle] = kinds.setdefault(self._carry(first, stop, straddle)[1], len(kinds))
        return list(kinds), index

    def _surroundings(self, stop: int) -> tuple[object, ...]:
        """All that the carries into an inner column depend on. In a long sum, most columns are alike."""
        shape = self._reach.shape
        guards = shape.guards[max(stop - _MOST_STRADDLE, 0) : stop + 1]
        return shape.carries[guards[0]], shape.heights[guards[0] : stop], *[stop - guard for guard in guards]

    def _carry(self, first: bool, stop: int, straddle: int) -> tuple[int, _Carry]:
        """With its guard."""
        reach, shape = self._reach, self._reach.shape
        guard = 0 if first else shape.guards[stop - straddle]
        high, estimate = shape.high(0, stop, stop - straddle), shape.high(guard, stop, stop)
        if estimate and not reach.reads(guard, stop, 0 if first else estimate):
            estimate = 0
        inner = min(reach.heaviest(stop - guard), estimate)
        return guard, _Carry(high, straddle, estimate, min(shape.carries[guard], 1), inner)
