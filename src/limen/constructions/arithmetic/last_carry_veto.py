"""The last carry of a sum of two numbers at depth 3, however wide they are."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.carry_trees import Summary, slot_sum
from limen.constructions.plan import Budget, Plan


def veto_plans(width: int, most: int, budget: Budget) -> Iterator[Plan]:
    """`most` is the slots that a gate may have. Each further layer takes the top columns in one more gate."""
    for slots in range(1, most + 1):
        # A veto must outweigh all that a stretch has to spare: 2^s - 1 with s slots, and one more with a carry-in.
        plain = min((budget.weight + 1).bit_length() - 1, slots)
        carried = min(budget.weight.bit_length() - 1, slots) + slots
        links = min(budget.depth - 3, width // slots)
        low, top = carried if carried > 2 * plain else plain, width - links * slots
        if (middle := top - 2 * slots - low) < 0:
            continue
        whole, rest = divmod(middle, low)
        lengths = [low] * (whole + 1) + [rest] * (rest > 0) + [2 * slots]
        vetoes = -(-(top - low) // slots)
        if max(len(lengths), 2 * slots + 1 + vetoes) <= budget.fan_in:
            gates = sum(1 + (length > plain) for length in lengths) + vetoes + 1 + links
            make = partial(_veto, cuts=list(accumulate(lengths, initial=0)), slots=slots, plain=plain)
            yield Plan("vetoed stretches", make, gates, budget.depth)


def _veto(builder: Builder, columns: Sequence[Summary], *, cuts: Sequence[int], slots: int, plain: int) -> list[Bit]:
    """A carry comes out if some stretch makes one and no block above that stretch stops it."""

    def carry_out(start: int, stop: int, carry_in: Bit) -> Bit:
        return builder.at_least(slot_sum(builder, columns[start:stop]) + carry_in, 1 << (stop - start))

    blocks = list(pairwise([*range(cuts[1], cuts[-1], slots), cuts[-1]]))
    stopped, wins = builder.form(0), []
    for start, stop in reversed(list(pairwise(cuts))):
        while blocks and blocks[-1][1] > stop:
            stopped += 1 - carry_out(*blocks.pop(), 1)
        split = start + min(slots, stop - start - 1) if stop - start > plain else start
        carry_in, modulus = carry_out(start, split, 0), 1 << (stop - split)
        total = slot_sum(builder, columns[split:stop]) + carry_in
        wins.append(builder.at_least(total - stopped * (modulus - (split == start)), modulus))
    carry: Bit = builder.at_least(builder.sum(wins), 1)
    for start in range(cuts[-1], len(columns), slots):
        carry = carry_out(start, start + slots, carry)
    return [carry]
