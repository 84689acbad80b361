"""The plans on offer for symmetric functions and for truth tables. Each list only grows with the budget."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.truth import TruthTable
from limen.constructions.lookup.apart import apart_plan
from limen.constructions.lookup.diagram import Diagram, diagram_plans
from limen.constructions.lookup.line import Axis, Edges, Values, edges_of, inputs_of, looks_random
from limen.constructions.lookup.orders import Order, influences, reordered, smoothest_order, sums, weighings
from limen.constructions.lookup.periodic import periodic_plans
from limen.constructions.lookup.rows import row_plans
from limen.constructions.lookup.stepping import binary_plans, line_plans
from limen.constructions.lookup.terms import term_plans
from limen.constructions.lookup.threshold import threshold_plans
from limen.constructions.plan import Budget, Plan

_MOST_WEIGHED = 7  # inputs; beyond, hardly any small weights keep a table's ones and zeros apart


def symmetric_plans(bits: int, runs: Sequence[range], budget: Budget) -> Iterator[Plan]:
    """For the function that is 1 when the number of ones is in one of the runs, which rise and do not touch."""
    edges = tuple(edge for run in runs for edge in (run.start, run.stop) if edge <= bits)
    return _within(budget, _count_plans(bits, edges, budget))


def table_plans(table: TruthTable, budget: Budget) -> Iterator[Plan]:
    """Constant outputs cost nothing, and an output that repeats or inverts another is built once."""
    distinct: dict[bytes, int] = {}
    sources = [distinct.setdefault((row ^ row[0]).tobytes(), j) for j, row in enumerate(table.values)]
    built = [j for j in distinct.values() if (table.values[j] != table.values[j, 0]).any()]

    def make(plan: Plan, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        made = dict(zip(built, plan.make(builder, bits), strict=True))
        at_zero = table.values[:, 0].astype(int).tolist()
        outputs = [made.get(source, at_zero[source]) for source in sources]
        return [bit if at_zero[j] == at_zero[sources[j]] else 1 - bit for j, bit in enumerate(outputs)]

    plans = _varied_plans(table.values[built], budget) if built else [Plan("constant", lambda *_: [], 0, 0)]
    return (replace(plan, make=partial(make, plan)) for plan in plans)


def _count_plans(bits: int, edges: Edges, budget: Budget) -> Iterator[Plan]:
    changes = [edge for edge in edges if edge]
    if len(changes) > 1:
        yield from periodic_plans(bits, edges, budget)
        yield from line_plans(Axis((1,) * bits), edges, budget)
        return

    def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        passed = builder.at_least(builder.sum(bits), changes[0]) if changes else 0
        return [1 - passed if 0 in edges else passed]

    gates = len(changes) if bits > 1 else 0
    yield Plan("threshold", make, gates, gates, gates, gates * bits)


def _varied_plans(values: Values, budget: Budget, hasty: bool = False) -> Iterator[Plan]:
    """For outputs that differ from each other and from the constants. Inputs that they all ignore are dropped."""
    used = [(bit, False) for bit, influence in enumerate(influences(values)) if influence]
    return _within(budget, _reading(used, _essential_plans(reordered(values, used), budget, hasty)))


def _essential_plans(values: Values, budget: Budget, hasty: bool) -> Iterator[Plan]:
    inputs = inputs_of(values)
    if len(values) == 1 and inputs > 1:
        for plan in _within(budget, threshold_plans(values[0])):
            yield plan
            return  # nothing beats one gate
        yield from _weighed_plans(values[0], budget)
    elif len(values) > 1 and not looks_random(values):
        choices = [list(_varied_plans(row[None], budget, hasty=True)) for row in values]
        if all(choices):
            yield apart_plan(choices, inputs, budget)
    yield from term_plans(values, budget)
    yield from row_plans(values, budget)
    order = smoothest_order(values)
    yield from _reading(order, binary_plans(reordered(values, order), budget, hasty))
    order = _diagram_order(values)
    yield from _reading(order, diagram_plans(reordered(values, order), budget))


def _weighed_plans(row: Values, budget: Budget) -> Iterator[Plan]:
    """For an output that is a function of the number of ones, or of another sum with small weights."""
    inputs = inputs_of(row)
    for weights in [[1] * inputs, *(weighings(row) if inputs <= _MOST_WEIGHED else ())]:
        order = [(bit, weight < 0) for bit, weight in enumerate(weights)]
        axis = Axis(tuple(map(abs, weights)))
        positions, entries = sums(np.array(axis.weights)), reordered(row[None], order)[0]
        line = np.zeros(axis.size, bool)
        line[positions] = entries
        if (line[positions] == entries).all():
            taken = np.flatnonzero(np.bincount(positions))
            edges = tuple(taken[list(edges_of(line[taken]))].tolist())  # a sum that cannot occur makes no edge
            is_count = max(axis.weights) == 1
            yield from _reading(
                order, _count_plans(inputs, edges, budget) if is_count else line_plans(axis, edges, budget)
            )


def _diagram_order(values: Values) -> Order:
    """The given order or that of influence, which brings bits of equal rank together, from either end."""
    weights = influences(values)
    given, by_influence = list(range(len(weights))), sorted(range(len(weights)), key=weights.__getitem__)
    if looks_random(values):
        return [(bit, False) for bit in given]
    orders = [[(bit, False) for bit in bits[::way]] for bits in (given, by_influence) for way in (1, -1)]
    return min(orders, key=lambda order: Diagram(reordered(values, order), len(order)).gates)


def _reading(order: Order, plans: Iterable[Plan]) -> Iterator[Plan]:
    """Plans for a reordered table, as plans for the original."""

    def make(plan: Plan, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        return plan.make(builder, [1 - bits[bit] if inverted else bits[bit] for bit, inverted in order])

    return (replace(plan, make=partial(make, plan)) for plan in plans)


def _within(budget: Budget, plans: Iterable[Plan]) -> Iterator[Plan]:
    return (plan for plan in plans if plan.fits(budget))
