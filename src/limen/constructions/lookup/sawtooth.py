"""A tracer that spends one step on a run, after Minnick.

The height climbs through 0 where a run starts, so only the run's end needs a step. That step must drop by the gap
from this run's start to the next one's. The stock therefore imitates those gaps, and a beam search shares it out.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from limen.constructions.lookup.line import Axis, Edges
from limen.constructions.lookup.tracers import Trace, Tracer


class Sawtooth(Tracer):
    name = "sawtooth"
    slope = 1
    fewest_steps = 1
    is_choosy = True

    def __init__(self, axis: Axis, edges: Edges, beam: int) -> None:
        super().__init__(axis, edges, beam)
        self._gaps: list[int] = np.diff(self.edges[::2]).tolist()
        gaps = np.diff(np.union1d(self.edges[2::2], range(0, axis.size, axis.page)))
        slack = np.random.default_rng(0).integers(self.slope, size=len(gaps) + 1)
        self._drops = np.sort(self.slope * gaps + np.diff(slack))

    def stock(self, steps: int) -> list[int]:
        return [int(self._drops[(2 * i + 1) * len(self._drops) // (2 * steps + 1)]) for i in range(steps)]

    def trace(self, stock: Sequence[int], start: int, stop: int) -> Trace:
        edges, first = self.edges, bisect_right(self.edges, start)
        # Lanes share an output gate, so none has a level of its own: each starts as if inside a run.
        first_end, slacks = ((first - 1) | 1, 1) if self.axis.lane_bits else (first | 1, self.slope)
        level = self.slope * min(max(edges[first_end - 1], start), stop)
        shelf = _Shelf(stock, self.slope, self._gaps[first_end // 2 : first_end // 2 + len(stock)])
        ways = [_Way(0, shelf.full, level - slack, None) for slack in range(slacks)]
        for end in count(first_end, 2):
            place, next_start = max(edges[end], start), min(edges[end + 1], stop)
            if next_start == stop or not (longer := shelf.extend(ways, place, next_start)):
                break
            ways = longer[: self.beam]
        return shelf.finish(ways[0], min(place, stop), next_start)


class SteepSawtooth(Sawtooth):
    """At twice the slope a run may start at height 0 or 1, so each gap has a choice of two drops."""

    slope = 2


class _Way(NamedTuple):
    """One way to have spent drops so far, which leaves the height at `slope * x - zero`."""

    merit: float
    left: int
    zero: int
    last: "tuple[_Way, tuple[int, int]] | None"  # the way before, and the step that followed it


class _Shelf:
    """A stock, and the gaps that it is expected to serve. How many of a drop are left is a field of one integer."""

    def __init__(self, stock: Sequence[int], slope: int, gaps: list[int]) -> None:
        width = len(stock).bit_length()
        self._slope, self._mask = slope, (1 << width) - 1
        self._shifts = {drop: width * i for i, drop in enumerate(sorted(set(stock)))}
        self._gaps, self._demand = iter(gaps), Counter(gaps)
        self.full = sum(1 << self._shifts[drop] for drop in stock)

    def extend(self, ways: Sequence[_Way], place: int, next_start: int) -> list[_Way]:
        """The ways, best first, to start the next run in the right place: by one drop, or failing that by two."""
        self._demand[next(self._gaps, 0)] -= 1
        zeros = range(self._slope * (next_start - 1) + 1, self._slope * next_start + 1)
        longer = {}
        for way in ways:
            options = [*self._spend(way, zeros, place)]
            if not options:
                halfway = [way.zero + drop for drop in self._shifts if way.zero + 2 * drop < zeros.stop]
                options = [both for one in self._spend(way, halfway, place) for both in self._spend(one, zeros, place)]
            for option in options:
                longer[option.left, option.zero] = option
        return sorted(longer.values(), reverse=True)

    def finish(self, way: _Way, place: int, next_start: int) -> Trace:
        """No further run can start in the right place, but spare drops may hold the height down until then."""
        zero, steps = way.zero, []
        spare = [drop for drop, shift in self._shifts.items() for _ in range(way.left >> shift & self._mask)]
        while spare and place < next_start and zero <= self._slope * (next_start - 1):
            zero += spare[-1]
            steps.append((spare.pop(), place))
        while way.last:
            way, step = way.last
            steps.append(step)
        return Trace(min(max(-(-zero // self._slope), place), next_start), way.zero, steps[::-1])

    def _spend(self, way: _Way, zeros: Sequence[int], place: int) -> Iterator[_Way]:
        """Each way to reach one of the zeros by one drop. It has merit if supply is high against the coming demand."""
        for zero in zeros:
            if (shift := self._shifts.get(drop := zero - way.zero)) is None:
                continue
            if supply := way.left >> shift & self._mask:
                demand = self._demand.get(drop // self._slope, 0) + self._demand.get(-(-drop // self._slope), 0)
                merit = way.merit + math.log(supply / (demand + 4))
                yield _Way(merit, way.left - (1 << shift), zero, (way, (drop, place)))
