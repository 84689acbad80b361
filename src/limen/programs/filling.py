"""Writes a skeleton out as a circuit, with a copy of the chosen construction in each hole."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import cast

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.draft import Draft, require_size
from limen.programs.recipes import Linear
from limen.programs.scheduling import Choice
from limen.programs.skeleton import Hole, Row, Skeleton, applied


def filled(skeleton: Skeleton, choice: Choice, outputs: Sequence[int]) -> tuple[Draft, list[int]]:
    """The draft, and its literal for each output."""
    circuits = [design.circuit for design in choice.values()]
    require_size(sum(len(c.kinds) - c.input_count for c in circuits), sum(len(c.sources) for c in circuits))
    draft = Draft()
    nodes: list[int] = []

    def literal(own: int) -> int:
        return 2 * nodes[own >> 1] + (own & 1)

    for kind, stretch in groupby(skeleton.rows, type):
        if kind is Row:
            rows = cast(list[Row], list(stretch))
            nodes += range(len(draft.kinds), len(draft.kinds) + len(rows))
            draft.extend(rows, nodes)
        elif kind is Hole:
            for hole in cast(Iterator[Hole], stretch):
                nodes += _copy(draft, choice[len(nodes)].circuit, list(map(literal, hole.operands)))
    return draft, list(map(literal, outputs))


def _copy(draft: Draft, circuit: Circuit, operands: list[int]) -> list[int]:
    """The nodes of its outputs. They are all new and distinct, as the skeleton took them to be."""
    literals = list(operands)
    rows: dict[int, tuple[int, Terms, int]] = {}
    for run, kind, own, bias in circuit.runs():
        if kind != Kind.INPUT:
            row = kind, *applied(Linear(tuple(own.values()), bias), [literals[source] for source in own])
            rows |= dict.fromkeys(run, row)
            first = draft.add(*row, copies=len(run))
            literals += range(2 * first, 2 * (first + len(run)), 2)
    results: dict[int, None] = {}
    for node in circuit.output_nodes.tolist():
        if node not in rows:
            results[draft.gate([literals[node]], [1], 1) >> 1] = None
        else:
            results[draft.add(*rows[node]) if literals[node] >> 1 in results else literals[node] >> 1] = None
    return list(results)
