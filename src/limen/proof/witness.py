"""A counterexample as port values, worked out in plain integers and so apart from every method that finds one."""

from collections.abc import Sequence

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.ports import Port


def evaluate(circuit: Circuit, inputs: Sequence[int]) -> list[int]:
    """The flat outputs on one vector."""
    values = evaluate_nodes(circuit, inputs)
    return [values[node] for node in circuit.output_nodes.tolist()]


def evaluate_nodes(circuit: Circuit, inputs: Sequence[int]) -> list[int]:
    """The value of every node, where the simulator keeps only the outputs."""
    unused, values = iter(inputs), list[int]()
    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.INPUT:
            values += [next(unused) for _ in nodes]
        elif kind == Kind.BIT:
            values += [values[next(iter(terms))] >> bias & 1] * len(nodes)
        else:
            total = bias + sum([weight * values[source] for source, weight in terms.items()])
            values += [total if kind in (Kind.FORM, Kind.SUMMATION) else int(total >= 0)] * len(nodes)
    return values


def port_values(ports: Sequence[Port], bits: Sequence[int]) -> dict[str, int]:
    values = {}
    for port in ports:
        digits = "".join(["01"[bits[position]] for position in reversed(port.positions)])
        values[port.name] = int(digits, 2) - ((port.signed and digits[0] == "1") << port.width)
    return values
