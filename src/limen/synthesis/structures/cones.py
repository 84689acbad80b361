"""Cones of logic with so few leaves that their function can be written out, and built afresh."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from limen.circuit.truth import TruthTable
from limen.constructions.lookup.plans import table_plans
from limen.constructions.lookup.threshold import lightest_gate, one_gate
from limen.constructions.plan import Budget, cheapest, on_wires
from limen.synthesis.covering import Cell, Operation
from limen.synthesis.structures.cells import Block
from limen.synthesis.structures.order import in_order
from limen.synthesis.structures.sums import Sum

Cells = Mapping[int, Cell]
Truths = NDArray[np.bool_]

_MOST_INPUTS = 16
_MOST_ENTRIES = 2**20  # of all tables together, since planning takes time for each
_LEAST_ENTRIES = 2**14  # that one table counts for
_CELLS_PER_INPUT = 4  # a thinner cone maps well as it is
_MOST_LEAVES = 24
_MOST_CASES = 2**20
_MOST_COMPARISONS = 1_000


def table_blocks(cells: Cells, roots: Sequence[int], budget: Budget, at_any_cost: bool) -> Iterator[Block]:
    """Roots that depend on a few inputs, by the constructions for symmetric functions and tables."""
    supports, entries = _supports(cells, (), _MOST_INPUTS), 0
    waiting = sorted({root for root in roots if root in supports}, key=lambda root: (-len(supports[root]), root))
    while waiting:
        leaves = sorted(supports[waiting[0]])
        group = [root for root in waiting if supports[root] <= supports[waiting[0]]]
        waiting, cone = [root for root in waiting if root not in group], _cone(cells, group, leaves)
        size = max(len(group) << len(leaves), _LEAST_ENTRIES)
        if entries + size > _MOST_ENTRIES or not (at_any_cost or len(cone) >= _CELLS_PER_INPUT * len(leaves)):
            continue
        entries, rows = entries + size, np.arange(2 ** len(leaves))
        truths = _evaluated(cone, {leaf: (rows >> bit & 1) > 0 for bit, leaf in enumerate(leaves)})
        plan = cheapest(table_plans(TruthTable(np.array([truths[root] for root in group]), {}, {}), budget))
        if plan and (at_any_cost or 2 * plan.gates < len(cone)):
            yield Block(on_wires(plan.make, [len(leaves)]), _literals(leaves), _literals(group))


def comparison_blocks(cells: Cells, outputs: Sequence[int], sums: Sequence[Sum], budget: Budget) -> Iterator[Block]:
    """Nodes that only compare whole sums, each as one gate on what the sums add up."""
    owners = {digit >> 1: total for total in sums for digit in total.digits.values()}
    supports = _supports(cells, owners, _MOST_LEAVES)
    read = (outputs, *(cell.literals for node, cell in cells.items() if node not in supports))
    roots = dict.fromkeys(literal >> 1 for literals in read for literal in literals)
    comparing = (root for root in roots if root in supports and not owners.keys().isdisjoint(supports[root]))
    for root in islice(comparing, _MOST_COMPARISONS):
        leaves = sorted(supports[root])
        totals = list(dict.fromkeys(owners.get(leaf) or Sum([[2 * leaf]], {0: 2 * leaf}, 0) for leaf in leaves))
        shape = [1 + sum(len(column) << place for place, column in enumerate(total.columns)) for total in totals]
        if math.prod(shape) > _MOST_CASES or sum(len(total.literals) for total in totals) > budget.fan_in:
            continue
        axes = zip(totals, np.indices(shape, sparse=True), strict=True)
        digits = {d >> 1: (axis >> place & 1) != (d & 1) for total, axis in axes for place, d in total.digits.items()}
        if found := lightest_gate(np.broadcast_to(_evaluated(_cone(cells, [root], leaves), digits)[root], shape)):
            scaled = zip(totals, found[0], strict=True)
            weights = [k << place for total, k in scaled for place, column in enumerate(total.columns) for _ in column]
            if max(map(abs, weights)) <= budget.weight:
                literals = tuple(literal for total in totals for literal in total.literals)
                yield Block(on_wires(partial(one_gate, weights, found[1]), [len(weights)]), literals, (2 * root,))


def _literals(nodes: Sequence[int]) -> tuple[int, ...]:
    return tuple(2 * node for node in nodes)


def _supports(cells: Cells, stops: Container[int], most: int) -> dict[int, frozenset[int]]:
    """The inputs and `stops` on which each cell depends, if they are few."""
    supports: dict[int, frozenset[int]] = {}
    for node, cell in cells.items():
        sources = [literal >> 1 for literal in cell.literals if literal > 1]
        if node in stops:
            supports[node] = frozenset([node])
        elif all(source in supports or source not in cells for source in sources):
            support = frozenset[int]().union(*(supports.get(source, (source,)) for source in sources))
            if 0 < len(support) <= most:
                supports[node] = support
    return supports


def _cone(cells: Cells, roots: Sequence[int], leaves: Sequence[int]) -> Cells:
    return {node: cells[node] for node, _ in in_order(cells, {}, _literals(roots), leaves)}


def _evaluated(cone: Cells, leaves: Mapping[int, Truths]) -> dict[int, Truths]:
    truths = {0: np.zeros((), np.bool_), **leaves}
    for node, (operation, literals, inverted, table) in cone.items():
        operands = [truths[literal >> 1] ^ bool(literal & 1) for literal in literals]
        count = sum((operand.astype(np.uint8) for operand in operands[:3]), np.zeros((), np.uint8))
        match operation:
            case Operation.AND:
                value = count == len(operands)
            case Operation.MAJORITY:
                value = count >= 2
            case Operation.OTHER:
                value = table >> operands[0] + 2 * operands[1] + 4 * operands[2] & 1 > 0
            case _:
                value = count & 1 > 0
        truths[node] = value ^ bool(inverted)
    return truths
