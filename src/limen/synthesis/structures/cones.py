"""Cones of cells with so few leaves that their function can be written out."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from limen.synthesis.covering import Cell, Operation
from limen.synthesis.structures.order import in_order

Cells = Mapping[int, Cell]
Truths = NDArray[np.bool_]


def literals_of(nodes: Sequence[int]) -> tuple[int, ...]:
    return tuple(2 * node for node in nodes)


def supports_of(cells: Cells, most: int) -> dict[int, frozenset[int]]:
    """The inputs on which each cell depends, if they are few."""
    supports: dict[int, frozenset[int]] = {}
    for node, cell in cells.items():
        sources = [literal >> 1 for literal in cell.literals if literal > 1]
        if all(source in supports or source not in cells for source in sources):
            support = frozenset[int]().union(*(supports.get(source, (source,)) for source in sources))
            if 0 < len(support) <= most:
                supports[node] = support
    return supports


def cone_of(cells: Cells, roots: Sequence[int], leaves: Sequence[int]) -> Cells:
    return {node: cells[node] for node, _ in in_order(cells, {}, literals_of(roots), leaves)}


def evaluated(cone: Cells, leaves: Mapping[int, Truths]) -> dict[int, Truths]:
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
