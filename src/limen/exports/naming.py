"""The names of a circuit's wires, for files that have only one flat input and one flat output."""

import json

from limen.circuit.circuit import Circuit
from limen.circuit.ports import wire_names


def wire_lists(circuit: Circuit) -> dict[str, str]:
    """Each list is JSON in ASCII, so that any name survives any container."""
    return {"inputs": json.dumps(wire_names(circuit.inputs)), "outputs": json.dumps(wire_names(circuit.outputs))}
