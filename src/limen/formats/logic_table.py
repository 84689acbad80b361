"""A circuit as plain logic, for the BLIF and AIGER writers: a table of majority and XOR nodes."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import Circuit
from limen.circuit.copies import repeated_gates
from limen.circuit.ports import wire_names
from limen.errors import LimenError
from limen.exports.flattening import as_signals
from limen.formats.names import safe_names
from limen.logic.arithmetic import at_least
from limen.logic.copying import cone
from limen.logic.lowering import lower
from limen.logic.network import FALSE, MAJORITY, TRUE, Network

MAX_LOGIC_NODES = 5_000_000


class LogicTable(NamedTuple):
    """Node 0 is the constant 0, and the inputs follow. Each row is a further node: its kind and three literals."""

    rows: NDArray[np.int64]
    outputs: list[int]


def logic_table(circuit: Circuit) -> LogicTable:
    """Gates share logic where they can, unless the circuit is redundant: then a shared node would fail for all."""
    if circuit.guarantee or repeated_gates(circuit):
        return _gate_by_gate(circuit)
    network = Network()
    literals = lower(circuit, network, network.leaves(circuit.input_count))
    return _needed(network, circuit.input_count, [literals[node] for node in circuit.output_nodes.tolist()])


def port_nets(circuit: Circuit, literals: list[int], unsafe: str) -> tuple[list[str], list[str]]:
    """The names of the input and output wires. ABC lets an output have an input's name only if it is that input."""
    inputs, outputs = wire_names(circuit.inputs), wire_names(circuit.outputs)
    input_literal = {name: 2 * i for i, name in enumerate(inputs, start=1)}
    driven = [i for i, name in enumerate(outputs) if input_literal.get(name) != literals[i]]
    names = safe_names([*inputs, *(outputs[i] for i in driven)], unsafe)
    own = dict(zip(driven, names[len(inputs) :], strict=True))
    return names[: len(inputs)], [own.get(i) or names[literal // 2 - 1] for i, literal in enumerate(literals)]


def _gate_by_gate(circuit: Circuit) -> LogicTable:
    # A node joins at most three signals into one.
    signals = as_signals(circuit, digits=False, require_wires=lambda wires: _require_nodes(wires // 3))
    logic_for = cache(_gate_logic)
    logic = {
        step: logic_for(tuple(step.sign * weight for weight in signals.sums[step.sum].values()), step.threshold)
        for step in dict.fromkeys(signals.gates.values())
    }
    _require_nodes(sum(len(logic[step].rows) for step in signals.gates.values()))
    literal = {node: 2 * i for i, node in enumerate(signals.inputs, start=1)}
    parts, first = [], 2 * len(literal) + 2
    for node, step in signals.gates.items():
        rows, (result,) = logic[step]
        moved = np.array(
            [0, *map(literal.__getitem__, signals.sums[step.sum]), *range(first, first + 2 * len(rows), 2)]
        )
        parts.append(np.column_stack([rows[:, 0], moved[rows[:, 1:] >> 1] ^ rows[:, 1:] & 1]))
        literal[node], first = int(moved[result >> 1]) ^ result & 1, first + 2 * len(rows)
    return LogicTable(np.concatenate(parts), [literal[node] for node in signals.outputs])


def _require_nodes(count: int) -> None:
    if count > MAX_LOGIC_NODES:
        raise LimenError(
            f"with logic of its own for each copy, this has {count:,} nodes or more, "
            f"and the limit is {MAX_LOGIC_NODES:,}; Verilog (.v) keeps whole gates"
        )


def _gate_logic(weights: tuple[int, ...], threshold: int) -> LogicTable:
    network = Network()
    addends = [(abs(w), leaf ^ (w < 0)) for w, leaf in zip(weights, network.leaves(len(weights)), strict=True)]
    table = _needed(network, len(weights), [at_least(network, addends, threshold - sum(w for w in weights if w < 0))])
    if len(table.rows) or not weights:
        return table
    buffer = [MAJORITY, FALSE, TRUE, *table.outputs]  # even a copy of one wire stays a node
    return LogicTable(np.array([buffer]), [2 * len(weights) + 2])


def _needed(network: Network, inputs: int, outputs: Sequence[int]) -> LogicTable:
    """Without the nodes that no output reads, such as the low bits of a sum."""
    table = network.table()
    kept = np.arange(len(table)) <= inputs
    kept[cone(table, outputs)] = True
    moved, rows = 2 * (np.cumsum(kept) - 1), table[kept][inputs + 1 :].astype(np.int64)
    rows[:, 1:] = moved[rows[:, 1:] >> 1] ^ rows[:, 1:] & 1
    return LogicTable(rows, [int(moved[literal >> 1]) ^ literal & 1 for literal in outputs])
