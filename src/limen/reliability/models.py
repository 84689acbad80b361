"""Fault models, and a trial as one network: the circuit whole, the circuit damaged, and where they differ."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from limen.circuit.circuit import GATES, Circuit
from limen.logic.lowering import lower
from limen.logic.network import Network

# (network, whether the gate is damaged, what it computes, what it is without faults) -> what it outputs
MODELS: dict[str, Callable[[Network, int, int, int], int]] = {
    "malicious": lambda net, hit, computed, right: net.xor(computed, net.both(hit, net.xor(computed, right ^ 1))),
    "flip": lambda net, hit, computed, right: net.xor(computed, hit),
    "stuck-0": lambda net, hit, computed, right: net.both(computed, hit ^ 1),
    "stuck-1": lambda net, hit, computed, right: net.either(computed, hit),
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
    gate_numbers = (np.cumsum(np.isin(circuit.kinds, GATES)) - 1).tolist()
    outputs = dict.fromkeys(circuit.output_nodes.tolist())
    right, behave = lower(circuit, network, inputs), MODELS[model]
    before_damage = {}

    def damage(gate: int, wire: int, computed: int) -> int:
        if wire in outputs:
            before_damage[wire] = computed
        return behave(network, marks[gate_numbers[gate]] ^ marked_are_spared, computed, right[wire])

    seen = lower(circuit, network, inputs, damage)
    failure = network.any_of(network.xor(seen[node], right[node]) for node in outputs)
    internal = network.any_of(network.xor(before_damage.get(node, seen[node]), right[node]) for node in outputs)
    return Trial(network, inputs, marks, (failure, internal))
