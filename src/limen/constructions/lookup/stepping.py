"""Which staircases to offer for a line, and floors on their figures that are quick to find."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.lookup.dictionary import Dictionary
from limen.constructions.lookup.line import Axis, Edges, Values, complement, edges_of
from limen.constructions.lookup.sawtooth import Sawtooth, SteepSawtooth
from limen.constructions.lookup.staircase import Staircase
from limen.constructions.lookup.tracers import Square, Tracer
from limen.constructions.lookup.tuning import tuned
from limen.constructions.plan import AMPLE, Budget, Plan

_WIDEST_PAGE = 16  # in bits: its weights stay within the usual limit of 2^16
_NARROWEST_LANE = 5  # in bits: on fewer, a lane needs about a step for each value
_FULL_EFFORT, _LIGHT_EFFORT = 40_000, 6_000
_BITS_PER_RUN = 30  # where a count has more, it is quicker to search than to build


def line_plans(axis: Axis, edges: Edges, budget: Budget) -> Iterator[Plan]:
    """For a function of a sum with small weights. Fewer steps make shorter blocks, and so lighter selectors."""
    line, runs = _Line(axis, [edges], budget), len(edges) // 2
    few_steps = [steps for steps in _coarse_ladder() if steps**2 <= 2 * runs]
    for steps in (0, *few_steps):
        yield from line.plans(Sawtooth, steps, _LIGHT_EFFORT)
        yield from line.plans(Square, 2 * steps)
    if runs > 2:
        yield from line.plans(SteepSawtooth, effort=_FULL_EFFORT)
    if _is_noisy(runs, axis.size):
        yield from line.plans(Dictionary)


def binary_plans(values: Values, budget: Budget) -> Iterator[Plan]:
    """For a table, read as a function of the number that its inputs spell. Smaller pages have lighter weights."""
    outputs, inputs = len(values), values.shape[1].bit_length() - 1

    @cache
    def line(width: int, lane_bits: int = 0) -> _Line:
        axis = Axis(tuple(1 << i for i in range(width)), lane_bits, inputs - width - lane_bits)
        lanes = values.reshape(outputs, -1, 1 << lane_bits, 1 << width).swapaxes(1, 2)
        return _Line(axis, [edges_of(lane) for lane in lanes.reshape(-1, axis.size)], budget)

    widest, middle = min(inputs, _WIDEST_PAGE), min(inputs // 2 + 1, inputs)
    for width in sorted({inputs, widest, middle}):
        if 2 ** (width - 1) <= budget.weight:
            yield from line(width).plans(Sawtooth, 0)
            yield from line(width).plans(Square)
            yield from line(width).plans(SteepSawtooth, effort=_FULL_EFFORT if width == inputs else _LIGHT_EFFORT)
            if width in (widest, middle) and _is_noisy(line(width).runs // outputs, 2**inputs):
                yield from line(width).plans(Dictionary)
    for width in range(_NARROWEST_LANE, middle):
        if 2**width <= budget.weight:
            # A lane takes about 2^width / 3 steps, and all lanes together should take as many gates as the pages.
            lane_bits = max(round((inputs - 2 * width + math.log2(3 / outputs)) / 2), 0)
            yield from line(width, lane_bits).plans(SteepSawtooth, effort=_LIGHT_EFFORT)


class _Line:
    """A track is one lane of one output. Without lanes, each is inverted if that leaves fewer runs to end."""

    def __init__(self, axis: Axis, tracks: Sequence[Edges], budget: Budget) -> None:
        self._axis, self._budget = axis, budget
        self._inverted = [not axis.lane_bits and edges[:1] == (0,) and len(edges) % 2 == 0 for edges in tracks]
        self._tracks = tuple(complement(e) if flip else e for e, flip in zip(tracks, self._inverted, strict=True))
        ends = [np.array(edges[1::2], np.int64) for edges in self._tracks]
        pages = (end[end % axis.page > 0] // axis.page for end in ends)
        self._ends = np.array([np.bincount(page, minlength=1 << axis.page_bits) for page in pages])
        self.runs, self._busiest = int(self._ends.sum()), int(self._ends.sum(axis=1).max())

    def plans(self, kind: type[Tracer], most_steps: int = AMPLE, effort: int = 0) -> Iterator[Plan]:
        axis, weight = self._axis, self._budget.weight
        depth = (3 if most_steps else 2) + (kind is Dictionary)
        heaviest = max(axis.weights) * max(kind.slope, 1)
        if depth > self._budget.depth or heaviest > weight or (most_steps and self._busiest < 2):
            return
        _, steps = self._balance(kind.usual_steps(self.runs), most_steps)
        most_steps = min(most_steps, 2 * steps + 4)

        def search() -> Staircase:
            return tuned(kind, axis, self._tracks, max(steps, min(most_steps, 1)), most_steps, effort)

        def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
            outputs = search().build(builder, bits, weight)
            return [1 - bit if flip else bit for bit, flip in zip(outputs, self._inverted, strict=False)]

        if self.runs * _BITS_PER_RUN <= len(axis.weights):
            gates = search().gates(weight)
        else:
            gates = max(self._balance(kind.fewest_steps, most_steps)[0], self._climb(kind, most_steps) // weight)
        if kind is not Dictionary and self._busiest <= 2 * most_steps:
            depth = 2  # one block may hold it all, and then there are no selectors
        fan_in = max(len(axis.weights), math.isqrt(kind.fewest_steps * self._busiest))
        yield Plan(kind.__name__.lower(), make, gates, depth, heaviest, fan_in)

    def _balance(self, steps_per_run: float, most_steps: int) -> tuple[int, int]:
        """The fewest gates if no step were wasted, and the steps that the busiest track would then have."""
        work = steps_per_run * self._ends
        room = np.arange(min(most_steps, 2 * math.isqrt(int(work.sum())) + 2) + 1) + 1
        blocks = np.array([np.ceil(pages[:, None] / room).clip(1).sum(axis=0) for pages in work])  # [track, steps]
        choices = np.unique(blocks[blocks >= blocks[:, -1].max()])
        steps = np.array([np.searchsorted(-track, -choices) for track in blocks])  # [track, choice]
        gates = choices + steps.sum(axis=0) - 1 - (self._axis.page_bits == 1)
        return int(gates.min()) + (len(work) >> self._axis.lane_bits), int(steps[:, gates.argmin()].max())

    def _climb(self, kind: type[Tracer], most_steps: int) -> int:
        """A floor on the selectors' total weight: a level or a place must rise from the first block to the last."""
        beyond_a_block = 2 * most_steps + 2
        middle = self._tracks[0][beyond_a_block:-beyond_a_block]
        if self._axis.page_bits or not middle or kind is Dictionary:
            return 0
        return (middle[-1] - middle[0]) * max(kind.slope, bool(most_steps))


def _is_noisy(runs: int, size: int) -> bool:
    """Whether runs are short enough, and many enough, for a dictionary to pay for its reading."""
    return size >= 2**11 and 8 * runs >= size


def _coarse_ladder() -> list[int]:
    return sorted(factor << shift for factor in (1, 3) for shift in range(16))
