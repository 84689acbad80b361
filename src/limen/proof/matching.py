"""Which wire of one circuit stands for which of another."""

from collections.abc import Sequence

import numpy as np

from limen.circuit.ports import Port, wire_names
from limen.errors import LimenError
from limen.proof.pairs import Positions


def match_ports(role: str, ours: Sequence[Port], theirs: Sequence[Port]) -> tuple[str, Positions]:
    """How they match, "name" or "position", and the position among theirs of each of our wires."""
    counts = [sum(port.width for port in ports) for ports in (ours, theirs)]
    if counts[0] != counts[1]:
        raise LimenError(f"the circuits must have as many {role} wires, not {counts[0]:,} and {counts[1]:,}")
    places = np.arange(counts[0])
    if {port.name: port.width for port in ours} == {port.name: port.width for port in theirs}:
        positions = {port.name: port.positions for port in theirs}
        for port in ours:
            places[list(port.positions)] = positions[port.name]
        return "name", places
    # The same wires may be grouped into other ports.
    names, place_of = wire_names(ours), {name: place for place, name in enumerate(wire_names(theirs))}
    if len(place_of) == len(names) and place_of.keys() == set(names):
        return "name", np.array([place_of[name] for name in names], np.intp)
    return "position", places
