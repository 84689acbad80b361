"""Small circuits for the tightest limits: weights of 1 or 2, and a fan-in of 2 to 4."""

from collections.abc import Sequence

from limen.circuit.builder import Builder
from limen.circuit.form import Bit


def both(builder: Builder, x: Bit, y: Bit) -> Bit:
    return builder.at_least(x + y, 2)


def either(builder: Builder, x: Bit, y: Bit) -> Bit:
    return builder.at_least(x + y, 1)


def majority(builder: Builder, x: Bit, y: Bit, z: Bit) -> Bit:
    return builder.at_least(builder.sum((x, y, z)), 2)


def differ(builder: Builder, x: Bit, y: Bit) -> Bit:
    """XOR in three gates of two sources."""
    return both(builder, either(builder, x, y), 1 - both(builder, x, y))


def selected(builder: Builder, choice: Bit, if_one: Bit, if_zero: Bit) -> Bit:
    """A multiplexer in three gates of two sources."""
    return either(builder, both(builder, choice, if_one), both(builder, 1 - choice, if_zero))


def weighted_selected(builder: Builder, choice: Bit, if_one: Bit, if_zero: Bit) -> Bit:
    """The same in two gates, one with three sources and a weight of 2."""
    return builder.at_least(2 * both(builder, choice, if_one) + if_zero - choice, 1)


def majority_sum(builder: Builder, x: Bit, y: Bit, carry_in: Bit, carry_out: Bit) -> Bit:
    """A full adder's sum bit in two gates of three sources."""
    return majority(builder, majority(builder, x, y, 1 - carry_in), carry_in, 1 - carry_out)


def weighted_sum(builder: Builder, x: Bit, y: Bit, carry_in: Bit, carry_out: Bit) -> Bit:
    """The same in one gate, with a weight of 2."""
    return builder.at_least(builder.sum((x, y, carry_in, -2 * carry_out)), 1)


def majority_adder(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
    """The sum and carry of two or three bits, in three gates."""
    x, y, z = (*bits, 0)[:3]
    carry = majority(builder, x, y, z)
    return [majority_sum(builder, x, y, z, carry), carry]


def pairwise_adder(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
    """The sum and carry of two bits in three gates, or of three in seven."""
    x, y, z = (*bits, 0)[:3]
    half = differ(builder, x, y)
    return [differ(builder, half, z), either(builder, both(builder, x, y), both(builder, half, z))]


def weighted_adder(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
    """The sum and carry of two or three bits in two gates, one of which has a weight of 2."""
    x, y, z = (*bits, 0)[:3]
    carry = majority(builder, x, y, z)
    return [weighted_sum(builder, x, y, z, carry), carry]
