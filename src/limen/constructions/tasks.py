"""Each function that Limen builds: its ports, and where its plans come from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypedDict

from limen.circuit.builder import Builder
from limen.circuit.circuit import MAX_INPUTS
from limen.circuit.form import Bit
from limen.circuit.truth import TableSource, TruthTable, tabulate
from limen.constructions.arithmetic.addition import Total, difference_total, sum_total
from limen.constructions.arithmetic.columns import Shape
from limen.constructions.arithmetic.comparison import comparison_plan
from limen.constructions.arithmetic.division import division_offers
from limen.constructions.arithmetic.equality import equality_plan
from limen.constructions.arithmetic.multiplication import product_offers, product_total
from limen.constructions.arithmetic.operands import aligned
from limen.constructions.arithmetic.sorting import sorting_plans
from limen.constructions.arithmetic.summing import paper_adders, sum_plan
from limen.constructions.counting import count_total, on_weighted_sum, symmetric_offers
from limen.constructions.lookup import plans as lookup
from limen.constructions.paper import plans as paper
from limen.constructions.paper.symmetric import runs_of
from limen.constructions.plan import Budget, Offer, Plan
from limen.errors import LimenError, require_choice, require_integer

MAX_OPERAND_BITS = {"multiply": 1024, "divide": 512}
USUAL_MAX_OPERAND_BITS = 16_384
MAX_OPERANDS = {"sum": 100_000, "sort": 1024}


class Operands(TypedDict, total=False):
    """What a function is applied to."""

    bits: int | Sequence[int] | None
    operands: int | None
    signed: bool
    counts: Iterable[int] | None
    weights: Sequence[int] | None
    table: TruthTable | TableSource | None


@dataclass(frozen=True)
class Task:
    """A plan's `make` takes the bits of each input port, and returns those of all output ports in one list."""

    inputs: dict[str, int]
    outputs: dict[str, int]
    usual_depth: int  # past which more layers save little
    own: Callable[[Budget], Iterable[Plan | Offer | None]]
    paper: Callable[[], Iterable[Plan]] = list
    signed_inputs: bool = False
    signed_outputs: bool = False
    operands: dict[str, Any] = field(default_factory=dict)  # as plain data, from which the task can be stated again


def task_for(function: str, given: Operands) -> Task:
    require_choice("the function", function, _FUNCTIONS)
    make_task, takes = _FUNCTIONS[function]
    stated = {name: value for name, value in given.items() if value is not None and value is not False}
    for name in stated.keys() - {"bits", *takes}:
        if name not in Operands.__annotations__:
            raise TypeError(f"there is no option {name!r}")
        users = ", ".join(other for other, (_, options) in _FUNCTIONS.items() if name in options)
        raise LimenError(f"--{name} is for {users}, not for {function}")
    if "bits" not in stated and function != "table" and "weights" not in stated:
        raise LimenError(f"{function} needs the width of its input, such as --bits 8")
    return make_task(function, **stated)


def _parity(_: str, bits: int) -> Task:
    bits = require_integer("bits", bits, 1, MAX_INPUTS)
    total, published = (
        Total(Shape((bits,), wraps=True), lambda _, bits: [bits], list),
        partial(paper.parity_plans, bits),
    )
    return Task({"a": bits}, {"out": 1}, 3, partial(_totalled, total), published, operands={"bits": bits})


def _popcount(_: str, bits: int) -> Task:
    total = count_total([1] * (bits := require_integer("bits", bits, 1, MAX_INPUTS)))
    own, published = partial(_totalled, total), partial(paper.popcount_plans, bits)
    return Task({"a": bits}, {"out": total.shape.width}, 4, own, published, operands={"bits": bits})


