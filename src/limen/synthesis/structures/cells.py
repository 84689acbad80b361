"""A net from cells, in which a full adder is two gates, and blocks stand in for some of the cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from limen.circuit.circuit import Circuit
from limen.constructions.arithmetic.cells import majority_adder, pairwise_adder
from limen.constructions.plan import Budget, on_wires
from limen.logic.copying import copy_of
from limen.logic.network import FALSE
from limen.synthesis.covering import Cell, Operation
from limen.synthesis.net import Net
from limen.synthesis.structures.logic import Logic
from limen.synthesis.structures.order import in_order


@dataclass(frozen=True, eq=False)
class Block:
    """A circuit on `literals`, whose outputs equal `results`."""

    circuit: Circuit
    literals: tuple[int, ...]
    results: tuple[int, ...]


def net_of(logic: Logic, cells: Mapping[int, Cell], blocks: Iterable[Block], budget: Budget) -> Net:
    net = Net(logic.inputs)
    literals, results = dict(enumerate([FALSE, *net.inputs])), dict[Block, dict[int, int]]()

    def operands(cell: Cell | Block) -> list[int]:
        return [copy_of(literals, literal) for literal in cell.literals]

    preferred = {result >> 1: block for block in blocks for result in block.results}
    for node, cell in in_order(cells, preferred, logic.outputs):
        if isinstance(cell, Cell):
            literals[node] = _add_cell(net, cell, operands(cell), budget) ^ cell.inverted
            continue
        if cell not in results:
            made = zip(cell.results, net.graft(cell.circuit, operands(cell)), strict=True)
            results[cell] = {result >> 1: literal ^ result & 1 for result, literal in made}
        literals[node] = results[cell][node]
    net.outputs = [copy_of(literals, literal) for literal in logic.outputs]
    return net.pruned()


def _add_cell(net: Net, cell: Cell, operands: Sequence[int], budget: Budget) -> int:
    def at_least(literals: Sequence[int], count: int) -> int:
        return net.add(((literal, 1) for literal in literals), -count)

    if cell.operation == Operation.AND:
        return at_least(operands, len(operands))
    if cell.operation == Operation.OTHER:
        result = FALSE
        for row in (row for row in range(8) if cell.truth >> row & 1):
            a, b, c = (literal ^ (~row >> i & 1) for i, literal in enumerate(operands))
            result = at_least([result, at_least([a, at_least([b, c], 2)], 2)], 1)
        return result
    if budget.fan_in < 4 or budget.weight < 2:
        return net.graft(_light_adder(budget.fan_in), [*operands, FALSE])[cell.operation == Operation.MAJORITY]
    if cell.operation == Operation.MAJORITY:
        return at_least(operands, 2)
    *added, carry = operands if cell.operation == Operation.SUM else [*operands, at_least(operands, 2)]
    return net.add([*((literal, 1) for literal in added), (carry, -2)], -1, span=(-1, 0))


@cache
def _light_adder(fan_in: int) -> Circuit:
    return on_wires(pairwise_adder if fan_in < 3 else majority_adder, [3])
