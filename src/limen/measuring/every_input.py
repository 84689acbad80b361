"""Failure on any input, which is what a bound covers, for circuits small enough to try every input."""

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.errors import LimenError
from limen.measuring.models import trial_network
from limen.simulation import cells
from limen.simulation.jit import Words
from limen.simulation.kernel import play
from limen.simulation.lanes import BLOCK_WORDS
from limen.simulation.noise import Noise
from limen.simulation.tape import Tape, record

MAX_INPUTS, MAX_WORK = 16, 2**28  # the work is gates times input vectors
MAX_EXACT_GATES, MAX_EXACT_BITS = 22, 30  # the bits are gates plus input wires


def require_few_inputs(circuit: Circuit) -> None:
    most = min(MAX_INPUTS, (MAX_WORK // max(circuit.gates, 1)).bit_length() - 1)
    if circuit.input_count > most:
        raise LimenError(
            f"to try every input, a circuit of {circuit.gates:,} gates may have {most} input wires, "
            f"not {circuit.input_count:,}"
        )


def on_any_input(tape: Tape, wires: Words, input_count: int, noise: Noise | None = None, first_block: int = 0) -> Words:
    """The OR of a tape's outputs over all values of the first `input_count` wires, under the same noise."""
    outputs, seen = np.zeros((2, tape.output_count, wires.shape[1]), np.uint64)
    for step in range(2**input_count):
        if step:  # a Gray code, in which one wire changes at a time
            wires[(step & -step).bit_length() - 1] ^= ~np.uint64(0)
        play(tape, wires, outputs, range(-(-wires.shape[1] // BLOCK_WORDS)), noise, first_block)
        seen |= outputs
    return np.asarray(seen)


def exact_failure_chance(circuit: Circuit, fault_rate: float) -> float | None:
    """The chance that the damaged gates can cause an internal failure on some input, or None if out of reach.

    On one input, all that damaged threshold gates can do is for some of them to flip. So a damage set is harmful
    exactly if it holds a set whose flips cause a failure.
    """
    gates, inputs = circuit.gates, circuit.input_count
    if gates > MAX_EXACT_GATES or gates + inputs > MAX_EXACT_BITS or Kind.SUMMATION in circuit.kinds:
        return None
    trial = trial_network(circuit, "flip")
    tape = record(trial.network, {cells.INPUT: [*trial.inputs, *trial.marks]}, trial.verdicts[1:])
    sets = np.arange(max(2**gates, 64), dtype=np.uint32)
    wires = np.zeros((inputs + gates, len(sets) // 64), np.uint64)
    for gate in range(gates):
        wires[inputs + gate] = np.packbits(sets >> gate & 1, bitorder="little").view(np.uint64)
    harmful = np.unpackbits(on_any_input(tape, wires, inputs).view(np.uint8), bitorder="little", count=2**gates)
    for gate in range(gates):
        halves = harmful.reshape(-1, 2, 2**gate)
        halves[:, 1] |= halves[:, 0]
    by_size = np.bincount(np.bitwise_count(np.flatnonzero(harmful))).tolist()
    return min(1.0, sum((n * fault_rate**k * (1 - fault_rate) ** (gates - k) for k, n in enumerate(by_size)), 0.0))
