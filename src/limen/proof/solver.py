"""A SAT solver that learns of a network's nodes only when a question needs them."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product

from pysat.solvers import Cadical195  # type: ignore[import-untyped]

from limen.logic.network import FALSE, MAJORITY, TRUE
from limen.proof.deadline import Deadline

Definition = tuple[int, int, Sequence[int]]  # a literal, and the kind and operands of the logic that it equals

_SLICE = 1000  # CaDiCaL cannot be interrupted, so the clock is read after this many conflicts
_STALE_QUESTIONS, _STALE_VARIABLES = 200, 2000


class Solver:
    def __init__(self, definitions: Mapping[int, Definition]) -> None:
        """`definitions` may grow. A node that has none is free."""
        self._definitions = definitions
        self._start_afresh()

    def satisfiable(self, literals: Sequence[int], conflicts: int, deadline: Deadline) -> bool | None:
        """Whether the literals can all be 1, or None if it takes more conflicts to tell."""
        if self._questions > _STALE_QUESTIONS and len(self._variables) > _STALE_VARIABLES:
            self._start_afresh()  # each answer pays for all the nodes of earlier questions
        self._questions += 1
        self._load(literals)
        answer: bool | None = None
        while answer is None and conflicts > 0:
            deadline.check()
            self._backend.conf_budget(min(_SLICE, conflicts))
            answer, conflicts = self._backend.solve_limited(self._numbered(literals)), conflicts - _SLICE
        if answer is False:
            self._add_clause([literal ^ 1 for literal in literals])
        return answer

    def values(self, nodes: Sequence[int]) -> dict[int, bool]:
        """After a yes: the value of each of these nodes that the solver knows of, by its place in the list."""
        model, variables = self._backend.get_model(), self._variables
        return {place: model[variables[node] - 1] > 0 for place, node in enumerate(nodes) if node in variables}

    def _start_afresh(self) -> None:
        self._backend, self._variables, self._questions = Cadical195([[-1]]), {FALSE: 1}, 0

    def _load(self, literals: Sequence[int]) -> None:
        pending, fresh = list(literals), []
        while pending:
            if (node := pending.pop() >> 1) not in self._variables:
                self._variables[node] = len(self._variables) + 1
                if node in self._definitions:
                    fresh.append(self._definitions[node])
                    pending += fresh[-1][2]
        for definition in fresh:
            for clause in _clauses(*definition):
                self._add_clause(clause)

    def _add_clause(self, literals: Sequence[int]) -> None:
        if TRUE not in literals:
            self._backend.add_clause(self._numbered([literal for literal in literals if literal != FALSE]))

    def _numbered(self, literals: Sequence[int]) -> list[int]:
        return [-self._variables[n >> 1] if n & 1 else self._variables[n >> 1] for n in literals]


def _clauses(result: int, kind: int, operands: Sequence[int]) -> list[tuple[int, ...]]:
    if kind == MAJORITY:
        return [(a ^ flip, b ^ flip, result ^ flip ^ 1) for a, b in combinations(operands, 2) for flip in (0, 1)]
    a, b, c = operands
    return [(a ^ i, b ^ j, c ^ k, result ^ i ^ j ^ k ^ 1) for i, j, k in product((0, 1), repeat=3)]
