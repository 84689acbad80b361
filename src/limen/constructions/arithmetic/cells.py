"""Small circuits for the tightest limits: weights of 1, and a fan-in of 3 or of 2."""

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


def majority_sum(builder: Builder, x: Bit, y: Bit, carry_in: Bit, carry_out: Bit) -> Bit:
    """A full adder's sum bit in two gates of three sources."""
    return majority(builder, majority(builder, x, y, 1 - carry_in), carry_in, 1 - carry_out)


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
    carry = builder.at_least(total := builder.sum(bits), 2)
    return [builder.at_least(total - 2 * carry, 1), carry]
