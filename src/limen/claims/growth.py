"""Measured sizes against a stated order of growth."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from limen.circuit.metrics import Metrics, info
from limen.claims.section import Section
from limen.constructions.plan import on_wires

_DRIFT = 1.1  # room for rounding and for lower-order terms


def measure(make: Callable[..., Any], *widths: int) -> Metrics:
    """The figures of `make(builder, *operands)` on input ports of these widths."""
    return info(on_wires(make, widths))


def levels_off(values: Sequence[float]) -> bool:
    """Whether the last value is at most a tenth above the highest before it."""
    return values[-1] <= _DRIFT * max(values[:-1])


def growth(title: str, claim: str, built: Mapping[int, Metrics], depth: int, order: Callable[[int], float]) -> Section:
    """The claim that the circuit for each n has at most this depth, and O(order(n)) gates."""
    ratios = {n: metrics.gates / order(n) for n, metrics in built.items()}
    rows = [(n, metrics.depth, metrics.max_weight, metrics.gates, ratios[n]) for n, metrics in built.items()]
    holds = levels_off(list(ratios.values())) and all(metrics.depth <= depth for metrics in built.values())
    return Section(title, claim, ("n", "depth", "largest weight", "gates", "gates / order"), rows, holds)
