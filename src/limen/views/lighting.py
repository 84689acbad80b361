"""What every node of a circuit does on one input."""

import operator
from collections.abc import Mapping

from limen.circuit.circuit import Circuit, Kind
from limen.errors import LimenError, listing


def node_values(circuit: Circuit, inputs: Mapping[str, int]) -> list[int]:
    """In plain integers, since the simulator keeps only the outputs."""
    wires, values = iter(_wires(circuit, inputs)), list[int]()
    for nodes, kind, terms, bias in circuit.runs():
        total = sum([weight * values[source] for source, weight in terms.items()])
        if kind == Kind.INPUT:
            values += [next(wires) for _ in nodes]
        elif kind == Kind.BIT:
            values += [values[next(iter(terms))] >> bias & 1] * len(nodes)
        else:
            values += [total + bias if kind in (Kind.FORM, Kind.SUMMATION) else int(total + bias >= 0)] * len(nodes)
    return values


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
