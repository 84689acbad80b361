"""Counts the failures of a circuit on random inputs under random damage."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from limen.circuit.circuit import Circuit
from limen.errors import require_chance, require_choice, require_integer
from limen.measuring.models import MODELS, trial_network
from limen.simulation import cells
from limen.simulation.kernel import play
from limen.simulation.lanes import BLOCK_BITS, BLOCK_WORDS
from limen.simulation.noise import plan_noise
from limen.simulation.tape import record
from limen.simulation.threads import in_chunks, thread_count

MAX_TRIALS = 10**15
CONFIDENCE = 0.95


@dataclass(frozen=True)
class FaultReport:
    """A failure is any wrong output. An internal one is an output gate that is wrong before its own damage."""

    model: str
    fault_rate: float
    seed: int
    trials: int
    failures: int
    failure_rate: float
    failure_rate_interval: tuple[float, float]
    internal_failures: int
    internal_failure_rate: float
    internal_failure_rate_interval: tuple[float, float]


def faults(
    circuit: Circuit,
    *,
    fault_rate: float,
    model: str = "malicious",
    trials: int = 1_000_000,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> FaultReport:
    """Each trial draws an input and damages each gate with chance `fault_rate`.

    The counts depend on the seed, never on threads or the machine. `progress` gets the trials done so far.
    """
    require_chance("the fault rate", fault_rate)
    require_choice("the model", model, MODELS)
    trials, seed = require_integer("trials", trials, 1, MAX_TRIALS), require_integer("the seed", seed, 0)
    threads, fault_rate = thread_count(threads), float(fault_rate)

    trial = trial_network(circuit, model, marked_are_spared=fault_rate > 0.5)
    tape = record(trial.network, {cells.COIN: trial.inputs, cells.NOISE: trial.marks}, trial.verdicts)
    del trial  # the network is many times the size of its tape
    noise = plan_noise(min(fault_rate, 1 - fault_rate), seed)

    def count(blocks: range) -> NDArray[np.int64]:
        """Trials, failures and internal failures."""
        verdicts = np.empty((2, len(blocks) * BLOCK_WORDS), np.uint64)
        play(tape, verdicts[:0], verdicts, range(len(blocks)), noise, blocks.start)
        wanted = min(len(blocks) * BLOCK_BITS, trials - blocks.start * BLOCK_BITS)
        verdicts[:, wanted // 64 : wanted // 64 + 1] &= np.uint64(2 ** (wanted % 64) - 1)
        return np.append(wanted, np.bitwise_count(verdicts[:, : wanted // 64 + 1]).sum(axis=1, dtype=np.int64))

    totals = np.zeros(3, np.int64)
    for counts in in_chunks(count, -(-trials // BLOCK_BITS), len(tape.rows), threads):
        totals += counts
        if progress:
            progress(int(totals[0]))
    _, failures, internal = totals.tolist()
    return FaultReport(model, fault_rate, seed, trials, *_estimate(failures, trials), *_estimate(internal, trials))


def _estimate(count: int, trials: int) -> tuple[int, float, tuple[float, float]]:
    """The count, its rate, and the Clopper-Pearson interval, which holds even for a count of 0."""
    tail = (1 - CONFIDENCE) / 2
    low = betaincinv(count, trials - count + 1, tail) if count else 0
    high = betaincinv(count + 1, trials - count, 1 - tail) if count < trials else 1
    return count, count / trials, (float(low), float(high))
