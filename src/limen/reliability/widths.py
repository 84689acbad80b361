"""How wide each cable is. A gate that needs fewer wires than a cable has reads only the first few."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.reliability.candidates import Goal, least_width
from limen.reliability.shapes import Shape, Survey
from limen.reliability.tails import half_or_more

Integers = NDArray[np.int64]
_STEPS = 12  # of the search for each gate's share of the risk


class Widths(NamedTuple):
    """For each gate in the survey's order, the wires that it reads of each cable, and the wires of its own."""

    reads: Integers
    cables: Integers
    vote: int  # the wires that an output's vote reads; with 0, the output is the first wire of its cable
    bound: float


class Sizing:
    """`risk` bounds the chance that a gate is the first to go wrong, when it reads so many wires of each cable."""

    def __init__(self, survey: Survey, risk: Callable[[Shape, int], float], choices: range, goal: Goal) -> None:
        self._survey, self._risk, self._choices, self._goal = survey, cache(risk), choices, goal

    def uniform(self, votes: bool, most: int) -> Widths | None:
        """One width for all: the goal's, or else the least that meets it."""

        def bound(width: int) -> float:
            return self._bound({(shape, width): count for shape, count in self._survey.shapes.items()}, width * votes)

        choices = range(1, max(min(most + 1, self._choices.stop), 2), self._choices.step)
        if not (width := self._goal.width or least_width(bound, choices, self._goal.max_failure)):
            return None
        widths = np.full(len(self._survey.shape_of), width)
        return Widths(widths, widths, width * votes, bound(width))

    def tailored(self, votes: bool, reading_is_free: bool) -> Widths | None:
        """Each gate reads the least that keeps its risk under one share, which is as large as the goal allows."""
        at_share = partial(self._at_share, votes=votes, reading_is_free=reading_is_free)
        most = self._goal.max_failure
        low, high = most / (len(self._survey.shape_of) + len(self._survey.output_gates) + 1), most
        best = at_share(low)
        for _ in range(_STEPS if best else 0):
            found = at_share(share := (low * high) ** 0.5)
            if found and found.bound <= most:
                best, low = found, share
            else:
                high = share
        return best

    def _at_share(self, share: float, votes: bool, reading_is_free: bool) -> Widths | None:
        survey, shapes = self._survey, list(self._survey.shapes)
        needs = [least_width(partial(self._risk, shape), self._choices, share) for shape in shapes]
        vote = least_width(partial(half_or_more, chance=self._goal.fault_rate), self._choices, share) if votes else 0
        if vote is None or not all(needs):
            return None
        readers, sources, kinds, outputs = survey.wiring
        reads, cables = np.array(needs, np.int64)[kinds], np.ones(len(kinds), np.int64)
        np.maximum.at(cables, sources, reads[readers])
        cables[outputs] = np.maximum(cables[outputs], vote)
        if reading_is_free:  # a gate whose cables are all wider than it needs is safer for reading more
            spare = np.full(len(kinds), self._choices.stop)
            np.minimum.at(spare, readers, cables[sources])
            pairs, index = np.unique(
                [kinds, np.where(spare < self._choices.stop, spare, reads)], return_inverse=True, axis=1
            )
            safest = [
                min(needs[kind] or 1, most, key=partial(self._risk, shapes[kind])) for kind, most in pairs.T.tolist()
            ]
            reads = np.array(safest, np.int64)[index.ravel()]
        counts = Counter(zip(kinds.tolist(), reads.tolist(), strict=True))
        bound = self._bound({(shapes[kind], width): count for (kind, width), count in counts.items()}, vote)
        return Widths(reads, cables, vote, bound)

    def _bound(self, counts: dict[tuple[Shape, int], int], vote: int) -> float:
        """A union over the gates and the outputs' votes."""
        gates = sum(count * self._risk(shape, width) for (shape, width), count in counts.items())
        votes = len(self._survey.output_gates) * half_or_more(vote, self._goal.fault_rate) if vote else 0.0
        return min(1.0, gates + votes)