def _symmetric(
    function: str, bits: int | None = None, counts: Iterable[int] | None = None, weights: Sequence[int] | None = None
) -> Task:
    if weights is None:
        weights = [1] * require_integer("bits", bits, 1, MAX_INPUTS)
    else:
        weights = [require_integer("a weight", weight, 1) for weight in weights]
        if bits not in (None, len(weights)):
            raise LimenError(f"{bits} bits need as many weights, not {len(weights)}")
    most = require_integer("the sum of the weights", sum(weights), 1, MAX_INPUTS)
    if function == "majority":
        runs = [range((most + 1) // 2, most + 1)]
    elif counts is None:
        raise LimenError("symmetric needs the counts of ones on which it is 1, such as --counts 1,4-6")
    else:
        runs = runs_of(require_integer("a count", count, 0, most) for count in counts)

    def published() -> list[Plan]:
        return [on_weighted_sum(plan, weights) for plan in paper.symmetric_plans(most, runs)]

    operands: dict[str, Any] = {"bits": len(weights), "weights": weights if most > len(weights) else None}
    operands["counts"] = [count for run in runs for count in run] if function == "symmetric" else None
    return Task(
        {"a": len(weights)}, {"out": 1}, 3, partial(symmetric_offers, weights, runs), published, operands=operands
    )


def _table(_: str, table: TruthTable | TableSource | None = None, bits: int | None = None) -> Task:
    if table is None:
        raise LimenError("table needs a truth table: a FILE on the command line, or table= in Python")
    truth = table if isinstance(table, TruthTable) else tabulate(table, bits)
    if bits not in (None, wires := sum(truth.inputs.values())):
        raise LimenError(f"the table has {wires} input bits, not {bits}")

    def over_ports(plan: Plan) -> Plan:
        return replace(plan, make=lambda builder, *ports: plan.make(builder, [bit for bits in ports for bit in bits]))

    def own(budget: Budget) -> Iterator[Plan]:
        return map(over_ports, lookup.table_plans(truth, budget))

    def published() -> Iterator[Plan]:
        return map(over_ports, paper.table_plans(truth))

    return Task(truth.inputs, truth.outputs, 3, own, published, operands={"rows": truth.hex_rows()})


def _on_numbers(function: str, bits: int | Sequence[int], operands: int | None = None, signed: bool = False) -> Task:
    widths, signed = _widths(function, bits, operands), bool(signed)
    names = [f"a{i}" for i in range(len(widths))] if function in MAX_OPERANDS else ["a", "b"]
    task = _ON_NUMBERS[function](dict(zip(names, widths, strict=True)), widths, signed)
    signed_outputs = function == "subtract" or (signed and function not in ("compare", "equal"))
    return replace(
        task, signed_inputs=signed, signed_outputs=signed_outputs, operands={"bits": widths, "signed": signed}
    )


def _widths(function: str, bits: int | Sequence[int], operands: int | None) -> list[int]:
    """Where their number is free and unstated, there are as many operands as each has bits, as in the paper."""
    most = MAX_OPERAND_BITS.get(function, USUAL_MAX_OPERAND_BITS)
    widths = [require_integer("bits", width, 1, most) for width in (bits if isinstance(bits, Iterable) else [bits])]
    if function not in MAX_OPERANDS:
        operands = 2
    elif operands is None:
        operands = len(widths) if isinstance(bits, Iterable) else widths[0]
    operands = require_integer("the number of operands", operands, 1, MAX_OPERANDS.get(function))
    if len(widths) not in (1, operands):
        raise LimenError(f"{function} of {operands} operands takes one width or {operands}, not {len(widths)}")
    widths *= operands // len(widths)
    require_integer("the number of input wires", sum(widths), 1, MAX_INPUTS)
    return widths


def _compare(inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    def published() -> Iterator[Plan]:
        for plan in paper.comparison_plans(max(widths)):
            yield replace(_loosened(plan, widths), make=partial(_on_aligned, plan, signed))

    return Task(
        inputs, {"out": 1}, 3, lambda budget: [comparison_plan(widths[0], widths[1], signed, budget)], published
    )


def _on_aligned(plan: Plan, signed: bool, builder: Builder, *operands: Sequence[Bit]) -> list[Bit]:
    return plan.make(builder, *aligned(operands, signed))


def _loosened(plan: Plan, widths: Sequence[int]) -> Plan:
    """Floors for operands of one width are too high where the narrower one is padded."""
    if min(widths) == max(widths):
        return plan
    return replace(plan, gates=plan.gates // 8, depth=min(plan.depth, max(widths) // 2, 2), fan_in=plan.fan_in // 8)


def _equal(inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    return Task(inputs, {"out": 1}, 2, lambda budget: [equality_plan(widths[0], widths[1], signed, budget)])


def _of_two(make_total: Callable[..., Total], inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    total = make_total(widths, signed)

    def published() -> list[Plan]:
        return [_loosened(total.by(plan), widths) for plan in paper_adders(total.shape)]

    return Task(inputs, {"out": total.shape.width}, 4 + 2 * (max(widths) > 4096), partial(_totalled, total), published)


def _sum(inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    total, depth = sum_total(widths, signed), 6 + max(widths) // 128
    return Task(inputs, {"out": total.shape.width}, depth, partial(_totalled, total), partial(_block_save, total))


def _multiply(inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    own, published = partial(product_offers, widths, signed), partial(_block_save, product_total(widths, signed))
    return Task(inputs, {"out": sum(widths)}, 6 + 2 * ((sum(widths) - 1) // 64).bit_length(), own, published)


def _divide(inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    outputs, depth = {"out": widths[0], "remainder": min(widths)}, (widths[0] + 4 if widths[0] <= 16 else 6 * widths[0])
    return Task(inputs, outputs, depth + 10 * signed, partial(division_offers, widths[0], widths[1], signed))


def _sort(inputs: dict[str, int], widths: list[int], signed: bool) -> Task:
    outputs = {f"out{i}": max(widths) for i in range(len(widths))}
    return Task(inputs, outputs, 4, partial(sorting_plans, widths, signed))


def _totalled(total: Total, budget: Budget) -> list[Plan | None]:
    plan = sum_plan(total.shape, budget)
    return [plan and total.by(plan)]


def _block_save(total: Total) -> list[Plan]:
    return [total.by(plan) for plan in paper.column_plans(total.shape.heights, total.shape.width)]


_ON_NUMBERS: dict[str, Callable[[dict[str, int], list[int], bool], Task]] = {
    "compare": _compare,
    "equal": _equal,
    "add": partial(_of_two, sum_total),
    "subtract": partial(_of_two, difference_total),
    "sum": _sum,
    "multiply": _multiply,
    "divide": _divide,
    "sort": _sort,
}

# How to state each function, and what it takes beside `bits`.
_FUNCTIONS: dict[str, tuple[Callable[..., Task], tuple[str, ...]]] = {
    "parity": (_parity, ()),
    "majority": (_symmetric, ("weights",)),
    "symmetric": (_symmetric, ("counts", "weights")),
    "popcount": (_popcount, ()),
    "table": (_table, ("table",)),
    **{name: (_on_numbers, ("signed", "operands")[: 1 + (name in MAX_OPERANDS)]) for name in _ON_NUMBERS},
}
