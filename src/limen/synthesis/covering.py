"""Covers a network with ANDs, XORs and majorities, which finds the full adders even in a netlist of NOR gates."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from limen.simulation import cells
from limen.simulation.cuts import TRUTH, cover
from limen.simulation.jit import Table


class Operation(Enum):
    AND = auto()
    XOR = auto()
    MAJORITY = auto()
    SUM = auto()  # an XOR of three, then their carry
    OTHER = auto()


class Cell(NamedTuple):
    operation: Operation
    literals: tuple[int, ...]
    inverted: int
    truth: int = 0  # of any other function of three


# In tenths of a gate, by operation and operands. Where adders are wanted, each half of one must pay on its own.
_COSTS = {
    False: {(Operation.XOR, 2): 29, (Operation.XOR, 3): 59, (Operation.MAJORITY, 3): 39, (Operation.AND, 2): 10},
    True: {(Operation.XOR, 2): 10, (Operation.XOR, 3): 9, (Operation.MAJORITY, 3): 9, (Operation.AND, 2): 10},
}
_COST_OF_OTHER = 150


def covered(nodes: Table, outputs: Sequence[int], with_adders: bool) -> dict[int, Cell]:
    """The cells, where an AND takes in each AND that only it reads."""
    return _joined(cells_of(nodes, outputs, with_adders), outputs)


def cells_of(nodes: Table, outputs: Sequence[int], with_adders: bool) -> dict[int, Cell]:
    """The cell of each node that needs one, in order."""
    # The functions inside an adder must count as cells too, however dear, for its cuts to be found.
    costs = np.where(cells.matches()["cost"] < cells.NO_CELL, _COST_OF_OTHER, cells.NO_CELL).astype(np.int32)
    for truth, cell in _matches().items():
        costs[truth] = _COSTS[with_adders].get((cell.operation, len(cell.literals)), 0)
    needed, cuts = cover(nodes, np.array(outputs, np.int32) >> 1, costs)
    found = {}
    for node, cut in zip(needed.tolist(), cuts.tolist(), strict=True):
        cell = _matches().get(cut[TRUTH]) or Cell(Operation.OTHER, (0, 2, 4), 0, cut[TRUTH])
        found[node] = cell._replace(literals=tuple(2 * cut[place >> 1] + (place & 1) for place in cell.literals))
    return paired(found)


@cache
def _matches() -> dict[int, Cell]:
    """For each truth table of a cut, the cell over its leaves, whose literals count from 0."""
    found: dict[int, Cell] = {}
    for size in (3, 2, 1, 0):
        for places, flips in product(combinations(range(3), size), product((0, 1), repeat=size)):
            literals = tuple(2 * place + flip for place, flip in zip(places, flips, strict=True))
            x, y, z = [*(cells.VARIABLES[literal >> 1] ^ 0xFF * (literal & 1) for literal in literals), *[0xFF] * 3][:3]
            truths = {Operation.AND: x & y} if size < 3 else {Operation.MAJORITY: x & y | z & (x | y)}
            truths |= {Operation.XOR: x ^ y ^ (z if size == 3 else 0)} if size > 1 else {}
            for operation, truth in truths.items():
                found |= {truth: Cell(operation, literals, 0), truth ^ 0xFF: Cell(operation, literals, 1)}
    return found


def paired(found: dict[int, Cell]) -> dict[int, Cell]:
    """An XOR inverts its operands as a carry of the same ones does, so that the two can share that gate."""

    def nodes(cell: Cell) -> frozenset[int]:
        return frozenset(literal >> 1 for literal in cell.literals)

    carries = {nodes(c): c.literals for c in found.values() if c.operation in (Operation.AND, Operation.MAJORITY)}
    for node, cell in found.items():
        if cell.operation == Operation.XOR and (literals := carries.get(nodes(cell))):
            found[node] = Cell(Operation.XOR, literals, (cell.inverted + sum(literals) + sum(cell.literals)) % 2)
    return found


def _joined(found: dict[int, Cell], outputs: Sequence[int]) -> dict[int, Cell]:
    read = (outputs, *(cell.literals for cell in found.values()))
    uses = Counter(literal >> 1 for literals in read for literal in literals)
    shared = {cell.literals for cell in found.values() if cell.operation == Operation.XOR}
    ands = {node for node, cell in found.items() if cell.operation == Operation.AND and cell.literals not in shared}
    inner = {2 * node + found[node].inverted for node in ands if uses[node] == 1}
    joined: dict[int, Cell] = {}
    while found:
        node, cell = found.popitem()
        pending, literals = list(cell.literals), []
        while node in ands and pending:
            if (literal := pending.pop()) in inner:
                pending += found.pop(literal >> 1).literals
            else:
                literals.append(literal)
        joined[node] = cell._replace(literals=tuple(dict.fromkeys(literals))) if node in ands else cell
    return dict(reversed(joined.items()))
