"""A carry over any number of blocks in one layer, as a form.

Each gate decides whether one stretch of blocks generates a carry, and is vetoed unless every block above it
propagates and none generates. So at most one gate is on, and their sum is the carry.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic.carry_trees import Summary, slot_sum
from limen.constructions.arithmetic.columns import Shape, window
from limen.constructions.plan import Budget


def gates(blocks: int, weight: int) -> int:
    return -(-max(blocks - 1, 1) // weight.bit_length())


def carry(builder: Builder, summaries: Sequence[Summary], weight: int) -> Form:
    """The top stretch needs no veto, and has a slot more."""
    length = weight.bit_length()
    return _stretches(builder, summaries, length + 1, length, builder.form(0))


def _stretches(builder: Builder, summaries: Sequence[Summary], top_length: int, length: int, veto: Form) -> Form:
    found, stop, start = [], len(summaries), max(len(summaries) - top_length, 0)
    while stop:
        (lowest, _), *slots = summaries[start:stop]
        found.append(builder.at_least(slot_sum(builder, slots) + lowest - veto * (1 << len(slots)), 1 << len(slots)))
        veto += builder.sum(1 - propagate + generate for generate, propagate in summaries[start:stop])
        stop, start = start, max(start - length, 0)
    return builder.sum(found)


def far_block(
    builder: Builder, sums: Sequence[Form], summaries: Sequence[Summary], carry_in: Form, weight: int
) -> tuple[list[Bit], Form, Summary]:
    """A block's output bits at depth 3, its carry and its summary, however many blocks lie below it."""
    length, bits = weight.bit_length() - 1, []
    own_carry = zeros = builder.form(0)  # of the block's own sum, as if no carry came in
    for column, total in enumerate(sums):
        own_carry_out = builder.at_least(window(builder, sums, 0, column + 1), 2 << column)
        zeros += 1 - (total + own_carry - 2 * own_carry_out)
        carry_out = own_carry_out + _stretches(builder, summaries, length, length, zeros)
        bits.append(builder.at_least(total + carry_in - 2 * carry_out, 1))
        own_carry, carry_in = own_carry_out, carry_out
    propagate = builder.at_least(window(builder, sums, 0, len(sums)), (1 << len(sums)) - 1)
    return list(bits), carry_in, (own_carry, propagate)


def far_costs(shape: Shape, budget: Budget, blocks: int, longest: int) -> tuple[NDArray[np.float64], ...]:
    """[anchor, length]: the gates of such a block, and of one that ends the sum."""
    lengths = np.arange(min(budget.weight.bit_length(), longest) + 1)
    per_column = 2 + -(-blocks // max(budget.weight.bit_length() - 1, 1))
    fits = (lengths > 0) & (budget.weight > 1) & (np.maximum(2 * blocks + 3 * lengths, 2 * per_column) <= budget.fan_in)
    costs = np.where(fits, per_column * lengths, np.inf)
    last = costs if shape.wraps else np.append(np.inf, costs + 1)  # the top bit is the last carry, made a wire
    return costs[None] + 1, last[None]
