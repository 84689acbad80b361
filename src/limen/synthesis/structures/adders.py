"""Completes adders of which optimisation has left only half in plain sight.

Each rule proposes cells. Where a node is proved to have a proposed cell's function, it takes that cell.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from limen.logic.network import FALSE, Network
from limen.synthesis.covering import Cell, Operation, paired
from limen.synthesis.structures.logic import Logic
from limen.synthesis.structures.order import in_order
from limen.synthesis.structures.twins import Twins

Cells = dict[int, Cell]


class Proposal(NamedTuple):
    literal: int
    cell: Cell  # which computes the literal
    suits: Callable[[int], bool] = bool  # whether a node may take it


def with_whole_adders(logic: Logic, cells: Cells) -> Cells:
    for rule in (_sums, _carries, _sums, _hidden_carries, _joined_carries, _conditional_sums):
        known = dict(cells)  # a rule may add the cells that its proposals read
        if not (proposals := list(rule(logic.network, known))):
            continue
        nodes = dict.fromkeys([*range(logic.inputs + 1), *cells, *(literal >> 1 for literal, _, _ in proposals)])
        twins, preferred = Twins(logic, [*nodes]), dict[int, Cell]()
        unsettled = cells.keys() - _in_whole_adders(cells)
        for literal, cell, suits in proposals:
            twin = literal if literal >> 1 in cells else twins.first(literal)
            if twin >> 1 in unsettled and suits(twin >> 1):
                preferred.setdefault(twin >> 1, cell._replace(inverted=twin & 1))
        if preferred:
            cells = paired(dict(in_order(known, preferred, logic.outputs)))
    return cells


def _nodes(literals: Sequence[int]) -> frozenset[int]:
    return frozenset(literal >> 1 for literal in literals)


def _cell(network: Network, cells: Cells, operation: Operation, operands: Sequence[int]) -> int:
    """The literal of an AND, XOR or majority, which gets a cell if it has none."""
    literal = (network.xor if operation == Operation.XOR else network.majority)(*[FALSE, *operands][-3:])
    if literal >> 1 not in {FALSE, *_nodes(operands)}:
        cells.setdefault(literal >> 1, Cell(operation, tuple(operands), literal & 1))
    return literal


def _of_kind(cells: Cells, operation: Operation) -> Cells:
    return {node: cell for node, cell in cells.items() if cell.operation == operation and len(cell.literals) > 1}


def _in_whole_adders(cells: Cells) -> set[int]:
    sums, carries = _of_kind(cells, Operation.XOR), _of_kind(cells, Operation.MAJORITY)
    whole = {cell.literals for cell in sums.values()} & {cell.literals for cell in carries.values()}
    return {node for node, cell in (sums | carries).items() if cell.literals in whole}


def _carries(network: Network, cells: Cells) -> Iterator[Proposal]:
    """The majority of any three whose XOR is a node. It turns lookahead adders and compressors back into plain ones."""
    xors, settled = _of_kind(cells, Operation.XOR), _in_whole_adders(cells)
    for node, cell in xors.items():
        triples = [cell.literals]
        for inner in cell.literals:
            if inner >> 1 in xors and len(xors[inner >> 1].literals) == 2:
                others = [literal for literal in cell.literals if literal != inner]
                third = others[0] if len(others) == 1 else _cell(network, cells, Operation.XOR, others)
                triples.append((*xors[inner >> 1].literals, third))
        for a, b, c in (triple for triple in triples if len(_nodes(triple)) == 3 and node not in settled):
            for literals in product((a, a ^ 1), (b, b ^ 1), (c,)):
                yield Proposal(network.majority(*literals), Cell(Operation.MAJORITY, literals, 0))


def _sums(network: Network, cells: Cells) -> Iterator[Proposal]:
    """The XOR of the operands of each majority, and of each AND that may be the carry of a half adder."""
    xors, majorities = _of_kind(cells, Operation.XOR), _of_kind(cells, Operation.MAJORITY)
    present, results = {cell.literals for cell in xors.values()}, xors.keys() | majorities.keys()
    read = {node for literals in present for node in _nodes(literals)}
    for node, cell in (majorities | _of_kind(cells, Operation.AND)).items():
        joins_adders = node in majorities or _nodes(cell.literals) <= results
        if cell.literals not in present and (joins_adders or _nodes(cell.literals) & read):
            suits = node.__ne__ if joins_adders else xors.__contains__  # an XOR of three may have swallowed the pair
            yield Proposal(network.xor(*cell.literals), Cell(Operation.XOR, cell.literals, 0), suits)


def _hidden_carries(network: Network, cells: Cells) -> Iterator[Proposal]:
    """A carry that is no node, because it was merged with the half adder in which it meets the carry before it."""
    xors, settled = _of_kind(cells, Operation.XOR), _in_whole_adders(cells)
    carries = {cell.literals: 2 * node for node, cell in cells.items() if cell.operation != Operation.XOR}
    for a, b, c in (cell.literals for node, cell in xors.items() if len(cell.literals) == 3 and node not in settled):
        earlier = [carries[xors[n].literals] for n in _nodes((a, b, c)) if n in xors and xors[n].literals in carries]
        for other, *literals in product(earlier, (a, a ^ 1), (b, b ^ 1), (c,)):
            carry = _cell(network, cells, Operation.MAJORITY, literals)
            yield Proposal(network.xor(carry, other), Cell(Operation.XOR, (carry, other), 0))
            for pair in product((carry, carry ^ 1), (other, other ^ 1)):
                yield Proposal(network.majority(FALSE, *pair), Cell(Operation.AND, pair, 0))


def _joined_carries(network: Network, cells: Cells) -> Iterator[Proposal]:
    """An OR of two carries that are never both 1 is their sum."""
    xors = {cell.literals for cell in _of_kind(cells, Operation.XOR).values()}
    carries = {node for node, cell in cells.items() if cell.operation != Operation.XOR and cell.literals in xors}
    for node, cell in _of_kind(cells, Operation.AND).items():
        if _nodes(cell.literals) <= carries and cell.literals not in xors:
            a, b = (literal ^ 1 for literal in cell.literals)
            yield Proposal(network.xor(a, b), Cell(Operation.SUM, (a, b, FALSE), 0), suits=node.__eq__)


def _conditional_sums(network: Network, cells: Cells) -> Iterator[Proposal]:
    """A bit of x + y if q, else of x, as in dividers. It is the sum bit of x, q·y and q·z, with the carry q·c."""
    xors = _of_kind(cells, Operation.XOR)
    conditions = defaultdict[frozenset[int], dict[int, None]](dict)  # what each XOR is ANDed with, in a fixed order
    for cell in _of_kind(cells, Operation.AND).values():
        for one, other in (cell.literals, cell.literals[::-1]):
            if one >> 1 in xors:
                conditions[_nodes(xors[one >> 1].literals)][other] = None

    upright = set[int]()  # a majority may be inverted whole, and all those of one chain should be alike
    for node, cell in _of_kind(cells, Operation.MAJORITY).items():
        flip = int(any(literal ^ 1 in upright for literal in cell.literals))
        literals, carry = [literal ^ flip for literal in cell.literals], 2 * node ^ cell.inverted ^ flip
        upright.add(carry)
        for y, z in combinations(literals, 2):
            x = sum(literals) - y - z
            for q in conditions[_nodes(literals)] | conditions[_nodes((y, z))]:
                if q >> 1 in _nodes([*literals, carry]):
                    continue
                gated = [_cell(network, cells, Operation.AND, (q, literal)) for literal in (y, z, carry)]
                yield Proposal(network.xor(x, *gated[:2]), Cell(Operation.SUM, (x, *gated), 0))
