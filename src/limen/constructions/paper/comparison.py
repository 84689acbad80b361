"""Whether a >= b, for unsigned numbers of equal width."""

from collections.abc import Sequence

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.columns import binary
from limen.constructions.paper.and_or import and_gate, chain, or_gate


def single_gate(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> Bit:
    """Depth 1, with weights that double from place to place."""
    return builder.at_least(binary(builder, a) - binary(builder, b), 0)


def theorem_6(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> Bit:
    """Depth 3 and weights of 1: a wins at some place, or ties at the lowest, and loses at none above it."""
    wins = [and_gate(builder, [x, 1 - y]) for x, y in zip(a, b, strict=True)]
    holds = [or_gate(builder, [x, 1 - y]) for x, y in zip(a, b, strict=True)]
    return chain(builder, [[start] for start in (holds[0], *wins[1:])], holds)
