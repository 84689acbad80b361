"""Finds the gates whose damage most often decides a trial."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.metrics import output_depths
from limen.circuit.ports import wire_names
from limen.errors import LimenError, require_choice, require_integer
from limen.logic.network import FALSE, TRUE, Network
from limen.measuring.models import MODELS, add_trial, gate_nodes
from limen.measuring.rates import Interval, estimate
from limen.simulation import cells
from limen.simulation.kernel import play
from limen.simulation.lanes import BLOCK_WORDS
from limen.simulation.noise import plan_noise
from limen.simulation.tape import record
from limen.simulation.threads import in_chunks, thread_count

MAX_GATES = 250_000  # the time grows with the square of the gates
MAX_TRIALS = 10**8  # over all the listed gates
_HEAT_WORK = 2**30  # in cells times words: a fraction of a second

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class RankedGate:
    """A trial is decisive if it fails with this gate damaged and does not with it whole, all else being equal."""

    node: int
    layer: int
    outputs: tuple[str, ...]  # the output wires that the gate drives itself
    trials: int
    decisive: int
    importance: float
    importance_interval: Interval
    wrong_outputs: float  # the mean number of wrong output wires in a decisive trial, which breaks ties


def rank(
    circuit: Circuit,
    *,
    top: int = 20,
    fault_rate: float = 0,
    model: str = "malicious",
    internal: bool = False,
    trials: int = 16_384,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[RankedGate]:
    """The `top` gates that matter most while each of the others is damaged with chance `fault_rate`.

    Heats pick the gates, and fresh trials then measure them, so that luck in the heats does not inflate a figure.
    With `internal`, only internal failures count. `progress` gets the trials done and their number.
    """
    if not 0 <= fault_rate <= 0.5:
        raise LimenError(f"the fault rate of a ranking must be from 0 to 0.5, not {fault_rate}")
    require_choice("the model", model, MODELS)
    if circuit.gates > MAX_GATES:
        raise LimenError(f"a ranking takes at most {MAX_GATES:,} gates, not {circuit.gates:,}")
    top = min(require_integer("top", top, 1), circuit.gates)
    words = -(-require_integer("the trials of each gate", trials, 1, MAX_TRIALS // max(top, 1)) // 64)
    seed, threads = require_integer("the seed", seed, 0), thread_count(threads)
    if not top:
        return []

    probe = _Probe(circuit, model, internal, float(fault_rate), seed, threads)
    heats = _plan_heats(circuit.gates, top, words, len(probe.tape.rows))
    total = 64 * (top * words + sum(size * each for size, each, _ in heats))

    def advance(trials_done: int) -> None:
        if progress:
            progress(trials_done, total)

    gates, scores = np.arange(circuit.gates), np.zeros((2, circuit.gates), np.int64)
    for _, each, kept in heats:
        scores[:, gates] += probe.count_decisive(gates, each, advance)
        gates = gates[_best_first(gates, scores[:, gates])[:kept]]
    counts = probe.count_decisive(gates, words, advance)
    order = _best_first(gates, counts)
    nodes, names = np.array(gate_nodes(circuit))[gates[order]], _output_names(circuit)
    layers = output_depths(replace(circuit, output_nodes=nodes))
    return [
        RankedGate(node, layer, tuple(names[node]), 64 * words, *estimate(count, 64 * words), wrong / max(count, 1))
        for node, layer, (count, wrong) in zip(nodes.tolist(), layers, counts.T[order].tolist(), strict=True)
    ]


def _best_first(gates: Counts, scores: Counts) -> NDArray[np.intp]:
    return np.lexsort((gates, *-scores[::-1]))


def _plan_heats(gates: int, top: int, words: int, tape_cells: int) -> list[tuple[int, int, int]]:
    """(gates, words of trials for each, gates that go on) for each heat."""
    heats, budget = [], max(top * words, _HEAT_WORK // tape_cells)
    while gates > top:
        heats.append((gates, min(max(budget // gates, 1), words), max(gates // 3, top)))
        gates = heats[-1][-1]
    return heats


def _output_names(circuit: Circuit) -> dict[int, list[str]]:
    names = defaultdict(list)
    for name, node in zip(wire_names(circuit.outputs), circuit.output_nodes.tolist(), strict=True):
        (gate,) = circuit.terms(node) if circuit.kinds[node] == Kind.BIT else [node]
        names[gate].append(name)
    return names


class _Probe:
    """A trial in which one chosen gate is damaged or whole, by order. Each word of 64 trials has its own gate.

    A gate is chosen by its row and column in a square, so that a trial reads few wires.
    """

    def __init__(self, circuit: Circuit, model: str, internal: bool, rate: float, seed: int, threads: int) -> None:
        self._side, self._threads = math.isqrt(circuit.gates) + 1, threads
        self._noise, self._has_noise = plan_noise(rate, seed), rate > 0
        self._blocks_used = self._trials_done = 0
        network = Network()
        inputs, marks = network.leaves(circuit.input_count), network.leaves(circuit.gates * self._has_noise)
        controls = network.leaves(2 * self._side + 1)
        damaged = []
        for gate in range(circuit.gates):
            row, column = divmod(gate, self._side)
            is_hit = network.majority(FALSE, controls[row], controls[self._side + column])
            if self._has_noise:  # a chosen gate takes the order, and any other its mark
                ordered = network.majority(FALSE, is_hit, controls[-1])
                is_hit = network.majority(TRUE, ordered, network.majority(FALSE, is_hit ^ 1, marks[gate]))
            damaged.append(is_hit)
        errors = list(add_trial(network, circuit, model, inputs, damaged)[bool(internal)])
        self.tape = record(network, {cells.COIN: inputs, cells.NOISE: marks, cells.INPUT: controls}, errors)

    def count_decisive(self, gates: Counts, words: int, progress: Callable[[int], None]) -> Counts:
        """For each gate, how many of its fresh trials it decides, and the wrong outputs in those."""
        chosen, first_block = np.repeat(gates, words), self._blocks_used

        def count(blocks: range) -> Counts:
            rows, columns = np.divmod(chosen[blocks.start * BLOCK_WORDS : blocks.stop * BLOCK_WORDS], self._side)
            controls, places = np.zeros((2 * self._side + 1, len(rows)), np.uint64), np.arange(len(rows))
            controls[rows, places] = controls[self._side + columns, places] = ~np.uint64(0)
            whole, damaged = np.zeros((2, self.tape.output_count, len(rows)), np.uint64)
            if self._has_noise:  # otherwise nothing is damaged, and nothing fails
                play(self.tape, controls, whole, range(len(blocks)), self._noise, first_block + blocks.start)
            controls[-1] = ~np.uint64(0)
            play(self.tape, controls, damaged, range(len(blocks)), self._noise, first_block + blocks.start)
            decisive = np.bitwise_or.reduce(damaged) & ~np.bitwise_or.reduce(whole)
            return np.array([np.bitwise_count(decisive), np.bitwise_count(damaged & decisive).sum(axis=0)], np.int64)

        block_count, chunks = -(-len(chosen) // BLOCK_WORDS), []
        for chunk in in_chunks(count, block_count, len(self.tape.rows) + 2 * self._side, self._threads):
            chunks.append(chunk)
            self._trials_done += 64 * chunk.shape[1]
            progress(self._trials_done)
        self._blocks_used += block_count
        return np.asarray(np.hstack(chunks).reshape(2, -1, words).sum(axis=2))
