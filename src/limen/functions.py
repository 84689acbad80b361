"""The named functions from bits to bits, to be composed in one builder. Bits are least significant first.

Each takes `method`, `max_depth`, `max_weight` and `max_fan_in` as `limen.build` does. The limits hold for that call,
with each bit that it is given taken as one wire. The results are wires.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypedDict, Unpack

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.truth import TableSource, TruthTable
from limen.constructions.plan import Plan
from limen.constructions.planner import planner_for

Bits = Sequence[Bit]


class Options(TypedDict, total=False):
    method: str | None
    max_depth: int | None
    max_weight: int | None
    max_fan_in: int | None


def parity(builder: Builder, bits: Bits, **options: Unpack[Options]) -> Bit:
    return _apply(builder, "parity", [bits], bits=len(bits), **options)[0][0]


def majority(builder: Builder, bits: Bits, **options: Unpack[Options]) -> Bit:
    """1 when at least half of the bits are."""
    return _apply(builder, "majority", [bits], bits=len(bits), **options)[0][0]


def symmetric(
    builder: Builder,
    bits: Bits,
    counts: Iterable[int],
    weights: Sequence[int] | None = None,
    **options: Unpack[Options],
) -> Bit:
    """1 when the number of ones, or their total weight, is one of `counts`."""
    weights = None if weights is None else tuple(weights)
    return _apply(builder, "symmetric", [bits], bits=len(bits), counts=tuple(counts), weights=weights, **options)[0][0]


def popcount(builder: Builder, bits: Bits, **options: Unpack[Options]) -> list[Bit]:
    return _apply(builder, "popcount", [bits], bits=len(bits), **options)[0]


def table(builder: Builder, bits: Bits, values: TruthTable | TableSource, **options: Unpack[Options]) -> list[Bit]:
    """The value of a function, a list or a truth table at the number that the bits spell."""
    request: Any = {"bits": len(bits), "table": values, **options}
    planner, limits = planner_for("table", request)
    return planner.choose(limits)[0].make(builder, [builder.checked_bit(bit) for bit in bits])


def compare(builder: Builder, a: Bits, b: Bits, signed: bool = False, **options: Unpack[Options]) -> Bit:
    """1 when a >= b."""
    return _on_numbers(builder, "compare", [a, b], signed, options)[0][0]


def equal(builder: Builder, a: Bits, b: Bits, signed: bool = False, **options: Unpack[Options]) -> Bit:
    return _on_numbers(builder, "equal", [a, b], signed, options)[0][0]


def add(builder: Builder, a: Bits, b: Bits, signed: bool = False, **options: Unpack[Options]) -> list[Bit]:
    return _on_numbers(builder, "add", [a, b], signed, options)[0]


def subtract(builder: Builder, a: Bits, b: Bits, signed: bool = False, **options: Unpack[Options]) -> list[Bit]:
    """a - b in two's complement, even for unsigned operands."""
    return _on_numbers(builder, "subtract", [a, b], signed, options)[0]


def sum(builder: Builder, numbers: Iterable[Bits], signed: bool = False, **options: Unpack[Options]) -> list[Bit]:
    return _on_numbers(builder, "sum", list(numbers), signed, options)[0]


def multiply(builder: Builder, a: Bits, b: Bits, signed: bool = False, **options: Unpack[Options]) -> list[Bit]:
    return _on_numbers(builder, "multiply", [a, b], signed, options)[0]


def divide(builder: Builder, a: Bits, b: Bits, signed: bool = False, **options: Unpack[Options]) -> list[list[Bit]]:
    """The quotient and the remainder."""
    return _on_numbers(builder, "divide", [a, b], signed, options)


def sort(
    builder: Builder, numbers: Iterable[Bits], signed: bool = False, **options: Unpack[Options]
) -> list[list[Bit]]:
    """The numbers in rising order."""
    return _on_numbers(builder, "sort", list(numbers), signed, options)


def _on_numbers(
    builder: Builder, function: str, numbers: list[Bits], signed: bool, options: Options
) -> list[list[Bit]]:
    return _apply(builder, function, numbers, bits=tuple(map(len, numbers)), signed=signed, **options)


def _apply(builder: Builder, function: str, operands: Sequence[Bits], **request: Any) -> list[list[Bit]]:
    plan, widths = _plan(function, **request)
    results = iter(plan.make(builder, *([builder.checked_bit(bit) for bit in bits] for bits in operands)))
    return [[builder.form(bit) for bit in islice(results, width)] for width in widths]


@lru_cache(256)
def _plan(function: str, **request: Any) -> tuple[Plan, list[int]]:
    """Programs use the same few operations again and again."""
    planner, limits = planner_for(function, request)  # type: ignore[arg-type]
    return planner.choose(limits)[0], list(planner.task.outputs.values())
