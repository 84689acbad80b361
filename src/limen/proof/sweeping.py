"""SAT sweeping: prove inner nodes equal and merge them, from the inputs up, until no difference is left.

A difference is just a node that looks like the constant 0. Each pass allows the solver more conflicts than the last,
so that no hard question holds up the easy ones behind it.
"""

from collections.abc import Container, Sequence
from functools import partial
from itertools import islice

from limen.circuit.ports import Port
from limen.logic.copying import copy_of, logic_node
from limen.logic.network import FALSE, Network
from limen.proof.deadline import Deadline
from limen.proof.miter import Miter, Vector, unsettled
from limen.proof.signatures import Signatures
from limen.proof.solver import Definition, Solver
from limen.proof.vectors import neighbours, telling_vectors
from limen.simulation.lanes import BLOCK_WORDS

_FIRST_BATCHES = 32
_FIRST_CONFLICTS, _GROWTH = 4000, 4
_MOST_HASTE = 20  # each question given up in a pass makes the rest of it less patient, up to this factor


class Sweeper:
    """Copies a miter into a new network, in which nodes that are proved equal are one."""

    def __init__(self, miter: Miter, ports: Sequence[Port]) -> None:
        self._source, self._signatures = miter, Signatures(miter, miter.nodes)
        self._first_vectors = islice(telling_vectors(ports, BLOCK_WORDS), _FIRST_BATCHES)
        self._network, self._definitions = Network(), dict[int, Definition]()
        self._inputs = self._network.leaves(len(miter.inputs))
        self._copies = {0: FALSE} | {old >> 1: new for old, new in zip(miter.inputs, self._inputs, strict=True)}
        self._copy_of = partial(copy_of, self._copies)
        self._solver, self._conflicts = Solver(self._definitions), _FIRST_CONFLICTS
        self.merged: dict[int, int] = {}  # a node of the source -> an earlier literal of it, proved equal

    def remainder(self) -> Miter:
        """The miter with every merge so far, even those of an unfinished pass."""
        for node, kind, *operands in self._source.rows:
            self._copy(node, kind, operands)
        return Miter(self._network, self._inputs, unsettled([*map(self._copy_of, self._source.differences)]))

    def run(self, deadline: Deadline) -> Vector | None:
        """A vector on which the circuits differ, or None once it is proved that there is none."""
        for batch in self._first_vectors:
            if (vector := self._signatures.observe(batch)) is not None:
                return vector
            deadline.check()
        while (remainder := self.remainder()).differences:
            if (vector := self._sweep(set(remainder.nodes), deadline)) is not None:
                return vector
            self._conflicts *= _GROWTH
        return None

    def _sweep(self, needed: Container[int], deadline: Deadline) -> Vector | None:
        given_up = 0
        for node, kind, *operands in self._source.rows:
            deadline.check()
            is_needed, literal = self._copies[node] >> 1 in needed, self._copy(node, kind, operands)
            while is_needed and node not in self.merged:
                alike, conflicts = self._signatures.first_alike(node), self._conflicts // min(1 + given_up, _MOST_HASTE)
                can_differ = self._can_differ(literal, self._copy_of(alike), conflicts, deadline)
                given_up += can_differ is None
                if can_differ is False and alike >> 1 != node:
                    self.merged[node], self._copies[node] = alike, self._copy_of(alike)
                if not can_differ:
                    break
                known = self._solver.values([literal >> 1 for literal in self._inputs])
                if (vector := self._signatures.observe(neighbours(len(self._inputs), known))) is not None:
                    return vector
        return None

    def _can_differ(self, a: int, b: int, conflicts: int, deadline: Deadline) -> bool | None:
        for case in ([a, b ^ 1], [a ^ 1, b]) if a != b else ():
            if (answer := self._solver.satisfiable(case, conflicts, deadline)) is not False:
                return answer
        return False

    def _copy(self, node: int, kind: int, operands: Sequence[int]) -> int:
        if node in self.merged:
            literal = self._copy_of(self.merged[node])
        else:
            a, b, c = map(self._copy_of, operands)
            literal = logic_node(self._network, kind, a, b, c)
            if literal >> 1 not in (a >> 1, b >> 1, c >> 1):
                self._definitions.setdefault(literal >> 1, (literal, kind, (a, b, c)))
        self._copies[node] = literal
        return literal
