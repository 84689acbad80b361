"""Gates that a circuit holds more than once, on purpose. No export may merge them."""

from collections import defaultdict

from limen.circuit.circuit import Circuit, Kind


def repeated_gates(circuit: Circuit) -> set[int]:
    """The threshold gates that have the same sources, weights and bias as another."""
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.THRESHOLD:
            alike[bias, *terms, *terms.values()] += nodes
    return {node for nodes in alike.values() if len(nodes) > 1 for node in nodes}
