"""What every node of a circuit does on one input."""

import operator
from collections.abc import Mapping

from limen.circuit.circuit import Circuit
from limen.errors import LimenError, listing
from limen.proof.witness import evaluate_nodes


def node_values(circuit: Circuit, inputs: Mapping[str, int]) -> list[int]:
    return evaluate_nodes(circuit, _wires(circuit, inputs))


def _wires(circuit: Circuit, inputs: Mapping[str, int]) -> list[int]:
    if inputs.keys() != (names := dict.fromkeys(port.name for port in circuit.inputs)).keys():
        raise LimenError(f"give a value for each of the input ports {listing(names)}, not {listing(map(repr, inputs))}")
    wires = [0] * circuit.input_count
    for port in circuit.inputs:
        try:
            value = operator.index(inputs[port.name])
        except TypeError:
            raise LimenError(f"port {port.name} takes one integer") from None
        port.require_fit(value)
        for position, digit in zip(port.positions, reversed(f"{value % 2**port.width:0{port.width}b}"), strict=True):
            wires[position] = int(digit)
    return wires
