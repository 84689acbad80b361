"""Whether a = b, in about one gate for each block of bits that a gate can weigh."""

from collections.abc import Iterator, Sequence
from functools import partial

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic.columns import window
from limen.constructions.arithmetic.operands import inverted
from limen.constructions.plan import Budget, Plan, cheapest
from limen.constructions.trees import all_of, tree_depth, tree_gates


def equality_plan(a_width: int, b_width: int, signed: bool, budget: Budget) -> Plan | None:
    """`make(builder, a, b)` gives [a = b]."""
    width, excess = min(a_width, b_width), abs(a_width - b_width)
    plans = _plans(width + excess, 0, budget) if signed else _plans(width, excess, budget)
    if not (plan := cheapest(plan for plan in plans if plan.fits(budget))):
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        short, long = sorted((a, b), key=len)
        others = [*short, *long[width - 1 : -1]] if signed else short  # each high bit must equal the one below it
        return plan.make(
            builder, [builder.form(x - y) for x, y in zip(long, others, strict=False)], long[len(others) :]
        )

    return Plan(plan.name, make, plan.gates, plan.depth)


def _plans(width: int, zeros: int, budget: Budget) -> Iterator[Plan]:
    """`make(builder, differences, zeros)` tells whether all of both are 0."""
    for length in range(1, min(budget.weight.bit_length(), budget.fan_in // 2, width) + 1):
        blocks = -(-width // length)
        yield Plan("remainders", partial(_remainders, length), blocks + 1, 2, 1 << length, 2 * width + blocks + zeros)
        group = blocks if 2 * width <= budget.fan_in else budget.fan_in // (2 * length)
        tests = blocks + -(-blocks // group)
        gates, depth = tree_gates(tests + zeros, budget.fan_in), tree_depth(tests + zeros, budget.fan_in)
        yield Plan("two bounds", partial(_two_bounds, length, group, budget.fan_in), tests + gates, 1 + depth)


def _blocks(builder: Builder, differences: Sequence[Form], length: int) -> list[Form]:
    starts = range(0, len(differences), length)
    return [window(builder, differences, start, min(start + length, len(differences))) for start in starts]


def _remainders(length: int, builder: Builder, differences: Sequence[Form], zeros: Sequence[Bit]) -> list[Bit]:
    """Taking 2^length off each positive difference leaves every one negative but those that are 0."""
    rests = (block - builder.at_least(block, 1) * (1 << length) for block in _blocks(builder, differences, length))
    return [builder.at_least(builder.sum(rests) - builder.sum(zeros), 0)]


def _two_bounds(
    length: int, group: int, fan_in: int, builder: Builder, differences: Sequence[Form], zeros: Sequence[Bit]
) -> list[Bit]:
    """No block's difference is negative, and their total over a group is not positive."""
    blocks = _blocks(builder, differences, length)
    totals = [builder.sum(blocks[first : first + group]) for first in range(0, len(blocks), group)]
    tests = [builder.at_least(value, 0) for value in (*blocks, *(-total for total in totals))]
    return [all_of(builder, [*inverted(zeros), *tests], fan_in)]
