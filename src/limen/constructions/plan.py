"""Plans: constructions with their parameters chosen, costed before any gate is made.

Loosening a limit must never add gates. So each source of plans keeps one of two rules:

- it offers the true optimum of a space that only grows with the budget, and its count of gates is exact; or
- it offers a list that only grows with the budget, and its figures are floors, which the planner settles by building.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.circuit import Circuit
from limen.circuit.form import Bit
from limen.circuit.metrics import info
from limen.garbage import without_collection

AMPLE = 10**9  # as a depth or a fan-in, no limit


class Budget(NamedTuple):
    """Limits with no blanks: where the user states none, a number too large to matter."""

    depth: int
    weight: int
    fan_in: int

    def after(self, layers: int) -> "Budget":
        return self._replace(depth=self.depth - layers)


@dataclass(frozen=True)
class Plan:
    """`make(builder, *operands)` takes lists of bits and returns one.

    The figures are floors on wires, except that a plan made for one budget may just claim that budget's depth.
    """

    name: str
    make: Callable[..., list[Bit]]
    gates: int
    depth: int
    weight: int = 0
    fan_in: int = 0

    def fits(self, budget: Budget) -> bool:
        return self.depth <= budget.depth and self.weight <= budget.weight and self.fan_in <= budget.fan_in


class Offer(NamedTuple):
    """A plan that is slow to work out, behind a floor on its gates. `work_out` may give a better floor first."""

    gates: int
    work_out: Callable[[], "Plan | Offer | None"]


def best_offer(offers: Iterable[Plan | Offer]) -> Plan | None:
    """The plan with the fewest gates, working out only the offers whose floors are below it."""
    serial = count()
    queue = [(offer.gates, isinstance(offer, Offer), next(serial), offer) for offer in offers]
    heapq.heapify(queue)
    while queue:
        *_, least = heapq.heappop(queue)
        if isinstance(least, Plan):
            return least
        if found := least.work_out():
            heapq.heappush(queue, (found.gates, isinstance(found, Offer), next(serial), found))
    return None


def cheapest(plans: Iterable[Plan | None]) -> Plan | None:
    return min(filter(None, plans), key=lambda plan: plan.gates, default=None)


def on_wires(make: Callable[..., list[Bit]], widths: Sequence[int]) -> Circuit:
    """A construction on its own, to be measured."""
    builder = Builder()
    builder.output("out", make(builder, *(builder.input(f"a{i}", width) for i, width in enumerate(widths))))
    return builder.build()


@without_collection()
def measured(plan: Plan, widths: Sequence[int]) -> Plan:
    """The same plan with its exact figures."""
    figures = info(on_wires(plan.make, widths))
    return Plan(plan.name, plan.make, figures.gates, figures.depth, figures.max_weight, figures.max_fan_in)


def ladder(least: int, most: int) -> Iterator[int]:
    """Every number up to 16 and then four to each doubling: values to try that do not depend on a limit."""
    value = 1
    while value <= most:
        if value >= least:
            yield value
        value += 1 if value < 16 else 1 << (value.bit_length() - 3)
