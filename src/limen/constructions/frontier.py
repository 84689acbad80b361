"""The tradeoff between depth, gates, weight and wires, beside the paper's constructions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Unpack

from limen.circuit.limits import Limits
from limen.circuit.metrics import Metrics
from limen.constructions.plan import ladder
from limen.constructions.planner import USUAL_MAX_WEIGHT, Planner, Request, TooLarge, planner_for

_WEIGHT_LIMITS = (1, 16, 256, USUAL_MAX_WEIGHT, None)
_FURTHER_LAYERS = 8
_MOST_GATES, _MOST_TIMES_USUAL = 150_000, 10  # a point past both is slow to build, and of no use


@dataclass(frozen=True)
class Point:
    construction: str
    metrics: Metrics


@dataclass(frozen=True)
class Tradeoff:
    """Each curve has, for one limit on weight, the depths at which the fewest gates fall."""

    title: str
    curves: dict[int | None, list[Point]]
    paper: list[Point]

    @property
    def frontier(self) -> list[Point]:
        """The points that no other matches or beats in all of depth, gates, weight and wires."""
        points = {_figures(point): point for curve in self.curves.values() for point in curve}
        return [points[own] for own in sorted(points) if not any(_beats(other, own) for other in points)]


def _figures(point: Point) -> tuple[int, ...]:
    return point.metrics.depth, point.metrics.gates, point.metrics.max_weight, point.metrics.wires


def _beats(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return one != other and all(mine <= theirs for mine, theirs in zip(one, other, strict=True))


def tradeoff(
    function: str, *, progress: Callable[[int, int], None] | None = None, **request: Unpack[Request]
) -> Tradeoff:
    """Takes the options of `build`. `progress` is called with the number of points tried, and the number in all."""
    planner, stated = planner_for(function, request)
    usual = planner.choose(stated)[1]
    most_gates = max(_MOST_GATES, _MOST_TIMES_USUAL * usual.metrics.gates)
    usual_depth = usual.limits.max_depth or usual.metrics.depth
    deepest = stated.max_depth or max(usual_depth + _FURTHER_LAYERS, 2 * usual_depth)
    depths = sorted({*ladder(1, deepest), deepest})
    curves: dict[int | None, list[Point]] = {
        w: [] for w in ([stated.max_weight] if stated.max_weight else _WEIGHT_LIMITS)
    }
    for done, (weight, depth) in enumerate(product(curves, depths), 1):
        curve, fewest = curves[weight], min((point.metrics.gates for point in curves[weight]), default=most_gates + 1)
        with suppress(TooLarge):
            found = planner.within(replace(stated, max_depth=depth, max_weight=weight), fewest - 1)
            if found and found[1].metrics.gates < fewest:
                curve[:] = [point for point in curve if point.metrics.depth < found[1].metrics.depth]
                curve.append(Point(found[1].construction, found[1].metrics))
        if progress:
            progress(done, len(curves) * len(depths))
    return Tradeoff(_title(planner), curves, sorted(_paper_points(planner, stated, most_gates), key=_figures))


def _paper_points(planner: Planner, limits: Limits, most_gates: int) -> Iterator[Point]:
    for plan in planner.published:
        if plan.gates <= most_gates and plan.fits(planner.budget(limits)):
            _, metrics = planner.built(plan)
            if not limits.exceeded_by(metrics):
                yield Point(plan.name, metrics)


def _title(planner: Planner) -> str:
    widths = list(planner.task.inputs.values())
    sizes = f"{widths[0]:,}" if len(set(widths)) == 1 else f"{min(widths):,} to {max(widths):,}"
    count = f"{len(widths):,} inputs of " if len(widths) > 2 else ""
    return f"{'signed ' * planner.task.signed_inputs}{planner.function}, {count}{sizes} bits"
