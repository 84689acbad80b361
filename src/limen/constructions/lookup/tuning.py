"""The search for the stocks of steps that cover a line with the fewest gates."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from limen.constructions.lookup.line import Axis, Edges
from limen.constructions.lookup.staircase import Block, Staircase
from limen.constructions.lookup.tracers import Tracer

_WIDEST_BEAM = 8
_MOST_GROWTHS = 4
_TRIALS_PER_RUN = 8  # a short line has few stocks worth trying
_FEWEST_TRIALS = 5


class Effort(NamedTuple):
    """How many runs a search may trace, which bounds its time alike on every machine."""

    first: int  # in finding the stock's size; it also sets the beam's width
    later: int  # in changing single drops


THOROUGH, MODERATE, HASTY = Effort(140_000, 40_000), Effort(140_000, 6_000), Effort(10_000, 1_000)


class _Cover(NamedTuple):
    cost: tuple[int, int]
    stocks: list[list[int]]
    blocks: list[Block]


@lru_cache(maxsize=64)
def tuned(
    kind: type[Tracer], axis: Axis, tracks: tuple[Edges, ...], steps: int, most_steps: int, effort: Effort
) -> Staircase:
    """Start with `steps` for the busiest track, add more while that pays, and then change one drop at a time."""
    runs, busiest = sum(map(len, tracks)) // 2 + 1, max(map(len, tracks))
    passes = max(effort.first // runs, 1)
    tracers = [kind(axis, edges, beam=min(passes, _WIDEST_BEAM)) for edges in tracks]

    def cover_with(steps: int) -> _Cover:
        shares = [max(math.ceil((steps + 1) * len(edges) / busiest) - 1, bool(axis.lane_bits)) for edges in tracks]
        return _cover(tracers, [tracer.stock(share) for tracer, share in zip(tracers, shares, strict=True)])

    best = cover_with(steps)
    for _ in range(min(passes, _MOST_GROWTHS + 1) - 1):
        steps += 1 + math.isqrt(steps) // 2
        if steps > most_steps or (larger := cover_with(steps)).cost[0] >= best.cost[0]:
            break
        best = larger
    trials = min(_TRIALS_PER_RUN * runs, effort.later // runs)
    if kind.is_choosy and most_steps and trials >= _FEWEST_TRIALS:
        best = _improved(best, tracers, most_steps, trials)
    return Staircase(axis, kind.slope, tracers[0].reading, best.blocks)


def _improved(best: _Cover, tracers: Sequence[Tracer], most_steps: int, trials: int) -> _Cover:
    """Changes that cost nothing are kept too, so as to drift across plateaus."""
    rng = random.Random(0)
    menus = [tracer.stock(4 * len(stock) + 8) for tracer, stock in zip(tracers, best.stocks, strict=True)]
    for _ in range(trials):
        stocks, track = list(best.stocks), rng.randrange(len(tracers))
        stocks[track] = _changed(stocks[track], rng.choice(menus[track]), most_steps, rng)
        if stocks != best.stocks and (changed := _cover(tracers, stocks)).cost <= best.cost:
            best = changed
    return best


def _changed(stock: list[int], fresh: int, most_steps: int, rng: random.Random) -> list[int]:
    """Mostly one drop is nudged or replaced, and now and then one is removed or added."""
    if not stock:
        return [fresh]
    drop, *others = rng.sample(stock, len(stock))
    nudged = max(drop + rng.choice((-1, 1)), 1)
    (drops,) = rng.choices([[nudged], [fresh], [], [drop, fresh]], weights=(6, 4, 1, 1))
    return sorted(others + drops) if 0 < len(others + drops) <= most_steps else stock


def _cover(tracers: Sequence[Tracer], stocks: list[list[int]]) -> _Cover:
    """Each block goes as far as every track can. Of equal covers, the one with the shortest last blocks wins."""
    axis, blocks = tracers[0].axis, []
    leftover = start = 0
    while start < axis.size:
        page_stop = start - start % axis.page + axis.page
        traces = [tracer.trace(stock, start, page_stop) for tracer, stock in zip(tracers, stocks, strict=True)]
        stop = min(trace.reach for trace in traces)
        blocks.append(Block(start, stop, traces))
        leftover += (stop - start) * (stop == page_stop)
        start = stop
    return _Cover((len(blocks) + sum(map(len, stocks)), leftover), stocks, blocks)
