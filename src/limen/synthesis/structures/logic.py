"""A function as ordinary logic, and the other shapes that aigverse's optimisers give it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from aigverse import algorithms
from aigverse.networks import Aig

from limen.circuit.circuit import Circuit
from limen.circuit.ports import Port
from limen.logic.copying import cone, copy_of
from limen.logic.lowering import lower
from limen.logic.network import FALSE, LEAF, MAJORITY, Network
from limen.synthesis.covering import Cell, Operation
from limen.synthesis.net import Net

_LEAST_SHRINKAGE = 0.98


class Logic(NamedTuple):
    """A network whose only leaves are the inputs, and the literal of each output."""

    network: Network
    ports: Sequence[Port]
    outputs: list[int]

    @property
    def inputs(self) -> int:
        return sum(port.width for port in self.ports)

    def rows(self) -> Iterator[tuple[int, int, list[int]]]:
        """(node, kind, operands) for each node that an output needs, but for the leaves."""
        table = self.network.table()
        nodes = cone(table, self.outputs)
        rows = zip(nodes, table[nodes].tolist(), strict=True)
        return ((node, kind, operands) for node, (kind, *operands) in rows if kind != LEAF)

    def of_cells(self, cells: Mapping[int, Cell]) -> "Logic":
        """The same function with a node for each cell of its cover, and no others."""
        network = Network()
        literals = dict(enumerate([FALSE, *network.leaves(self.inputs)]))
        for node, (operation, operands, inverted, truth) in cells.items():
            given = [copy_of(literals, literal) for literal in operands]
            if operation == Operation.AND:
                literal = network.any_of(literal ^ 1 for literal in given) ^ 1
            elif operation == Operation.OTHER:
                rows = ([bit ^ (row >> i & 1) for i, bit in enumerate(given)] for row in range(8) if truth >> row & 1)
                literal = network.any_of(network.any_of(row) ^ 1 for row in rows)
            else:
                literal = (network.majority if operation == Operation.MAJORITY else network.xor)(*given[:3])
            literals[node] = literal ^ inverted
        return Logic(network, self.ports, [copy_of(literals, output) for output in self.outputs])

    def of_net(self, net: Net) -> "Logic":
        return logic_of(net.circuit(self.ports, ()))


def logic_of(circuit: Circuit) -> Logic:
    network = Network()
    literals = lower(circuit, network, network.leaves(circuit.input_count))
    return Logic(network, circuit.inputs, [literals[node] for node in circuit.output_nodes.tolist()])


def resubstituted(logic: Logic, keep_depth: bool = False) -> Logic:
    """Makes nodes from neighbours that are there anyway. It often reveals adders."""
    return _through(logic, partial(algorithms.aig_resubstitution, max_pis=8, preserve_depth=keep_depth))


def refactored(logic: Logic) -> Logic:
    return _through(logic, partial(algorithms.sop_refactoring, allow_zero_gain=True))


def rewritten(logic: Logic) -> Logic:
    return _through(logic, partial(algorithms.aig_cut_rewriting, allow_zero_gain=True))


def balanced(logic: Logic, everywhere: bool = True) -> Logic:
    """Rewrites small cones as sums of products in which late signals come last, perhaps only on the longest paths."""
    return _through(logic, partial(algorithms.balancing, only_on_critical_path=not everywhere))


def minimised(logic: Logic) -> Iterator[Logic]:
    """Rounds of all the optimisers, for as long as the logic shrinks."""
    size = math.inf
    while (smaller := len(logic.network.table())) < _LEAST_SHRINKAGE * size:
        logic, size = resubstituted(rewritten(refactored(logic))), smaller
        yield logic


def _through(logic: Logic, optimise: Callable[[Aig], Aig | None]) -> Logic:
    aig = optimise(_aig_of(logic))
    assert aig is not None
    listed, network = aig.to_index_list(), Network()
    literals = [FALSE, *network.leaves(logic.inputs)]
    for a, b in listed.gates():
        literals.append(network.majority(FALSE, copy_of(literals, a), copy_of(literals, b)))
    return Logic(network, logic.ports, [copy_of(literals, output) for output in listed.pos()])


def _aig_of(logic: Logic) -> Aig:
    aig = Aig()
    signals = dict(enumerate([aig.get_constant(False), *(aig.create_pi() for _ in range(logic.inputs))]))
    for node, kind, operands in logic.rows():
        a, b, c = (signals[literal >> 1] ^ bool(literal & 1) for literal in operands)
        if operands[0] == FALSE:
            signals[node] = aig.create_and(b, c) if kind == MAJORITY else aig.create_xor(b, c)
        else:
            signals[node] = aig.create_maj(a, b, c) if kind == MAJORITY else aig.create_xor3(a, b, c)
    for literal in logic.outputs:
        aig.create_po(signals[literal >> 1] ^ bool(literal & 1))
    return aig
