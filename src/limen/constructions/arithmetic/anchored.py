"""The bits of a sum of columns in a few layers, with no block's total ever turned into bits.

A carry has many values and stays a form. At an anchor it is an estimate, read from the few columns below, plus one
bit. Whether a block generates or propagates that bit is the same question as in a sum of two numbers.
"""

from collections.abc import Sequence
from functools import cache, partial

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic import peeling, stretches
from limen.constructions.arithmetic.anchors import Block, Ending, cheapest_blocks
from limen.constructions.arithmetic.blocks import Blocks, guarded_highs
from limen.constructions.arithmetic.carry_trees import Summary
from limen.constructions.arithmetic.columns import Columns, Shape, window
from limen.constructions.arithmetic.segments import Segment
from limen.constructions.plan import Budget, Plan


@cache
def anchored_plan(shape: Shape, budget: Budget) -> Plan | None:
    if not (found := cheapest_blocks(Blocks(shape, budget))):
        return None
    gates, path = found
    return Plan("anchored", partial(_make, shape=shape, budget=budget, path=path), gates, budget.depth)


def _make(builder: Builder, columns: Columns, *, shape: Shape, budget: Budget, path: Sequence[Block]) -> list[Bit]:
    total = _Sum(builder, columns, shape, budget.weight)
    for block in path:
        total.add(block)
    return total.bits


class _Sum:
    """Works up through the blocks. The carry into the next is `estimate + chain // scale`, and also `carry`."""

    def __init__(self, builder: Builder, columns: Columns, shape: Shape, weight: int) -> None:
        self.builder, self.shape, self.weight = builder, shape, weight
        self.sums = [builder.sum(column) for column in columns]
        self.bits: list[Bit] = []
        self.summaries: list[Summary] = []
        self.carry = self.estimate = self.chain = builder.form(0)
        self.scale = 1

    def add(self, block: Block) -> None:
        if block.ending == Ending.FAR:
            self._add_far(block)
            return
        for segment in block.segments:
            self._add_segment(block.anchor, segment, block.layers_left)
        if block.ending != Ending.RIPPLE:
            self._close(block)
        elif not self.shape.is_binary:
            self.estimate, self.chain, self.scale = self.carry, self.builder.form(0), 1
        else:
            self.chain, self.scale = self.carry, 1
            self.summaries.append((self.carry, self.carry))

    def _window(self, start: int, stop: int) -> Form:
        return window(self.builder, self.sums, start, stop)

    def _add_segment(self, anchor: int, segment: Segment, layers_left: int) -> None:
        builder, (start, stop, guard, (_, steps, fine_gates, straddle)) = self.builder, segment
        high = self.shape.high(guard, stop, stop)
        coarse = peeling.peel(builder, self._window(guard, stop), 1 << (stop - guard), high, steps)
        rest = self._window(anchor, stop) + self.estimate - coarse * (1 << (stop - anchor))
        step = self.scale << (stop - straddle - anchor)
        fine = peeling.thermometer(builder, rest * self.scale + self.chain, step, fine_gates)
        low_bits = stop - straddle - start
        low = self._window(start, stop) + self.carry - (coarse * (1 << straddle) + builder.sum(fine)) * (1 << low_bits)
        self.bits += peeling.output_bits(builder, low, low_bits, layers_left)
        self.bits += peeling.digit_bits(builder, fine, straddle)
        self.carry = coarse + builder.sum(fine[(1 << straddle) - 1 :: 1 << straddle])

    def _close(self, block: Block) -> None:
        """Find the next anchor's carry, and the bits up to it."""
        builder, start, stop = self.builder, len(self.bits), block.anchor + block.length
        self.estimate, outcomes = (self._guarded_outcomes if block.estimate is None else self._outcomes)(block, stop)
        self.summaries.append((outcomes[0], outcomes[-1]))
        if block.anchor:
            self.chain, self.scale = builder.sum(outcomes) * self.scale + self.chain, 2 * self.scale
            if block.ending == Ending.STRETCH:
                last_bit = stretches.carry(builder, self.summaries, self.weight)
            else:
                last_bit = builder.at_least(self.chain, self.scale)
        else:
            last_bit = outcomes[0]
        if not block.anchor or block.ending != Ending.CHAIN:
            self.chain, self.scale = last_bit, 1
        low = self._window(start, stop) + self.carry - (self.estimate + last_bit) * (1 << (stop - start))
        self.bits += peeling.output_bits(builder, low, stop - start, block.layers_left)
        self.carry = self.estimate + last_bit

    def _outcomes(self, block: Block, stop: int) -> tuple[Form, list[Form]]:
        """The estimate at `stop`, and its last bit if the anchor's is 0 and if it is 1."""
        estimate, modulus = self._estimate(stop, block.estimate or ()), 1 << block.length
        rest = self._window(block.anchor, stop) + self.estimate - estimate * modulus
        return estimate, [self.builder.at_least(rest + bit, modulus) for bit in range(2 if block.anchor else 1)]

    def _guarded_outcomes(self, block: Block, stop: int) -> tuple[Form, list[Form]]:
        """The same in one layer, by reading the anchor's guard columns in place of its estimate."""
        estimate, guard = self._estimate(stop, (1,)), self.shape.guards[block.anchor]
        total, last_bit, unit = self._window(guard, stop), 1 << (block.anchor - guard), 1 << (stop - guard)
        highs = enumerate(guarded_highs(self.shape, block.anchor, stop))
        carries = [peeling.peel(self.builder, total + bit * last_bit, unit, high, (1,)) for bit, high in highs]
        return estimate, [carry - estimate for carry in carries]

    def _estimate(self, stop: int, steps: peeling.Steps) -> Form:
        guard, high = self.shape.guards[stop], self.shape.estimates[stop]
        return peeling.peel(self.builder, self._window(guard, stop), 1 << (stop - guard), high, steps)

    def _add_far(self, block: Block) -> None:
        stop = block.anchor + block.length
        has_top = stop == self.shape.width and not self.shape.wraps
        sums = self.sums[block.anchor : stop - has_top]
        bits, self.carry, summary = stretches.far_block(self.builder, sums, self.summaries, self.carry, self.weight)
        self.bits += bits + [self.builder.at_least(self.sums[-1] + self.carry, 1)] * has_top
        self.summaries.append(summary)
