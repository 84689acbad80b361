"""Modular redundancy: whole copies of a circuit, and one vote for each output."""

from functools import partial

from limen.circuit.circuit import Circuit, Guarantee
from limen.circuit.draft import require_size
from limen.reliability.candidates import MAX_CABLE_WIDTH, Candidate, Goal, least_width
from limen.reliability.replicas import Replicas, Source
from limen.reliability.tails import half_spoiled


def modular_candidate(circuit: Circuit, goal: Goal) -> Candidate | None:
    """`goal.width` copies, or else the least odd number that meets the goal, if there is one."""
    source = Source(circuit)

    def bound(copies: int) -> float:
        """A copy with no damaged gate is right, so every vote is right unless half of the copies are spoiled."""
        return min(1.0, half_spoiled(copies, len(source.gates), goal.fault_rate))

    copies = goal.width or least_width(bound, range(1, MAX_CABLE_WIDTH + 1, 2), goal.max_failure)
    if copies is None:
        return None
    return Candidate(
        copies * len(source.gates) + source.voting_gates(goal.output_cables),
        Guarantee("modular", copies, float(goal.fault_rate), bound(copies)),
        partial(_build, source, copies, goal.output_cables),
    )


def _build(source: Source, copies: int, output_cables: bool) -> Circuit:
    terms = sum(len(node.terms) for node in source.exposed.values()) + len(source.voted_outputs)
    require_size(copies * len(source.exposed), copies * terms)
    replicas = Replicas(source, copies)
    for node in source.exposed:
        replicas.cables[node] = replicas.copy(node, replicas.cables)
    return replicas.finish(output_cables)
