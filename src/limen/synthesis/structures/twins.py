"""Finds nodes that are equal on every input, however far apart: simulation proposes, and SAT proves."""

from collections.abc import Sequence
from itertools import islice

from limen.logic.copying import copy_of, logic_node
from limen.logic.network import FALSE, LEAF, XOR, Network
from limen.proof.deadline import Deadline
from limen.proof.miter import Miter
from limen.proof.signatures import Signatures
from limen.proof.solver import Definition, Solver
from limen.proof.vectors import neighbours, telling_vectors
from limen.simulation.lanes import BLOCK_WORDS
from limen.synthesis.structures.logic import Logic

_BATCHES = 24
_CONFLICTS = 100  # for one question; unlike a time limit, it gives the same answer on every machine
_NEAR_NODES = 48
_MOST_FAR_QUESTIONS = 3_000  # each needs all the logic behind its nodes
_FAR_WORK = 100_000_000  # such questions, times the nodes


class Twins:
    def __init__(self, logic: Logic, nodes: list[int]) -> None:
        """`nodes` start with the constant. Only they are compared, each with those before it."""
        self._inputs = range(1, logic.inputs + 1)
        self._far_questions = min(_MOST_FAR_QUESTIONS, _FAR_WORK // len(nodes))
        self._signatures = Signatures(Miter(logic.network, [2 * node for node in self._inputs], []), nodes)
        for batch in islice(telling_vectors(logic.ports, BLOCK_WORDS), _BATCHES):
            self._signatures.observe(batch)
        self._definitions = definitions_of(logic.network)
        self._solver = Solver(self._definitions)

    def first(self, literal: int) -> int:
        """The first literal that is proved equal to this one, which may be itself."""
        node = literal >> 1
        while (alike := self._signatures.first_alike(node)) != 2 * node:
            can_differ = may_differ(Solver(self._near(node, alike >> 1)), 2 * node, alike)
            if can_differ is not False:
                self._far_questions -= 1
                can_differ = may_differ(self._solver, 2 * node, alike) if self._far_questions >= 0 else None
            if can_differ is False:
                self.join(node, alike)
                return alike ^ literal & 1
            if can_differ is None:
                break
            self._signatures.observe(neighbours(len(self._inputs), self._solver.values(self._inputs)))
        return literal

    def join(self, node: int, literal: int) -> None:
        """Take a node to equal an earlier literal, so that later questions need not look at its own logic."""
        self._definitions[node] = (2 * node, XOR, (FALSE, FALSE, literal))

    def _near(self, *nodes: int) -> dict[int, Definition]:
        """The logic just behind some nodes. It leaves the rest free, so it can prove them equal but not different."""
        near, pending = dict[int, Definition](), [*nodes]
        for node in pending:
            if node in self._definitions and node not in near and len(near) < _NEAR_NODES:
                near[node] = self._definitions[node]
                pending += (literal >> 1 for literal in near[node][2])
        return near


def definitions_of(network: Network) -> dict[int, Definition]:
    rows = enumerate(network.table().tolist())
    return {node: (2 * node, kind, operands) for node, (kind, *operands) in rows if kind != LEAF}


def may_differ(solver: Solver, a: int, b: int, conflicts: int = _CONFLICTS) -> bool | None:
    for case in ([a, b ^ 1], [a ^ 1, b]):
        if (answer := solver.satisfiable(case, conflicts, Deadline())) is not False:
            return answer
    return False


def merged(logic: Logic) -> Logic:
    """The same logic with each node replaced by its first twin."""
    rows, network = list(logic.rows()), Network()
    copies = dict(enumerate([FALSE, *network.leaves(logic.inputs)]))
    twins = Twins(logic, [*copies, *(node for node, _, _ in rows)])

    def copied(literals: Sequence[int]) -> list[int]:
        return [copy_of(copies, literal) for literal in literals]

    firsts = {copy >> 1: 2 * node for node, copy in copies.items()}  # the first twin of each node of the copy
    for node, kind, operands in rows:
        copy = logic_node(network, kind, *copied(operands))
        if copy >> 1 not in firsts:
            firsts[copy >> 1] = twins.first(2 * node) ^ copy & 1
        if (twin := copy_of(firsts, copy)) != 2 * node:
            twins.join(node, twin)
            (copy,) = copied([twin])
        copies[node] = copy
    return Logic(network, logic.ports, copied(logic.outputs))
