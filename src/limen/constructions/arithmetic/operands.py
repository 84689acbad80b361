"""Signed and unequal operands, restated as the unsigned columns that the constructions take."""

from collections.abc import Sequence

from limen.circuit.builder import Builder
from limen.circuit.form import Bit


def extended(bits: Sequence[Bit], width: int, signed: bool) -> list[Bit]:
    return [*bits, *[bits[-1] if signed else 0] * (width - len(bits))]


def lifted(bits: Sequence[Bit], signed: bool) -> list[Bit]:
    """Flipping the sign bit adds half the range, which makes a number unsigned. Flipping it again undoes that."""
    return [*bits[:-1], 1 - bits[-1]] if signed else list(bits)


def aligned(operands: Sequence[Sequence[Bit]], signed: bool) -> list[list[Bit]]:
    """Unsigned numbers of one width, which stand in the same order as the operands."""
    width = max(map(len, operands))
    return [lifted(extended(bits, width, signed), signed) for bits in operands]


def inverted(bits: Sequence[Bit]) -> list[Bit]:
    return [1 - bit for bit in bits]


def constant_heights(constant: int, width: int) -> list[int]:
    """The low bits of a constant, of either sign."""
    return [constant >> i & 1 for i in range(width)]


def constant_columns(builder: Builder, constant: int, width: int) -> list[list[Bit]]:
    return [[builder.hidden(1)] if one else [] for one in constant_heights(constant, width)]
