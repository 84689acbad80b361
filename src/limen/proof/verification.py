"""Proves two circuits equal, or finds an input on which they differ."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from limen.circuit.circuit import Circuit
from limen.display import Tabular
from limen.errors import LimenError
from limen.formats.pla import PartialFunction
from limen.proof.deadline import Deadline, OutOfTime
from limen.proof.exhaustion import Progress
from limen.proof.matching import match_ports
from limen.proof.miter import Vector
from limen.proof.pairs import Pair, Wiring, side_by_side
from limen.proof.references import reference_for
from limen.proof.search import Search
from limen.proof.witness import evaluate, port_values
from limen.simulation.threads import thread_count


@dataclass(frozen=True)
class Verdict(Tabular):
    """What `verify` found. It is true only if the verdict is "proved"."""

    verdict: Literal["proved", "different", "unknown"]
    method: str | None  # that decided
    tried: dict[str, str]  # each method in turn, and what it did
    function: str | None  # that the circuit was held against, where there was no other circuit
    matched_by: dict[str, str]  # "name" or "position", for the inputs and for the outputs
    dont_cares: bool  # whether a PLA excused any outputs
    counterexample: dict[str, int] | None = None  # a value for each input port of the first circuit
    other_counterexample: dict[str, int] | None = None  # the same input, on the second circuit's ports
    differences: dict[str, tuple[int, int]] | None = None  # output port -> its value there, and the other side's

    def __bool__(self) -> bool:
        return self.verdict == "proved"


def verify(
    circuit: Circuit,
    other: Circuit | None = None,
    *,
    time_limit: float = 120,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Verdict:
    """Hold a circuit against another, or against the function that it was built for, on every input.

    Ports match by name, or else by position. The verdict is "unknown" after `time_limit` seconds. While every input
    is being tried, `progress` is called with the amount done and the total.
    """
    if not time_limit > 0:
        raise LimenError(f"the time limit must be a number of seconds above 0, not {time_limit}")
    search = Search(Deadline(time_limit), thread_count(threads), progress)
    function = circuit.origin.function if other is None and circuit.origin else None
    other = reference_for(circuit) if other is None else other
    inputs_by, inputs = match_ports("input", circuit.inputs, other.inputs)
    outputs_by, outputs = match_ports("output", circuit.outputs, other.outputs)
    sides = [Wiring.straight(circuit), Wiring(other, inputs, outputs)]
    excuses = [replace(s, circuit=s.circuit.dont_cares) for s in sides if isinstance(s.circuit, PartialFunction)]
    pair = side_by_side(sides + excuses)
    unknown = Verdict(
        "unknown", None, search.tried, function, {"inputs": inputs_by, "outputs": outputs_by}, bool(excuses)
    )
    try:
        vector = search.difference(pair)
    except OutOfTime:
        return unknown
    method = next(reversed(search.tried))
    if vector is None:
        return replace(unknown, verdict="proved", method=method)
    return replace(
        unknown,
        verdict="different",
        method=method,
        counterexample=port_values(circuit.inputs, vector),
        other_counterexample=port_values(other.inputs, np.array(vector, int)[np.argsort(inputs)].tolist()),
        differences=_differences(circuit, pair, vector),
    )


def _differences(circuit: Circuit, pair: Pair, vector: Vector) -> dict[str, tuple[int, int]]:
    rows = np.reshape(evaluate(pair.circuit, vector), (pair.rows, -1))
    is_wrong = (rows[0] != rows[1]) & ~rows[2:].any(axis=0)
    assert is_wrong.any(), "a counterexample did not hold in integer arithmetic"
    ports = [port for port in circuit.outputs if is_wrong[list(port.positions)].any()]
    ours, theirs = (port_values(ports, row) for row in rows[:2].tolist())
    return {name: (ours[name], theirs[name]) for name in ours}
