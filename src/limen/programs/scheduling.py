"""Shares a limit on depth among the holes of a skeleton, giving each layer to where it saves the most gates."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from limen.circuit.circuit import Kind
from limen.circuit.limits import Limits
from limen.constructions.planner import Design
from limen.programs import jobs
from limen.programs.skeleton import Hole, Row, Skeleton

Choice = dict[int, Design]  # for each hole, by its node


class Schedule:
    """A hole counts as one step, which starts when its last operand is ready."""

    def __init__(self, skeleton: Skeleton, outputs: Iterable[int]) -> None:
        self.holes = {node: row for node, row in enumerate(skeleton.rows) if isinstance(row, Hole)}
        self._rows, self._outputs = skeleton.rows, [literal >> 1 for literal in outputs]

    def chosen_by(self, choose: Callable[[Hole], Design]) -> Choice:
        return {node: choose(hole) for node, hole in self.holes.items()}

    def shallowest(self) -> Choice:
        return self.chosen_by(lambda hole: jobs.shallowest(hole.job, hole.limits))

    def depth(self, choice: Choice) -> int:
        return int(max(self._tails(choice)))

    def relaxed(self, shallowest: Choice, depth: int) -> Choice:
        """Each round deepens the holes that save at least half as much for a layer as the best one does."""
        choice, options = dict(shallowest), cache(lambda job, limits: list(_options(job, limits, depth)))
        least_saving = math.inf if choice else 0
        while least_saving:
            tails, ready, best = self._tails(choice), [0] * len(self._rows), 0.0
            for node, sources, layers in self._steps(choice):
                start = max((ready[source] for source in sources), default=0)
                if node in choice:
                    hole, room = self.holes[node], depth - start - tails[node]
                    saving, design = _best_move(choice[node], options(hole.job, hole.limits), room)
                    if saving >= least_saving:
                        choice[node], layers = design, max(design.metrics.depth, 1)
                    best = max(best, saving)
                ready[node] = start + layers
            least_saving = best / 2
        return choice

    def _steps(self, choice: Choice) -> Iterator[tuple[int, Iterable[int], int]]:
        """Each node, what it waits for, and the layers that it takes."""
        for node, row in enumerate(self._rows):
            if isinstance(row, Row):
                yield node, row.terms, row.kind == Kind.THRESHOLD
            elif row:
                yield node, [literal >> 1 for literal in row.operands], max(choice[node].metrics.depth, 1)
            else:
                yield node, [node - 1], 0

    def _tails(self, choice: Choice) -> list[float]:
        """For each node, the most layers after it on the way to an output."""
        tails = [-math.inf] * len(self._rows)
        for node in self._outputs:
            tails[node] = 0
        for node, sources, layers in reversed(list(self._steps(choice))):
            tail = tails[node] + layers
            for source in sources:
                if tails[source] < tail:
                    tails[source] = tail
        return tails


def _options(job: jobs.Job, limits: Limits, most: int) -> Iterator[Design]:
    """Every depth just past the least, where layers save the most, and then ever fewer."""
    if deepest := jobs.smallest(job, replace(limits, max_depth=most)):
        yield deepest
        least = jobs.shallowest(job, limits).metrics.depth
        depth = least + 1
        while depth < deepest.metrics.depth:
            if design := jobs.smallest(job, replace(limits, max_depth=depth)):
                yield design
            depth += max((depth - least) // 3, 1)


def _best_move(now: Design, options: list[Design], room: float) -> tuple[float, Design]:
    """The most gates that a design within `room` layers saves for each layer that it adds, and that design."""
    moves = [
        ((now.metrics.gates - own.metrics.gates) / max(own.metrics.depth - now.metrics.depth, 1), own)
        for own in options
        if own.metrics.depth <= room and own.metrics.gates < now.metrics.gates
    ]
    return max(moves, key=lambda move: move[0], default=(0.0, now))
