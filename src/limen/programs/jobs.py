"""The operations that are left to the constructions. Each is planned and built once, on wires of its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.limits import Limits
from limen.constructions.arithmetic.columns import Shape, in_columns
from limen.constructions.arithmetic.summing import sum_plan
from limen.constructions.plan import Budget, Plan
from limen.constructions.planner import Design, Planner
from limen.constructions.tasks import Task, task_for


class Named(NamedTuple):
    """A function of `limen.build`."""

    function: str
    widths: tuple[int, ...]
    signed: bool = False
    table: tuple[int, ...] | None = None

    def task(self) -> Task:
        return task_for(
            self.function, {"table": self.table} if self.table else {"bits": self.widths, "signed": self.signed}
        )


class Total(NamedTuple):
    """Some bits of the total of columns."""

    shape: Shape
    wanted: tuple[int, ...]

    def task(self) -> Task:
        heights = self.shape.heights
        if max(heights) > 2 and any(heights[1:]):
            usual_depth = 5 + len(heights) // 128
        else:  # a parity, a count, or two numbers
            usual_depth = 3 if len(heights) == 1 else 4 + 2 * (len(heights) > 4097)
        return Task({"a": sum(heights)}, {"out": len(self.wanted)}, usual_depth, self._plans)

    def _plans(self, budget: Budget) -> list[Plan]:
        plan = sum_plan(self.shape, budget)
        return [replace(plan, make=partial(self._wanted_bits, plan))] if plan else []

    def _wanted_bits(self, plan: Plan, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        total = plan.make(builder, in_columns(bits, self.shape))
        return [total[place] for place in self.wanted]


Job = Named | Total


@lru_cache(256)
def _planner(job: Job) -> Planner:
    return Planner("a program", job.task(), None)


@lru_cache(1024)
def smallest(job: Job, limits: Limits) -> Design | None:
    found = _planner(job).within(limits)
    return found and found[1]


@lru_cache(256)
def shallowest(job: Job, limits: Limits) -> Design:
    planner = _planner(job)
    return smallest(job, replace(limits, max_depth=planner.least_depth(limits))) or planner.choose(limits)[1]


@lru_cache(256)
def usual(job: Job, limits: Limits, are_stated: bool) -> Design:
    """At about the depth that `limen.build` would choose."""
    planner = _planner(job)
    depths = () if are_stated else (planner.task.usual_depth, 2 * planner.task.usual_depth)
    designs = (smallest(job, replace(limits, max_depth=depth)) for depth in depths)
    return next(filter(None, designs), None) or planner.choose(limits)[1]
