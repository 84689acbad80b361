"""The cheapest way from columns to the bits of their total."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.anchored import anchored_plan
from limen.constructions.arithmetic.columns import Columns, Shape, measured, pair
from limen.constructions.arithmetic.counters import peeled_counter
from limen.constructions.arithmetic.lookahead import is_two_numbers, lookahead_offers
from limen.constructions.arithmetic.reduction import Recipe, recipes, reduced_columns, reduction
from limen.constructions.paper.plans import addition_plans
from limen.constructions.plan import Budget, Offer, Plan, best_offer


@cache
def sum_plan(shape: Shape, budget: Budget) -> Plan | None:
    """`make(builder, columns)` gives one wire for each column."""
    offers = [Offer(0, partial(direct_plan, shape, budget))]
    if budget.depth >= 2:
        offers += (Offer(floor, partial(_reduced, shape, budget, recipe)) for floor, recipe in recipes(shape, budget))
    return best_offer(offers)


@cache
def direct_plan(shape: Shape, budget: Budget) -> Plan | None:
    """With no counters ahead. Low columns that make no carry are outputs already, and high ones may stay 0."""
    start = next((k for k, height in enumerate(shape.heights) if height > 1), shape.width)
    stop = min(shape.high(0, shape.width, 0).bit_length(), shape.width)
    core = replace(shape, heights=shape.heights[start:stop])
    core = replace(core, wraps=bool(core.carries[-1]))
    plan = best_offer(_offers(core, budget)) if core.width else Plan("wires", lambda *_: [], 0, 0)
    if not plan or budget.depth < 0:
        return None

    def make(builder: Builder, columns: Columns) -> list[Bit]:
        low = [builder.sum(column) for column in columns[:start]]
        return [*low, *plan.make(builder, columns[start:stop]), *[0] * (shape.width - max(start, stop))]

    return replace(plan, make=make)


def _offers(shape: Shape, budget: Budget) -> Iterator[Plan | Offer]:
    if budget.depth < 1:
        return
    if not any(shape.heights[1:]):
        yield Offer(0, partial(_single_column, shape, budget))
    elif all(height + carry <= budget.fan_in for height, carry in zip(shape.heights, shape.carries, strict=False)):
        yield Offer(shape.width, partial(anchored_plan, shape, budget))
    if max(shape.heights) <= 2:
        yield from lookahead_offers(shape, budget)
        for plan in paper_adders(shape) if not shape.repeats else ():
            if plan.fits(budget):
                is_exact = is_two_numbers(shape) and not shape.heights[-1]
                yield plan if is_exact else Offer(plan.gates // 4, partial(measured, plan, shape))


def paper_adders(shape: Shape) -> list[Plan]:
    """For columns of at most two bits. Nothing else has constant depth with weights of 1."""
    width = shape.width - (not shape.heights[-1])

    def make(plan: Plan, builder: Builder, columns: Columns) -> list[Bit]:
        return plan.make(builder, *zip(*map(pair, columns[:width]), strict=True))[: shape.width]

    return [replace(plan, make=partial(make, plan)) for plan in addition_plans(width)]


def _single_column(shape: Shape, budget: Budget) -> Plan | None:
    if not (counter := peeled_counter(shape.heights[0], shape.width, budget)):
        return None
    return replace(counter.plan, make=lambda builder, columns: counter.plan.make(builder, columns[0]))


def _reduced(shape: Shape, budget: Budget, recipe: Recipe) -> Offer | None:
    found = reduction(shape, recipe)
    if not found.plan.fits(budget):
        return None

    def finish() -> Plan | None:
        if not (rest := direct_plan(found.shape, budget.after(found.plan.depth))):
            return None

        def make(builder: Builder, columns: Columns) -> list[Bit]:
            return rest.make(builder, reduced_columns(builder, found, columns))

        name = f"counters, {rest.name}" if rest.gates else "counters"
        return Plan(name, make, found.plan.gates + rest.gates, budget.depth)

    return Offer(found.plan.gates + least_gates(found.shape), finish)


def least_gates(shape: Shape) -> int:
    """Every output bit that a carry can reach takes a gate."""
    return sum(carry > 0 for carry in shape.carries[:-1])
