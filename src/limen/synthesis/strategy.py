"""Polishes the best starts, and then varies the best result for as long as that pays."""

from collections.abc import Callable
from functools import partial
from itertools import cycle

from limen.synthesis.net import Net
from limen.synthesis.search import FAR, NEAR, WIDE, Search
from limen.synthesis.starts import Starts
from limen.synthesis.structures.logic import Logic, balanced, refactored, resubstituted, rewritten
from limen.synthesis.structures.loosening import loosened

_Variation = Callable[[Search, Net], Net | None]  # None if there is too little work left for it

_STAGES = [(4, 8), (), (4,), (6,), (3, 6), (5,), (3,)]  # the fan-ins that come before the last
_RESHAPINGS: list[Callable[[Logic], Logic]] = [refactored, rewritten, balanced, partial(balanced, everywhere=False)]
_STARTS_POLISHED = 3
_PATIENCE = 12  # variations in a row that save no gate


def best_net(search: Search, starts: Starts) -> Net:
    starts.explore()
    best = search.polished(starts.nearest.mapped, NEAR)
    for start in sorted(starts.found, key=lambda start: start.rank)[:_STARTS_POLISHED]:
        for stages in _STAGES[:2]:
            if search.can_afford(start.mapped, NEAR, 6) and not best.is_least:
                reach = WIDE if search.can_afford(start.mapped, WIDE, 30) else NEAR
                best = min(best, search.in_stages(start.net, stages, reach), key=search.rank)
    failures = 0
    variations: list[_Variation] = [_polished_further, _regrouped, _Reshaping(starts), _regrouped]
    for vary in cycle(variations):
        if failures >= _PATIENCE * search.effort or not search.can_afford(best, NEAR) or best.is_least:
            break
        varied = vary(search, best) or best
        failures = 0 if search.rank(varied)[:2] < search.rank(best)[:2] else failures + 1
        best = min(varied, best, key=search.rank)
    return best


def _polished_further(search: Search, best: Net) -> Net:
    reach = next((reach for reach in (FAR, WIDE) if search.can_afford(best, reach, 2)), NEAR)
    return search.polished(search.hurried(best), reach)


def _regrouped(search: Search, best: Net) -> Net | None:
    if not search.can_afford(best, WIDE, 8):
        return None
    return search.in_stages(loosened(best, search.random), search.random.choice(_STAGES), WIDE)


class _Reshaping:
    """A random walk through other shapes of the source's logic, which now and then begins again."""

    def __init__(self, starts: Starts) -> None:
        self._starts, self._logic = starts, starts.logic

    def __call__(self, search: Search, best: Net) -> Net | None:
        starts, random = self._starts, search.random
        if not (self._logic and starts.logic and search.can_afford(best, WIDE, 12)):
            return None
        self._logic = random.choice(_RESHAPINGS)(random.choice([self._logic, self._logic, starts.logic]))
        shapes = starts.shapes_of(resubstituted(self._logic, keep_depth=random.random() < 0.5))
        net = shapes.net(shapes.sum_blocks(random.choice(starts.block_depths())))
        if search.rank(search.mapped(net)).excess_depth:
            net = next(starts.hastened(shapes))
        return search.in_stages(net, random.choice(_STAGES), WIDE)
