"""A tracer that copies the function, phrase by phrase, out of one short word that holds every pattern.

The height is a place in that word, and moves on with the position. Each step jumps to a new phrase. With m drops
to choose from, the best phrase is about log2(m) values long, against 4 for a run. Reading the word takes a layer.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from limen.constructions.lookup.line import Axis, Edges, edges_of, values_of
from limen.constructions.lookup.tracers import Trace, Tracer

_SPREAD = 0.6  # the longest jump, as a share of the word


class Dictionary(Tracer):
    """Sets of heights are the bits of an integer, so that all drops are tried at once."""

    name = "dictionary"
    slope = 1
    fewest_steps = 0

    def __init__(self, axis: Axis, edges: Edges, beam: int) -> None:
        super().__init__(axis, edges, beam)
        self._order = max((axis.size.bit_length() + 1) // 3, 2)
        self._length = length = (1 << self._order) - 1
        word = [0] * length + _shift_register(self._order) + [1] * length  # constant ends cost no gates
        self.reading = edges_of(np.array(word, bool))
        self._all = (1 << len(word)) - 1
        ones = sum(bit << height for height, bit in enumerate(word))
        heights_of = (self._all ^ ones, ones)
        self._agreeing = [heights_of[value] for value in values_of(edges, axis.size).tolist()]

    @classmethod
    def usual_steps(cls, runs: int) -> float:
        return 8.8 / (math.log2(runs) - 4)

    def stock(self, steps: int) -> list[int]:
        """Jumps of all sizes, which on average undo the climb of one phrase."""
        jumps = np.linspace(-_SPREAD, _SPREAD, steps) * self._length + self._order
        return [round(jump) or 1 for jump in jumps.tolist()]

    def trace(self, stock: Sequence[int], start: int, stop: int) -> Trace:
        left, steps, top = Counter(stock), [], max([0, *stock])
        in_stock = sum(1 << top - drop for drop in left)

        def phrases_from(position: int, height: int) -> list[int]:
            return self._survivors(in_stock << height >> top, position, stop)

        def promise(phrase: tuple[int, int]) -> float:
            """A phrase is as good as the one after it gets far, and more jumps land in the word from its middle."""
            length, height = phrase
            off_centre = abs(height / self._length - 1.5)
            return length + len(phrases_from(position + length, height)) - 2 * off_centre

        length, height = next(_longest_first(self._survivors(self._all, start, stop)))
        position, level = start + length, start + length - height
        while survivors := phrases_from(position, height):
            length, end = max(islice(_longest_first(survivors), self.beam + 2), key=promise)
            drop = height + length - end
            steps.append((drop, position))
            left[drop] -= 1
            in_stock ^= (not left[drop]) << top - drop
            position, height = position + length, end
        return Trace(position, level, steps)

    def _survivors(self, heights: int, start: int, stop: int) -> list[int]:
        """For phrases of 1, 2, ... values, the heights that those which begin at `heights` lead to."""
        survivors, agreeing = [], self._agreeing
        for position in range(start, stop):
            if not (heights := (heights & agreeing[position]) << 1):
                break
            survivors.append(heights)
        return survivors


def _longest_first(survivors: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each phrase that goes no further, as its length and the height that it leads to."""
    longer = 0
    for length in range(len(survivors), 0, -1):
        ends, longer = survivors[length - 1] & ~(longer >> 1), survivors[length - 1]
        while ends:
            yield length, (height := ends.bit_length() - 1)
            ends ^= 1 << height


def _shift_register(order: int) -> list[int]:
    """A cycle that holds every pattern of `order` bits but all zeros: the output of a register of full period."""
    for taps in count(2**order - 1, -1):
        state, word = 1, list[int]()
        while not word or state != 1:
            word.append(state & 1)
            state = state >> 1 ^ taps * (state & 1)
        if len(word) == 2**order - 1:
            break
    return word
