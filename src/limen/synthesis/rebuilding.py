"""Builds a circuit's function afresh within other limits, where the circuit says what it was built for."""

from dataclasses import replace

import numpy as np

from limen.circuit.circuit import Circuit
from limen.circuit.limits import Limits
from limen.circuit.origin import trusted_origin
from limen.circuit.truth import TruthTable
from limen.constructions.planner import Planner, TooLarge, planner_for
from limen.proof.vectors import counting
from limen.simulation.simulator import Simulator


def rebuilder(circuit: Circuit) -> Planner | None:
    if not (origin := trusted_origin(circuit)):
        return None
    request = {"table": _truth_table(circuit)} if origin.function == "table" else origin.operands
    planner, _ = planner_for(origin.function, request)  # type: ignore[arg-type]
    widths = [[port.width for port in ports] for ports in (circuit.inputs, circuit.outputs)]
    return planner if widths == [[*planner.task.inputs.values()], [*planner.task.outputs.values()]] else None


def rebuilt(circuit: Circuit, planner: Planner, limits: Limits, most_gates: int) -> Circuit | None:
    """As shallow as can be, if the depth is out of reach."""
    try:
        found = planner.within(limits, most_gates)
        found = found or planner.within(replace(limits, max_depth=planner.least_depth(limits)), most_gates)
    except TooLarge:
        return None
    return replace(found[1].circuit, inputs=circuit.inputs, outputs=circuit.outputs) if found else None


def _truth_table(circuit: Circuit) -> TruthTable:
    words = Simulator(circuit).run_packed(counting(circuit.input_count))
    values = np.unpackbits(words.view(np.uint8), axis=1, count=2**circuit.input_count, bitorder="little")
    inputs, outputs = ({port.name: port.width for port in ports} for ports in (circuit.inputs, circuit.outputs))
    return TruthTable(values.astype(np.bool_), inputs, outputs)
