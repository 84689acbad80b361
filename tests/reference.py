"""Plain evaluators on integer arithmetic, which share no logic with the lowering or the kernel."""

import itertools

import numpy as np

import limen
from limen.circuit.circuit import GATES, Kind


def all_inputs(count):
    """[wire, vector], with wire 0 changing fastest."""
    return np.arange(2**count) >> np.arange(count)[:, None] & 1


def node_values(circuit, inputs, damage=lambda gate, wire, value: value):
    """Each node's value on each vector, before and after its own damage."""
    rows, computed, seen = iter(inputs), [], []
    for node, kind in enumerate(circuit.kinds):
        bias, terms = circuit.biases[node], circuit.terms(node)
        value = sum((weight * seen[source] for source, weight in terms.items()), np.full(inputs.shape[1], bias, object))
        gate = node
        if kind == Kind.INPUT:
            value = next(rows)
        elif kind == Kind.BIT:
            (gate,) = terms
            value = seen[gate] >> bias & 1
        elif kind in (Kind.THRESHOLD, Kind.READER):
            value = (value >= 0).astype(int)
        computed.append(value.astype(object))
        seen.append(damage(gate, node, computed[-1]) if kind in (Kind.THRESHOLD, Kind.BIT) else computed[-1])
    return computed, seen


def evaluate(circuit, inputs):
    _, values = node_values(circuit, inputs)
    return np.array([values[node] for node in circuit.output_nodes], int).reshape(-1, inputs.shape[1])


def truth_table(circuit):
    return evaluate(circuit, all_inputs(circuit.input_count)).tolist()


def pack(bits):
    padded = np.pad(np.array(bits, np.uint8), [(0, 0), (0, -np.shape(bits)[1] % 64)])
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view("<u8")


def unpack(words, count=None):
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")[:, :count]


def simulate(circuit, inputs):
    """The production simulator, with the reference's arrays."""
    return unpack(limen.Simulator(circuit).run_packed(pack(inputs)), inputs.shape[1])


def flat_sums(circuit):
    """(weight of each wire, bias) for each node."""
    sums = []
    for node in range(len(circuit.kinds)):
        weights, bias = {}, circuit.biases[node]
        for source, factor in circuit.terms(node).items():
            inner, offset = sums[source] if circuit.kinds[source] == Kind.FORM else ({source: 1}, 0)
            bias += factor * offset
            for wire, weight in inner.items():
                weights[wire] = weights.get(wire, 0) + factor * weight
        sums.append(({wire: weight for wire, weight in weights.items() if weight}, bias))
    return sums


def flat_metrics(circuit):
    depths, gates = [], []
    for kind, (weights, _) in zip(circuit.kinds, flat_sums(circuit), strict=True):
        depths.append(max((depths[wire] for wire in weights), default=0) + (kind in GATES))
        gates += [weights] * (kind in GATES)
    return limen.Metrics(
        gates=len(gates),
        depth=max((depths[node] for node in circuit.output_nodes), default=0),
        max_weight=max((abs(weight) for gate in gates for weight in gate.values()), default=0),
        max_fan_in=max(map(len, gates), default=0),
        wires=sum(map(len, gates)),
    )


def could_fail(circuit, damaged):
    """For each column of `damaged[node]`, whether an output gate could go wrong on any input.

    A damaged gate is unknown, and so is a gate that its unknown sources could turn either way. This counts
    every failure that any behaviour of the damaged gates could cause, and perhaps more.
    """
    inputs = all_inputs(circuit.input_count)
    rows, shape = iter(inputs), (inputs.shape[1], damaged.shape[1])
    low, high = np.zeros((2, len(circuit.kinds), *shape), np.float32)  # exact, for these small weights
    is_sure, last = {}, None
    for node, (weights, bias) in enumerate(flat_sums(circuit)):
        if circuit.kinds[node] == Kind.INPUT:
            low[node] = high[node] = next(rows)[:, None]
        elif circuit.kinds[node] != Kind.FORM:
            if (weights, bias) != last:
                least = sum(w * (low if w > 0 else high)[wire] for wire, w in weights.items()) + np.full(shape, bias)
                most = sum(w * (high if w > 0 else low)[wire] for wire, w in weights.items()) + np.full(shape, bias)
            last, is_sure[node] = (weights, bias), (least >= 0) == (most >= 0)
            hit = damaged[node] & (circuit.kinds[node] == Kind.THRESHOLD)
            low[node], high[node] = (least >= 0) & ~hit, (most >= 0) | hit
    unsure = [~is_sure[node].all(axis=0) for node in circuit.output_nodes if node in is_sure]
    return np.any([np.zeros(shape[1], bool), *unsure], axis=0)


def every_damage(circuit):
    """[node, damage set] for all subsets of the gates."""
    gates = np.flatnonzero(circuit.kinds == Kind.THRESHOLD)
    damaged = np.zeros((len(circuit.kinds), 2 ** len(gates)), bool)
    damaged[gates] = np.array(list(itertools.product([False, True], repeat=len(gates)))).T
    return damaged
