"""Whether a >= b, which is when b + not a makes no carry."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.carry_trees import most_slots
from limen.constructions.arithmetic.last_carry_tree import tree_plan
from limen.constructions.arithmetic.last_carry_veto import veto_plans
from limen.constructions.arithmetic.operands import aligned, inverted
from limen.constructions.plan import Budget, Plan, cheapest
from limen.constructions.trees import any_of, tree_depth, tree_gates


@cache
def comparison_plan(a_width: int, b_width: int, signed: bool, budget: Budget) -> Plan | None:
    """`make(builder, a, b)` gives [a >= b]."""
    width, excess = min(a_width, b_width), abs(a_width - b_width)
    if signed or not excess:
        return _aligned_plan(width + excess, signed, excess > 0, budget)
    return cheapest([_as_one_column(width, excess, a_width > b_width, budget), _as_override(width, excess, budget)])


def _as_one_column(width: int, excess: int, a_is_longer: bool, budget: Budget) -> Plan | None:
    """The sum of the longer number's high bits decides as a top column would."""
    if not (carry := _carry_plan(width + 1, False, budget._replace(fan_in=budget.fan_in - excess + 1), False)):
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        high = builder.sum([*a[width:], *b[width:]])
        top = (1 - high, builder.hidden(0)) if a_is_longer else (high, builder.hidden(1))
        return inverted(carry.make(builder, [*zip(inverted(a), b, strict=False), top]))

    return replace(carry, make=make)


def _as_override(width: int, excess: int, budget: Budget) -> Plan | None:
    """Any high bit of the longer number overrides the comparison of the rest, in one more layer."""
    low = _aligned_plan(width, False, False, budget.after(1))
    if not low or tree_depth(max(excess + 2 - budget.fan_in, 0), budget.fan_in) >= budget.depth:
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        high, direct = [*a[width:], *b[width:]], budget.fan_in - 2
        (holds,) = low.make(builder, a[:width], b[:width])
        last = [*high[:direct], any_of(builder, high[direct:], budget.fan_in)]
        wins = builder.at_least(builder.sum(last) + (holds if a[width:] else 1 - holds), 1)
        return [wins if a[width:] else 1 - wins]

    return replace(low, make=make, gates=low.gates + tree_gates(excess + 1, budget.fan_in))


def _aligned_plan(width: int, signed: bool, repeats: bool, budget: Budget) -> Plan | None:
    """For operands that are extended to `width` bits."""
    if not (carry := _carry_plan(width, repeats, budget, True)):
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        a, b = aligned([a, b], signed)
        return inverted(carry.make(builder, list(zip(inverted(a), b, strict=True))))

    return Plan(carry.name, make, carry.gates, budget.depth)


def _carry_plan(width: int, repeats: bool, budget: Budget, all_bits: bool) -> Plan | None:
    """`make(builder, columns)` gives the carry out of pairs of bits."""
    if budget.depth < 1 or budget.fan_in < 2:
        return None
    slots = most_slots(budget.weight, budget.fan_in, repeats)
    alone = width <= most_slots(budget.weight, budget.fan_in + 1, repeats)  # with no carry-in
    plans = [tree_plan(width, width if alone else slots, budget.depth)] if slots or alone else []
    if all_bits and not slots:
        plans.append(tree_plan(width, 1, (budget.depth + 1) // 2, pairwise_gates=True))
    if budget.depth >= 3 and not alone:
        plans += veto_plans(width, slots, budget)
    return cheapest(plans)
