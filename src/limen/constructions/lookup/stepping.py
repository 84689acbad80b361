"""Which staircases to offer for a line, and floors on their figures that are quick to find."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.lookup.dictionary import Dictionary
from limen.constructions.lookup.line import (
    Axis,
    Edges,
    Values,
    complement,
    edges_of,
    inputs_of,
    looks_random,
    values_of,
)
from limen.constructions.lookup.sawtooth import Sawtooth, SteepSawtooth
from limen.constructions.lookup.staircase import Staircase
from limen.constructions.lookup.tracers import Square, Tracer
from limen.constructions.lookup.tuning import HASTY, MODERATE, THOROUGH, Effort, tuned
from limen.constructions.plan import AMPLE, Budget, Plan

_WIDEST_PAGE = 16  # in bits: its weights stay within the usual limit of 2^16
_NARROWEST_PAGE = 6  # below this, a page needs about a step for each of its values
_BITS_PER_RUN = 30  # where a count has more, it is quicker to search than to build


def line_plans(axis: Axis, edges: Edges, budget: Budget) -> Iterator[Plan]:
    """For a function of a sum with small weights. Fewer steps make shorter blocks, and so lighter selectors."""
    runs, is_random = len(edges) // 2, looks_random(values_of(edges, axis.size))
    line = _Line(axis, [edges], budget, is_random)
    few_steps = [steps for steps in _coarse_ladder() if steps**2 <= 2 * runs]
    for steps in (0, *few_steps):
        yield from line.plans(Sawtooth, steps, MODERATE)
        yield from line.plans(Square, 2 * steps)
    if runs > 2:
        yield from line.plans(SteepSawtooth, effort=THOROUGH)
    if is_random:
        yield from line.plans(Dictionary, effort=MODERATE)


def binary_plans(values: Values, budget: Budget, hasty: bool) -> Iterator[Plan]:
    """For a table, read as a function of the number that its inputs spell. Smaller pages have lighter weights."""
    outputs, inputs, is_random = len(values), inputs_of(values), looks_random(values)

    @cache
    def line(width: int, lane_bits: int = 0) -> _Line:
        axis = Axis(tuple(1 << i for i in range(width)), lane_bits, inputs - width - lane_bits)
        lanes = values.reshape(outputs, -1, 1 << lane_bits, 1 << width).swapaxes(1, 2)
        return _Line(axis, [edges_of(lane) for lane in lanes.reshape(-1, axis.size)], budget, is_random)

    most, some = (HASTY, HASTY) if hasty else (THOROUGH if outputs == 1 else MODERATE, MODERATE)
    widest, middle = min(inputs, _WIDEST_PAGE), inputs // 2 + 1
    for width in sorted({inputs, widest, *range(min(_NARROWEST_PAGE, middle), middle + 1)}):
        if 2 ** (width - 1) > budget.weight:
            break
        if width >= middle or not is_random:
            yield from line(width).plans(Square, effort=some)
        if width >= middle:
            yield from line(width).plans(Sawtooth, 0)
            yield from line(width).plans(SteepSawtooth, effort=most if width == inputs else some)
        if is_random and width in (widest, middle):
            yield from line(width).plans(Dictionary, effort=some)
        if is_random and width < middle:
            # A lane takes about 2^width / 3 steps, and all lanes together should take as many gates as the pages.
            lane_bits = max(round((inputs - 2 * width + math.log2(3 / outputs)) / 2), 0)
            yield from line(width, lane_bits).plans(SteepSawtooth, effort=some)


class _Line:
    """A track is one lane of one output. Lanes share a gate, so only a whole output can be inverted."""

    def __init__(self, axis: Axis, tracks: Sequence[Edges], budget: Budget, is_random: bool) -> None:
        self._axis, self._budget, self._is_random = axis, budget, is_random
        self._inverted = [not axis.lane_bits and _is_better_inverted(edges, axis.size) for edges in tracks]
        self._tracks = tuple(complement(e) if flip else e for e, flip in zip(tracks, self._inverted, strict=True))
        ends = [np.array(edges[1::2], np.int64) for edges in self._tracks]
        pages = (end[end % axis.page > 0] // axis.page for end in ends)
        self._ends = np.array([np.bincount(page, minlength=1 << axis.page_bits) for page in pages])
        self._runs, self._busiest = int(self._ends.sum()), int(self._ends.sum(axis=1).max())

    def plans(self, kind: type[Tracer], most_steps: int = AMPLE, effort: Effort = HASTY) -> Iterator[Plan]:
        axis, weight = self._axis, self._budget.weight
        depth = (3 if most_steps else 2) + (kind is Dictionary)
        heaviest = max(axis.weights) * max(kind.slope, 1)
        if depth > self._budget.depth or heaviest > weight or self._busiest < (2 if most_steps else 1):
            return
        _, steps = self._balance(kind.usual_steps(self._runs) * self._ends, most_steps)
        most_steps = min(most_steps, 2 * steps + 4)
        if kind.slope:  # some drops will match no gap, and the unluckiest lane ends the block
            steps += int(math.sqrt(steps) * (0.7 + 0.8 * axis.lane_bits))
        steps = min(max(steps, 1), most_steps)
        is_quick = self._runs * _BITS_PER_RUN <= len(axis.weights)

        def search() -> Staircase:
            return tuned(kind, axis, self._tracks, steps, most_steps, HASTY if is_quick else effort)

        def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
            outputs = search().build(builder, bits, weight)
            return [1 - bit if flip else bit for bit, flip in zip(outputs, self._inverted, strict=False)]

        if is_quick:
            gates = search().gates(weight)
        else:
            fewest, _ = self._balance(kind.fewest_steps * self._ends + bool(kind.slope), most_steps)
            fewest -= self._free_pages(most_steps)
            gates = max(fewest, self._climb(kind, most_steps) // weight)
        if kind is not Dictionary and self._busiest <= 2 * most_steps:
            depth = 2  # one block may hold it all, and then there are no selectors
        fan_in = max(len(axis.weights), math.isqrt(kind.fewest_steps * self._busiest))
        yield Plan(f"{kind.name} staircase", make, gates, depth, heaviest, fan_in)

    def _balance(self, work: NDArray[Any], most_steps: int) -> tuple[int, int]:
        """The fewest gates if no step were wasted, and the steps that the busiest track would then have.

        `work[track, page]` counts the steps that are needed, where each block's fresh level serves as one.
        """
        room = np.arange(min(most_steps, 2 * math.isqrt(int(work.sum())) + 2) + 1) + 1
        blocks = np.array([np.ceil(pages[:, None] / room).clip(1).sum(axis=0) for pages in work])  # [track, steps]
        choices = np.unique(blocks[blocks >= blocks[:, -1].max()])
        steps = np.array([np.searchsorted(-track, -choices) for track in blocks])  # [track, choice]
        gates = choices + steps.sum(axis=0) - 1
        tied = steps.max(axis=0)[gates == gates.min()]
        return int(gates.min()) + (len(work) >> self._axis.lane_bits), int(np.median(tied))

    def _free_pages(self, most_steps: int) -> int:
        """A page needs no selector if one input names it, or if it starts with the first page's level and places."""
        axis = self._axis
        if axis.page_bits <= 1:
            return axis.page_bits
        if self._is_random and most_steps:
            return 0
        starts = np.array([values_of(edges, axis.size)[:: axis.page] for edges in self._tracks])
        return int((starts[:, 1:] == starts[:, :1]).all(axis=0).sum())

    def _climb(self, kind: type[Tracer], most_steps: int) -> int:
        """A floor on the selectors' total weight: a level or a place must rise from the first block to the last."""
        beyond_a_block = 2 * most_steps + 2
        middle = self._tracks[0][beyond_a_block:-beyond_a_block]
        if self._axis.page_bits or not middle or kind is Dictionary:
            return 0
        return (middle[-1] - middle[0]) * max(kind.slope, bool(most_steps))


def _is_better_inverted(edges: Edges, size: int) -> bool:
    """Fewer runs that end need fewer gates, and a shorter way from the first start to the last needs less weight."""

    def cost(edges: Edges) -> tuple[int, int]:
        starts = (*edges, size)[::2]
        return len(starts), starts[-1] - starts[0]

    return cost(complement(edges)) < cost(edges)


def _coarse_ladder() -> list[int]:
    return sorted(factor << shift for factor in (1, 3) for shift in range(16))
