"""The circuit for functions that have been traced block by block.

1. A *selector* for each block turns on when the position reaches it. Telescoping sums of the selectors then supply
   any numbers chosen for the current block, at no cost.
2. A *step* gate compares the position with its place in the current block. Its drop is the same in every block.
3. The output reads the height, which is a form in the position, the selectors and the steps.

So b blocks of m steps cost b + m gates, and hold b * m steps.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.lookup.line import Axis, Edges, read_off
from limen.constructions.lookup.tracers import Trace


class Block(NamedTuple):
    """It has a trace for each lane of each output, and lies within one page."""

    start: int
    stop: int
    traces: list[Trace]


class Staircase:
    """Where a weight on a selector or a step would pass `weight`, copies of that gate share it."""

    def __init__(self, axis: Axis, slope: int, reading: Edges, blocks: Sequence[Block]) -> None:
        self._axis, self._slope, self._reading = axis, slope, reading
        self._starts = [block.start for block in blocks]
        self._tracks = range(len(blocks[0].traces))
        self._outputs = len(self._tracks) >> axis.lane_bits
        page_starts = np.array(self._starts) // axis.page * axis.page
        levels = np.array([[trace.level for trace in block.traces[:: 1 << axis.lane_bits]] for block in blocks])
        places = _places(blocks)
        self._steps = [(track, drop) for track, drop, _ in places]
        numbers = np.vstack([levels.T - slope * page_starts, *(row - page_starts for row in places.values())])
        # A block's numbers rise from those of the block before, or from the very first if it opens a page.
        before = np.where(page_starts == self._starts, 0, np.arange(len(blocks)) - 1)
        self._firsts, self._rises = numbers[:, 0], (numbers - numbers[:, before])[:, 1:]

    def gates(self, weight: int) -> int:
        copies = self._selector_copies(weight)
        selectors = int(copies.sum()) - sum(map(self._is_wire, np.array(self._starts[1:])[copies > 0].tolist()))
        steps = sum(_copies(abs(drop), weight) for _, drop in self._steps)
        return selectors + steps + self._outputs * (len(self._reading) // 2 + 1)

    def build(self, builder: Builder, bits: Sequence[Bit], weight: int) -> list[Bit]:
        axis, position = self._axis, self._axis.position(builder, bits)
        numbers = self._numbers(builder, bits, position, weight)
        terms = [[self._slope * position - level] for level in numbers[: self._outputs]]
        for (track, drop), place in zip(self._steps, numbers[self._outputs :], strict=True):
            output, lane = divmod(track, 1 << axis.lane_bits)
            past = position - place - axis.page * axis.off_lane(builder, bits, lane)
            copies = _copies(abs(drop), weight)
            terms[output] += [-((drop + i) // copies) * builder.gate(past, 0) for i in range(copies)]
        return [read_off(builder, builder.sum(height), self._reading) for height in terms]

    def _numbers(self, builder: Builder, bits: Sequence[Bit], position: Form, weight: int) -> list[Form]:
        """The current block's levels and then its places, counted from the start of the page."""
        selectors, shares = [], []
        for start, rises, copies in zip(self._starts[1:], self._rises.T, self._selector_copies(weight), strict=True):
            page, offset = divmod(start, self._axis.page)
            off_page = self._axis.off_page(builder, bits, page)
            reached = position - offset - (self._axis.page - offset) * off_page if offset else -off_page
            for i in range(copies):
                is_wire = i == 0 and self._is_wire(start)
                selectors.append(1 - off_page if is_wire else builder.gate(reached, 0))
                shares.append((rises + i) // copies)
        rows = np.reshape(shares, (len(selectors), len(self._firsts))).T.tolist()
        return [
            first + builder.sum(share * selector for share, selector in zip(row, selectors, strict=True))
            for first, row in zip(self._firsts.tolist(), rows, strict=True)
        ]

    def _selector_copies(self, weight: int) -> NDArray[np.int64]:
        return np.array([_copies(rise, weight) for rise in np.abs(self._rises).max(axis=0).tolist()], np.int64)

    def _is_wire(self, start: int) -> bool:
        return self._axis.page_bits == 1 and start == self._axis.page


def _copies(magnitude: int, weight: int) -> int:
    return -(-magnitude // weight)


def _places(blocks: Sequence[Block]) -> dict[tuple[int, int, int], NDArray[np.int64]]:
    """For each step gate, named by its track, drop and turn, its place in each block: the end, if it is idle."""
    stops = np.array([block.stop for block in blocks])
    places: dict[tuple[int, int, int], NDArray[np.int64]] = {}
    for index, block in enumerate(blocks):
        for track, trace in enumerate(block.traces):
            turns = Counter[int]()
            for drop, place in trace.steps:
                if place < block.stop:
                    turns[drop] += 1
                    if (gate := (track, drop, turns[drop])) not in places:
                        places[gate] = stops.copy()
                    places[gate][index] = place
    return places
