"""Fault models, and a trial as one network: the circuit whole, the circuit damaged, and where they differ."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from limen.circuit.circuit import GATES, Circuit, Kind
from limen.logic.lowering import lower
from limen.logic.network import TRUE, Network

# (network, what a gate computes, what it is without faults) -> whether damage inverts what it computes
MODELS: dict[str, Callable[[Network, int, int], int]] = {
    "malicious": lambda network, computed, right: network.xor(computed, right, TRUE),
    "flip": lambda network, computed, right: TRUE,
    "stuck-0": lambda network, computed, right: computed,
    "stuck-1": lambda network, computed, right: computed ^ 1,
}


class Trial(NamedTuple):
    network: Network
    inputs: range
    marks: range  # a leaf for each gate, in the circuit's order
    verdicts: tuple[int, int]  # an output is wrong; an output gate computes a wrong value


def trial_network(circuit: Circuit, model: str, marked_are_spared: bool = False) -> Trial:
    """The gates whose marks are 1 are damaged, or else all the others are."""
    network = Network()
    inputs, marks = network.leaves(circuit.input_count), network.leaves(circuit.gates)
    is_damaged = (marks.start + 2 * (np.cumsum(np.isin(circuit.kinds, GATES)) - 1) + marked_are_spared).tolist()
    outputs = circuit.output_nodes.tolist()
    right, inverts = lower(circuit, network, inputs), MODELS[model]
    before_damage = right.copy()

    def damage(wires: range, gates: Sequence[int], computed: int) -> range:
        before_damage[wires.start : wires.stop] = [computed] * len(wires)
        hits = [is_damaged[gate] for gate in gates]
        return network.flipped_copies(computed, hits, inverts(network, computed, right[wires.start]))

    seen = lower(circuit, network, inputs, damage)
    for reader in np.flatnonzero(circuit.kinds == Kind.READER).tolist():
        before_damage[reader] = seen[reader]
    failure = network.any_of(network.xor(seen[node], right[node]) for node in outputs)
    internal = network.any_of(network.xor(before_damage[node], right[node]) for node in outputs)
    return Trial(network, inputs, marks, (failure, internal))
