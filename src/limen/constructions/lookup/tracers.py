"""Ways to follow a function along a line, for as far as a fixed stock of steps will last.

The *height* at position x is `slope * x - level`, less the drop of every step placed at or before x.
The function's value is read off the height.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from limen.constructions.lookup.line import Axis, Edges


class Trace(NamedTuple):
    """A level and steps, as (drop, place), that give the function up to but not including `reach`."""

    reach: int
    level: int
    steps: list[tuple[int, int]]


class Tracer(ABC):
    """A tracer that searches weighs at most `beam` choices at a time."""

    name: str
    slope: int
    fewest_steps: int  # for each run, if a block's fresh level counts as a step
    is_choosy = False  # whether one stock can serve much better than another of its size
    reading: Edges = (0,)  # the heights at which the value changes

    def __init__(self, axis: Axis, edges: Edges, beam: int) -> None:
        self.axis, self.beam = axis, beam
        self.edges = (-1, -1, *edges, *[axis.size] * 3)  # empty runs at both ends spare every test of an index

    @classmethod
    def usual_steps(cls, runs: int) -> float:
        """For each run, on a random line of so many: where the search for a stock starts."""
        return cls.fewest_steps

    @abstractmethod
    def stock(self, steps: int) -> list[int]:
        """So many drops that suit this function."""

    @abstractmethod
    def trace(self, stock: Sequence[int], start: int, stop: int) -> Trace: ...


class Square(Tracer):
    """A step at each edge moves the height between 0 and -1. It suits runs of any lengths."""

    name = "square"
    slope = 0
    fewest_steps = 2

    def stock(self, steps: int) -> list[int]:
        return [(-1) ** i for i in range(steps)]

    def trace(self, stock: Sequence[int], start: int, stop: int) -> Trace:
        edge = first = bisect_right(self.edges, start)
        left, steps = Counter(stock), []
        while self.edges[edge] < stop and left[drop := 1 if edge % 2 else -1]:
            left[drop] -= 1
            steps.append((drop, self.edges[edge]))
            edge += 1
        return Trace(min(self.edges[edge], stop), 1 - first % 2, steps)
