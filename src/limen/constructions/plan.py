"""Plans: constructions with their parameters chosen, costed before any gate is made.

Loosening a limit must never add gates. So each source of plans keeps one of two rules:

- it offers the true optimum of a space that only grows with the budget, and its count of gates is exact; or
- it offers a list that only grows with the budget, and its figures are floors, which the planner settles by building.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from limen.circuit.form import Bit


class Budget(NamedTuple):
    """Limits with no blanks: where the user states none, a number too large to matter."""

    depth: int
    weight: int
    fan_in: int

    def after(self, layers: int) -> "Budget":
        return self._replace(depth=self.depth - layers)


@dataclass(frozen=True)
class Plan:
    """`make(builder, *operands)` takes lists of bits and returns one. On wires, it reaches at least these figures."""

    name: str
    make: Callable[..., list[Bit]]
    gates: int
    depth: int
    weight: int = 0
    fan_in: int = 0

    def fits(self, budget: Budget) -> bool:
        return self.depth <= budget.depth and self.weight <= budget.weight and self.fan_in <= budget.fan_in


def ladder(least: int, most: int) -> Iterator[int]:
    """Every number up to 16 and then four to each doubling: values to try that do not depend on a limit."""
    value = 1
    while value <= most:
        if value >= least:
            yield value
        value += 1 if value < 16 else 1 << (value.bit_length() - 3)
