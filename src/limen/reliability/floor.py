"""The failure rate that a circuit's own output gates set."""

import math

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.errors import require_chance


def output_floor(circuit: Circuit, fault_rate: float) -> float:
    """The chance that some output gate is itself damaged, which no hardening can prevent."""
    require_chance("the fault rate", fault_rate)
    nodes = np.unique(circuit.output_nodes)
    summations = circuit.sources[circuit.starts[nodes[circuit.kinds[nodes] == Kind.BIT]]]
    gates = np.count_nonzero(circuit.kinds[nodes] == Kind.THRESHOLD) + len(np.unique(summations))
    return float(gates > 0) if fault_rate == 1 else abs(math.expm1(gates * math.log1p(-fault_rate)))
