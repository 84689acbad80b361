"""Carries of a sum of two numbers, from a tree of gates that each join a few ranges of columns.

A gate has *slots* of doubling weight and a carry-in. A slot holds a column's two bits, or a range's summary, which
acts just like one: its two bits add up to 0, 1 or 2 as the range stops, passes on or makes a carry.
"""

from collections.abc import Sequence
from itertools import pairwise

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic.cells import both, either

Summary = tuple[Bit, Bit]  # the carry out of a range without a carry in, and with one: generate and propagate
Tree = dict[tuple[int, int], Sequence[int]]  # range -> cuts; below the first is the carry-in, between them the slots


def slot_sum(builder: Builder, slots: Sequence[Summary]) -> Form:
    return builder.sum(builder.form(bit) * (1 << i) for i, slot in enumerate(slots) for bit in slot)


def most_slots(weight: int, fan_in: int, repeats: bool) -> int:
    """A wire that stands in every slot weighs 2^slots - 1."""
    return min((weight + 1).bit_length() - 1 if repeats else weight.bit_length(), (fan_in - 1) // 2)


def carries(builder: Builder, tree: Tree, columns: Sequence[Summary], pairwise_gates: bool = False) -> dict[int, Bit]:
    """The carry into column k, for each range (0, k). For gates of two sources, columns must be summaries already."""
    found: dict[tuple[int, int], Summary] = {}
    for start, stop in sorted(tree, key=lambda ends: ends[1] - ends[0]):
        cuts = tree[start, stop]
        slots = [columns[low] if high == low + 1 else found[low, high] for low, high in pairwise(cuts)]
        without, with_carry = found.get((start, cuts[0]), (0, 1))
        if pairwise_gates:
            ((generate, propagate),) = slots
            carry = either(builder, generate, both(builder, propagate, without))
            found[start, stop] = carry, both(builder, propagate, with_carry) if start else carry
        else:
            total, modulus = slot_sum(builder, slots), 1 << len(slots)
            carry = builder.at_least(total + without, modulus)
            found[start, stop] = carry, builder.at_least(total + with_carry, modulus) if start else carry
    return {stop: carry for (start, stop), (carry, _) in found.items() if not start}
