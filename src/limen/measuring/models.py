"""Fault models, and a trial as one network that tells whether the damaged circuit fails."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from limen.circuit.circuit import GATES, Circuit, Kind
from limen.logic.lowering import lower
from limen.logic.network import TRUE, Network
from limen.measuring.rails import rails_of

# (network, what a gate computes, what it is without faults) -> whether damage inverts what it computes
_BEHAVIOURS: dict[str, Callable[[Network, int, int], int]] = {
    "malicious": lambda network, computed, right: network.xor(computed, right, TRUE),
    "flip": lambda network, computed, right: TRUE,
    "stuck-0": lambda network, computed, right: computed,
    "stuck-1": lambda network, computed, right: computed ^ 1,
}
THREE_VALUED = "three-valued"
MODELS = (*_BEHAVIOURS, THREE_VALUED)

Errors = tuple[Iterator[int], Iterator[int]]  # a literal for each output: it is wrong; its gate computes a wrong value


class Trial(NamedTuple):
    network: Network
    inputs: range
    marks: range  # a leaf for each gate, in the circuit's order
    verdicts: tuple[int, int]  # a failure, and an internal one


def trial_network(circuit: Circuit, model: str, marked_are_spared: bool = False) -> Trial:
    """The gates whose marks are 1 are damaged, or else all the others are."""
    network = Network()
    inputs, marks = network.leaves(circuit.input_count), network.leaves(circuit.gates)
    damaged = [mark ^ marked_are_spared for mark in marks]
    failure, internal = map(network.any_of, add_trial(network, circuit, model, inputs, damaged))
    return Trial(network, inputs, marks, (failure, internal))


def add_trial(network: Network, circuit: Circuit, model: str, inputs: range, damaged: Sequence[int]) -> Errors:
    """`damaged` has a literal for each gate, in the circuit's order."""
    is_damaged = dict(zip(gate_nodes(circuit), damaged, strict=True))
    if model == THREE_VALUED:
        return _add_doubts(network, circuit, inputs, is_damaged)
    right, inverts = lower(circuit, network, inputs), _BEHAVIOURS[model]
    before_damage = right.copy()

    def damage(wires: range, gates: Sequence[int], computed: int) -> range:
        before_damage[wires.start : wires.stop] = [computed] * len(wires)
        hits = [is_damaged[gate] for gate in gates]
        return network.flipped_copies(computed, hits, inverts(network, computed, right[wires.start]))

    seen = lower(circuit, network, inputs, damage)
    for reader in np.flatnonzero(circuit.kinds == Kind.READER).tolist():
        before_damage[reader] = seen[reader]

    def errors(literals: list[int]) -> Iterator[int]:
        return (network.xor(literals[node], right[node]) for node in circuit.output_nodes.tolist())

    return errors(seen), errors(before_damage)


def gate_nodes(circuit: Circuit) -> list[int]:
    nodes: list[int] = np.flatnonzero(np.isin(circuit.kinds, GATES)).tolist()
    return nodes


def _add_doubts(network: Network, circuit: Circuit, inputs: range, is_damaged: dict[int, int]) -> Errors:
    """An output counts as wrong wherever it has neither rail."""
    rails = rails_of(circuit)
    before_damage: dict[int, int] = {}

    def damage(wires: range, gates: Sequence[int], computed: int) -> Iterable[int]:
        if wires.start not in rails.gate_of:
            return [computed] * len(wires)
        before_damage.update(dict.fromkeys(wires, computed))
        return network.masked_copies(computed, [is_damaged[rails.gate_of[rail]] for rail in wires])

    def doubts(literal: Callable[[int], int]) -> Iterator[int]:
        return (network.any_of(map(literal, pair)) ^ 1 for pair in rails.outputs)

    seen = lower(rails.circuit, network, inputs, damage)
    return doubts(seen.__getitem__), doubts(lambda rail: before_damage.get(rail, seen[rail]))
