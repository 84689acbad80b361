"""Builds a named function by the plan with the fewest gates within the user's limits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice
from typing import TypeVar, Unpack

from limen.circuit.builder import Builder
from limen.circuit.circuit import Circuit
from limen.circuit.limits import Limits, out_of_reach
from limen.circuit.metrics import Metrics, info
from limen.circuit.origin import with_origin
from limen.constructions.bisection import least_value
from limen.constructions.plan import AMPLE, Budget, Offer, Plan, best_offer
from limen.constructions.tasks import Operands, Task, task_for
from limen.display import Tabular
from limen.errors import LimenError, require_choice
from limen.garbage import without_collection

USUAL_MAX_WEIGHT = 2**16
MAX_GATES = 3_000_000
_SPARE_LAYERS = 4  # the least depth is by far the dearest

Costed = TypeVar("Costed", Plan, Offer)


class TooLarge(LimenError):
    """Every plan within the limits has too many gates to build."""


class Request(Operands, total=False):
    method: str | None
    max_depth: int | None
    max_weight: int | None
    max_fan_in: int | None


@dataclass(frozen=True)
class Design(Tabular):
    """A circuit, the name of its construction, and the limits in force, whether stated or chosen."""

    circuit: Circuit
    metrics: Metrics
    construction: str
    limits: Limits


def build(function: str, **request: Unpack[Request]) -> Circuit:
    """The smallest circuit known for a function, within `max_depth`, `max_weight` and `max_fan_in`.

    `bits` is the width of the input, or a width for each operand. Some functions also take `signed`, `operands`,
    `counts`, `weights` or `table`. `method` is "paper", or the name of one of the paper's constructions.
    """
    return design(function, **request).circuit


def design(function: str, **request: Unpack[Request]) -> Design:
    """What `build` makes, and what it chose."""
    planner, limits = planner_for(function, request)
    found = planner.choose(limits)[1]
    return replace(found, circuit=with_origin(found.circuit, function, planner.task.operands))


def planner_for(function: str, request: Request) -> tuple["Planner", Limits]:
    operands = request.copy()
    limits = Limits(operands.pop("max_depth", None), operands.pop("max_weight", None), operands.pop("max_fan_in", None))
    method = operands.pop("method", None)
    return Planner(function, task_for(function, operands), method), limits


class Planner:
    def __init__(self, function: str, task: Task, method: str | None) -> None:
        self.function, self.task, self.method = function, task, method
        self._heaviest = 1 << min(2 * sum(task.inputs.values()) + 64, 2**16)  # more than any construction needs
        if method is not None and not self.published:
            raise LimenError(f"the paper has no construction for {function}; leave out --method")

    @cached_property
    def published(self) -> list[Plan]:
        """The paper's plans that the method allows."""
        plans = list(self.task.paper())
        if self.method is None or not plans:
            return plans
        names = dict.fromkeys(["paper", *(plan.name for plan in plans)])
        require_choice(f"the method for {self.function}", self.method, names)
        if self.method == "paper":  # up to depth 3, the paper's own answer for parity is Theorem 1
            return [plan for plan in plans if plan.name != "lemma-3" or plan.depth > 3]
        return [plan for plan in plans if plan.name == self.method]

    def choose(self, stated: Limits) -> tuple[Plan, Design]:
        """Weights go past the usual limit only where nothing lighter meets the limits that were stated."""
        for weight in [stated.max_weight] if stated.max_weight else [USUAL_MAX_WEIGHT, None]:
            limits = replace(stated, max_weight=weight)
            depths = [stated.max_depth] if stated.max_depth else [self._usual_depth(stated, limits), None]
            for depth in dict.fromkeys(depths):
                if found := self.within(replace(limits, max_depth=depth)):
                    return found
        raise out_of_reach(self._nearest(stated))

    def _usual_depth(self, stated: Limits, limits: Limits) -> int | None:
        """It depends on which limits were stated, not on their values, so that loosening one never adds gates."""
        tight = Limits(None, 1 if stated.max_weight else limits.max_weight, 2 if stated.max_fan_in else None)
        is_free = not stated.max_weight and not stated.max_fan_in
        least = self._least(tight, "max_depth", self._has_plan, self.task.usual_depth if is_free else 1)
        if least is None or (self.method and not is_free):
            return None
        return least if is_free else max(self.task.usual_depth, least + _SPARE_LAYERS)

    def within(self, limits: Limits, most_gates: int = MAX_GATES) -> tuple[Plan, Design] | None:
        """Plans are built in the order of their costs, until none is left that could be smaller."""
        budget = self.budget(limits)

        def settled(found: Plan | Offer | None) -> Offer | None:
            if isinstance(found, Plan):
                return Offer(found.gates, partial(measure, found)) if found.fits(budget) else None
            return found and Offer(found.gates, lambda: settled(small_enough(found).work_out()))

        def small_enough(found: Costed) -> Costed:
            if found.gates > most_gates:
                raise TooLarge(f"this needs at least {found.gates:,} gates, and the limit is {most_gates:,}")
            return found

        def measure(plan: Plan) -> Plan | None:
            _, figures = built[plan.make] = self.built(small_enough(plan))
            return None if limits.exceeded_by(figures) else replace(plan, gates=figures.gates)

        built: dict[object, tuple[Circuit, Metrics]] = {}
        own = () if self.method else self.task.own(budget)
        best = best_offer(filter(None, map(settled, [*own, *self.published])))
        return (best, Design(*built[best.make], best.name, limits)) if best else None

    @without_collection()
    def built(self, plan: Plan) -> tuple[Circuit, Metrics]:
        task, builder = self.task, Builder()
        operands = [builder.input(name, width, task.signed_inputs) for name, width in task.inputs.items()]
        bits = iter(plan.make(builder, *operands))
        for name, width in task.outputs.items():
            builder.output(name, list(islice(bits, width)), task.signed_outputs)
        circuit = builder.build()
        return circuit, info(circuit)

    def least_depth(self, limits: Limits) -> int | None:
        floor = self._least(limits, "max_depth", self._has_plan, 1)
        return floor and self._least(limits, "max_depth", self._has_circuit, floor)

    def budget(self, limits: Limits) -> Budget:
        weight = min(limits.max_weight or self._heaviest, self._heaviest)
        return Budget(min(limits.max_depth or AMPLE, AMPLE), weight, min(max(limits.max_fan_in or AMPLE, 2), AMPLE))

    def _has_plan(self, limits: Limits) -> bool:
        """Whether some plan's floors fit. It builds nothing, and stops at the first."""
        budget = self.budget(limits)
        for found in self.published if self.method else self.task.own(budget):
            while isinstance(found, Offer):
                found = found.work_out()
            if found and found.fits(budget):
                return True
        return False

    def _nearest(self, stated: Limits) -> list[dict[str, int]]:
        """The least value that works for each limit on its own; failing that, what the smallest circuit needs."""
        needs = []
        for name, limit in stated.stated().items():
            floor = self._least(stated, name, self._has_plan, limit + 1)
            if floor and (least := self._least(stated, name, self._has_circuit, floor)):
                needs.append({name: least})
        if not needs and (free := self.within(Limits())):
            needs.append(stated.exceeded_by(free[1].metrics))
        return needs

    def _has_circuit(self, limits: Limits) -> bool:
        try:
            return self.within(limits) is not None
        except TooLarge:
            return False

    def _least(self, limits: Limits, name: str, works: Callable[[Limits], bool], start: int) -> int | None:
        """The least value of one limit, from `start` up."""

        @cache
        def works_at(value: int | None) -> bool:
            return works(replace(limits, **{name: value}))

        if not works_at(start) and not self._has_plan(replace(limits, **{name: None})):
            return None
        return least_value(works_at, start, self._heaviest if name == "max_weight" else AMPLE)
