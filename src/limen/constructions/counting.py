"""Functions of a weighted count of bits, at any fan-in: counters shorten the count until the rest can read it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.truth import tabulate
from limen.constructions.arithmetic.addition import Total
from limen.constructions.arithmetic.columns import Columns, Shape, window
from limen.constructions.arithmetic.reduction import Recipe, Reduction, recipes, reduced_columns, reduction
from limen.constructions.arithmetic.summing import sum_plan
from limen.constructions.lookup import plans as lookup
from limen.constructions.lookup.orders import influences, sums
from limen.constructions.paper import plans as paper
from limen.constructions.plan import AMPLE, Budget, Offer, Plan, best_offer, measured

_MOST_AS_TABLE = 12  # inputs


def count_total(weights: Sequence[int]) -> Total:
    """A bit stands in one column for each 1 in its weight."""
    width, heaviest = sum(weights).bit_length(), max(weights)

    def columns(_: Builder | None, bits: Sequence[Bit]) -> Columns:
        places = range(heaviest.bit_length())
        found = [[bit for bit, weight in zip(bits, weights, strict=True) if weight >> i & 1] for i in places]
        return found + [[]] * (width - len(found))

    return Total(Shape(tuple(map(len, columns(None, weights))), repeats=heaviest > 2), columns, list)


def on_weighted_sum(plan: Plan, weights: Sequence[int]) -> Plan:
    """A symmetric function's plan for as many bits as the weights add up to, given that sum instead."""
    if len(weights) == sum(weights):
        return plan

    def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        return plan.make(builder, [builder.sum(bit * weight for bit, weight in zip(bits, weights, strict=True))])

    return replace(plan, make=make, fan_in=0) if len(weights) > 1 else Plan(plan.name, make, 0, 0)


def symmetric_offers(weights: Sequence[int], runs: Sequence[range], budget: Budget) -> Iterator[Plan | Offer]:
    """`make(builder, bits)` gives [whether their weighted sum is in one of the runs]."""
    most, count = sum(weights), count_total(weights)
    wide = list(lookup.symmetric_plans(most, runs, budget._replace(fan_in=AMPLE)))
    yield from (on_weighted_sum(plan, weights) for plan in wide)
    for plan in (*wide, *paper.symmetric_plans(most, runs)):
        # Counters pay only where the plan cannot read all the bits itself.
        if replace(plan, fan_in=0).fits(budget.after(2)) and budget.fan_in < 2 * most + 2:
            yield Offer(plan.gates + 2, partial(_after_counters, plan, count, most, budget))
    yield Offer(1, partial(_from_binary_offer, count, len(weights), runs, budget))
    if len(weights) <= _MOST_AS_TABLE:
        yield Offer(0, partial(_as_table, weights, runs, budget))


def _after_counters(plan: Plan, count: Total, most: int, budget: Budget) -> Plan | None:
    plan = measured(plan, [most])
    if plan.weight > budget.weight or min(plan.gates - 1, plan.fan_in) > budget.fan_in:
        return None

    def work_out(recipe: Recipe) -> Plan | None:
        found = reduction(count.shape, recipe)
        heights = found.shape.heights
        weight = max(1 << i + count.shape.repeats for i, height in enumerate(heights) if height)
        if weight > budget.weight or sum(heights) + plan.fan_in - most > budget.fan_in:
            return None

        def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
            sums = [builder.sum(column) for column in reduced_columns(builder, found, count.columns(builder, bits))]
            return plan.make(builder, [window(builder, sums, 0, len(sums)).within(0, most)])

        whole = Plan(f"counters, {plan.name}", make, found.plan.gates + plan.gates, 0)
        return whole if found.plan.fits(budget.after(plan.depth)) else None

    return best_offer(Offer(floor, partial(work_out, recipe)) for floor, recipe in recipes(count.shape, budget))


def _from_binary_offer(count: Total, inputs: int, runs: Sequence[range], budget: Budget) -> Offer | None:
    """Count in binary, and look the count up. A period that is a power of two needs only the low bits."""
    values = _values(runs, count.shape.high(0, count.shape.width, 0))
    width = next(bits for bits in range(1, 64) if (values[1 << bits :] == values[: -(1 << bits)]).all())
    shape = replace(count.shape, heights=count.shape.heights[:width], wraps=width < count.shape.width)
    count = count._replace(shape=shape, columns=partial(_low_columns, count, width))
    if not (least := sum_plan(shape, budget)):
        return None

    def work_out() -> Plan | None:
        table = np.pad(values[: 1 << width], (0, max((1 << width) - len(values), 0)), "edge")  # which adds no run
        looks_up = partial(_looked_up, count, inputs, all(influences(table[None])), budget)
        plans = _table_plans(table, budget.after(2 if least.gates else 0))  # no counter is shallower
        return best_offer(Offer(floor + plan.gates, partial(looks_up, plan)) for plan in plans)

    floor = least.gates // 2  # the gates behind a bit that the table ignores are dropped
    return Offer(floor, work_out)


def _low_columns(count: Total, width: int, builder: Builder, bits: Sequence[Bit]) -> Columns:
    return count.columns(builder, bits)[:width]


def _looked_up(count: Total, inputs: int, reads_all: bool, budget: Budget, table_plan: Plan) -> Plan | None:
    """If bits go unread, only building tells which counter is least, so the choice is among a fixed few."""
    table_plan = measured(table_plan, [count.shape.width])
    rest = budget.after(table_plan.depth)

    def after(counter: Plan) -> Plan:
        def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
            return table_plan.make(builder, count.by(counter).make(builder, bits))

        return Plan(f"{counter.name}, {table_plan.name}", make, counter.gates + table_plan.gates, 0)

    def rippled(recipe: Recipe) -> Offer | None:
        if not (found := reduction(count.shape, recipe)).plan.fits(rest):
            return None
        counter = replace(found.plan, make=partial(_one_high, found))
        unread = 2 * recipe.size + 7 * count.shape.width  # at most the last counter of each column
        return Offer(after(counter).gates - unread, partial(measured, after(counter), [inputs]))

    if not table_plan.fits(budget) or not (counter := sum_plan(count.shape, rest)):
        return None
    if reads_all or not counter.gates:
        return after(counter)
    options = ((floor, recipe) for floor, recipe in recipes(count.shape, rest) if recipe.height == 1)
    return best_offer(Offer(floor // 2, partial(rippled, recipe)) for floor, recipe in options)


def _one_high(found: Reduction, builder: Builder, columns: Columns) -> list[Bit]:
    return [builder.sum(column) for column in reduced_columns(builder, found, columns)]


def _as_table(weights: Sequence[int], runs: Sequence[range], budget: Budget) -> Plan | None:
    plans = _table_plans(_values(runs, sum(weights))[sums(np.array(weights))], budget)
    return best_offer(Offer(plan.gates, partial(_if_it_fits, plan, len(weights), budget)) for plan in plans)


def _if_it_fits(plan: Plan, inputs: int, budget: Budget) -> Plan | None:
    return plan if (plan := measured(plan, [inputs])).fits(budget) else None


def _values(runs: Sequence[range], most: int) -> NDArray[np.bool_]:
    values = np.zeros(most + 1, bool)
    for run in runs:
        values[run.start : run.stop] = True
    return values


def _table_plans(values: NDArray[np.bool_], budget: Budget) -> Iterator[Plan]:
    table = tabulate(values)
    return (plan for plan in (*lookup.table_plans(table, budget), *paper.table_plans(table)) if plan.fits(budget))
