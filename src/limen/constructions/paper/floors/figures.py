"""The four figures of a plan."""

from typing import NamedTuple


class Figures(NamedTuple):
    gates: int = 0
    depth: int = 0
    weight: int = 0
    fan_in: int = 0


def side_by_side(*parts: Figures) -> Figures:
    """The figures of circuits that share no gate."""
    gates, *largest = zip(Figures(), *parts, strict=True)
    return Figures(sum(gates), *map(max, largest))
