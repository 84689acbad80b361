"""Floors for the bits of large sums."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from limen.constructions.paper.floors.and_or import lemma_4
from limen.constructions.paper.floors.figures import Figures, side_by_side
from limen.constructions.paper.sums import blocks, digit_steps


def corollary_2(heights: Sequence[int], width: int, layers: int) -> tuple[Figures, list[int]]:
    """The figures, and the depth of each bit, which is -1 for a bit that is always 0."""
    # Bits that reach the same remainder of the same sum share its gates: those of the finest step include the rest.
    gates_on: dict[tuple[int, ...], int] = {}
    depths = []
    wires = most = top_weight = weight = fan_in = 0
    for place in range(width):
        if place < len(heights) and heights[place]:
            wires, most, top_weight = wires + heights[place], most + (heights[place] << place), 1 << place
        if most >> place == 0 or wires == 1:
            depths.append(0 if most >> place else -1)
            continue
        steps = digit_steps(most, place, layers, len(heights))
        counts = [bound // step for bound, step in zip([most, *(step - 1 for step in steps)], steps, strict=False)]
        for layer, count in enumerate(counts):
            remainder = (most, *steps[:layer])
            gates_on[remainder] = max(gates_on.get(remainder, 0), count)
        depths.append(len(steps))
        weight, fan_in = max(weight, top_weight, *steps[:-1]), max(fan_in, wires + sum(counts[:-1]))
    return Figures(sum(gates_on.values()), max([0, *depths]), weight, fan_in), depths


def theorem_4(heights: Sequence[int], width: int, layers: int) -> Figures:
    of_block = cache(corollary_2)  # most blocks are alike
    depths, parts = np.full((2, width), -1), []
    for index, (block, result) in enumerate(blocks(heights, width)):
        figures, depths[index % 2, result] = of_block(tuple(heights[block]), result.stop - result.start, layers)
        parts.append(figures)
    return side_by_side(*parts, lemma_4((depths >= 0).sum(axis=0), depths.max(axis=0, initial=0)))
