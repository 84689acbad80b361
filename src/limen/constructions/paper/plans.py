"""The paper's constructions as plans. No list depends on a limit, and each plan's figures are floors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.truth import TruthTable
from limen.constructions.arithmetic.columns import binary
from limen.constructions.paper import addition, comparison, sums, symmetric
from limen.constructions.paper.floors import and_or as and_or_floors
from limen.constructions.paper.floors import sums as sum_floors
from limen.constructions.paper.floors import symmetric as symmetric_floors
from limen.constructions.paper.tables import RunEnds, as_runs, run_ends
from limen.constructions.plan import Plan

_OfRuns = Callable[[Builder, Sequence[Bit], Sequence[range]], Bit]


def symmetric_plans(bits: int, runs: Sequence[range]) -> list[Plan]:
    """`make(builder, bits)` gives [whether the count of ones is in one of the runs]."""
    ends = np.fromiter(chain.from_iterable((run.start, run.stop) for run in runs), np.int64, 2 * len(runs))
    return _count_plans(bits, ends.reshape(-1, 2))


def parity_plans(bits: int) -> list[Plan]:
    """`make(builder, bits)` gives [the count of ones is odd]."""
    odd = np.arange(1, bits + 1, 2, dtype=np.int64)
    return [*_count_plans(bits, np.column_stack([odd, odd + 1])), *_count_bit_plans("lemma-3", bits, 1)]


def popcount_plans(bits: int) -> list[Plan]:
    """`make(builder, bits)` gives the count of ones, in `bits.bit_length()` bits."""
    return _count_bit_plans("corollary-2", bits, bits.bit_length())


def table_plans(table: TruthTable) -> list[Plan]:
    """`make(builder, bits)` gives a bit for each output wire."""
    outputs, rows = [run_ends(values) for values in table.values], table.values.shape[1]

    def make(construction: _OfRuns, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        number = binary(builder, bits)
        return [construction(builder, [number], as_runs(ends)) for ends in outputs]

    total = symmetric_floors.Sum(wires=rows.bit_length() - 1, weight=rows // 2, most=rows - 1)
    return _run_plans("corollary-1", make, total, outputs)


def comparison_plans(width: int) -> list[Plan]:
    """`make(builder, a, b)` gives [a >= b]."""
    return [
        Plan("single-gate", lambda *operands: [comparison.single_gate(*operands)], 1, 1, 1 << width - 1, 2 * width),
        Plan("theorem-6", lambda *operands: [comparison.theorem_6(*operands)], *and_or_floors.theorem_6(width)),
    ]


def addition_plans(width: int) -> list[Plan]:
    """`make(builder, a, b)` gives the `width` + 1 bits of a + b."""
    wires = np.append(np.full(width, 2), 0)
    return [
        Plan("theorem-7", addition.theorem_7, *and_or_floors.theorem_7(width)),
        Plan("lemma-4", addition.lemma_4, *and_or_floors.lemma_4(wires, np.zeros_like(wires))),
    ]


def column_plans(heights: Sequence[int], width: int) -> list[Plan]:
    """`make(builder, columns)` gives the low `width` bits of the sum, in which a bit of column i is worth 2**i."""

    def plan(layers: int) -> Plan:
        make = partial(sums.theorem_4, width=width, layers=layers)
        return Plan("theorem-4", make, *sum_floors.theorem_4(heights, width, layers))

    most_layers = max([1, *heights[:width]]).bit_length()  # a block's sum has no more bits above any of its own
    return list(_worth_their_depth(map(plan, range(1, most_layers + 1))))


def _count_plans(bits: int, ends: RunEnds) -> list[Plan]:
    def make(construction: _OfRuns, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        return [construction(builder, bits, as_runs(ends))]

    return _run_plans("theorem-1", make, symmetric_floors.Sum(wires=bits, weight=1, most=bits), [ends])


def _run_plans(
    depth_3_name: str, make: Callable[..., list[Bit]], total: symmetric_floors.Sum, outputs: Sequence[RunEnds]
) -> list[Plan]:
    return [
        Plan(name, partial(make, construction), *symmetric_floors.of_outputs(floor, total, outputs))
        for name, construction, floor in [
            ("muroga", symmetric.muroga, symmetric_floors.muroga),
            ("minnick", symmetric.minnick, symmetric_floors.minnick),
            (depth_3_name, symmetric.theorem_1, symmetric_floors.theorem_1),
        ]
    ]


def _count_bit_plans(name: str, bits: int, width: int) -> list[Plan]:
    """The low `width` bits of the count of ones, each by Lemma 3."""

    def plan(layers: int) -> Plan:
        figures, _ = sum_floors.corollary_2([bits], width, layers)
        return Plan(name, lambda builder, column: sums.corollary_2(builder, [column], width, layers), *figures)

    return list(_worth_their_depth(map(plan, range(1, bits.bit_length() + 1))))


def _worth_their_depth(shallowest_first: Iterable[Plan]) -> Iterator[Plan]:
    """The plans that have fewer gates than every shallower one."""
    fewest = None
    for plan in shallowest_first:
        if fewest is None or plan.gates < fewest:
            fewest = plan.gates
            yield plan
