"""Maps and polishes nets, and keeps the best, for as long as the effort lasts.

Effort is counted in work and not in time, so that the same input gives the same output on any machine.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from limen.constructions.plan import Budget
from limen.proof.exhaustion import Progress
from limen.synthesis.mapping.mapper import Mapper
from limen.synthesis.net import Net
from limen.synthesis.polishing.sweep import Reach, swept

NEAR, WIDE, FAR = Reach(10, 40), Reach(12, 50), Reach(14, 64)
_MAP_WORK = 2  # for each node; a unit is about 40 microseconds
_SWEEP_WORK = {NEAR: 13, WIDE: 32, FAR: 80}  # for each gate
_FIRST_WORK, _USUAL_WORK = 100_000, 800_000
_STEEP_WORK, _LEAST_WORK = 100, 16  # for each gate of the source, below the usual work and above it
_LEAST_GAIN = 0.01  # of a sweep, for another to follow at once


class Rank(NamedTuple):
    excess_depth: int
    gates: int
    wires: int


class Search:
    def __init__(self, budget: Budget, gates: int, effort: float, progress: Progress | None) -> None:
        """The work allowed grows with the source's `gates`: steeply at first, and then in step with a few passes."""
        self.budget, self.effort, self.random = budget, effort, Random(0)
        work = max(min(_FIRST_WORK + _STEEP_WORK * gates, _USUAL_WORK), _LEAST_WORK * gates)
        self._work, self._spent, self._progress = int(effort * work), 0, progress

    def has_spent(self, share: float) -> bool:
        return self._spent >= share * self._work

    @property
    def is_exhausted(self) -> bool:
        """Meeting the depth is no matter of effort, so it may take far more than the work allowed."""
        return self._spent >= 2 * max(self._work, _USUAL_WORK)

    def can_afford(self, net: Net, reach: Reach, sweeps: int = 1) -> bool:
        return self._spent + sweeps * _SWEEP_WORK[reach] * net.size()[0] <= self._work

    def spend(self, work: int) -> None:
        self._spent += work
        if self._progress:
            self._progress(min(self._spent, self._work), self._work)

    def rank(self, net: Net) -> Rank:
        return Rank(max(net.depth() - self.budget.depth, 0), *net.size())

    def mapped(self, net: Net, fan_in: int | None = None) -> Net:
        self.spend(_MAP_WORK * len(net.gates))
        return Mapper(net, self.budget._replace(fan_in=fan_in or self.budget.fan_in)).mapped(self.budget.depth)

    def hurried(self, net: Net) -> Net:
        """A mapped net that is too deep, made shallower for as long as that works."""
        while excess := self.rank(net).excess_depth:
            shallower = self.mapped(self._swept(net, self.budget, WIDE if self.can_afford(net, WIDE, 8) else NEAR))
            if self.rank(shallower).excess_depth >= excess:
                break
            net = shallower
        return net

    def polished(self, net: Net, reach: Reach, fan_in: int | None = None) -> Net:
        """One sweep, and more while they pay. The net gets no deeper than it is, or than the budget."""
        budget = Budget(max(net.depth(), self.budget.depth), self.budget.weight, fan_in or self.budget.fan_in)
        while True:
            before, net = net.size()[0], self._swept(net, budget, reach)
            if net.size()[0] >= (1 - _LEAST_GAIN) * before or not self.can_afford(net, reach):
                return net

    def in_stages(self, net: Net, fan_ins: Sequence[int], reach: Reach) -> Net:
        """Narrow gates fit in windows, where wide ones do not. So polishing them first finds more."""
        for fan_in in fan_ins:
            if fan_in < self.budget.fan_in:
                net = self.polished(self.mapped(net, fan_in), reach, fan_in)
        return self.polished(self.hurried(self.mapped(net)), reach)

    def _swept(self, net: Net, budget: Budget, reach: Reach) -> Net:
        self.spend(_SWEEP_WORK[reach] * net.size()[0])
        return swept(net, budget, reach, self.random)
