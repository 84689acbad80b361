"""Numbered trials, each of whose outcomes is fixed by the seed, wherever and whenever it runs."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from limen.circuit.circuit import Circuit
from limen.errors import LimenError
from limen.measuring.every_input import on_any_input
from limen.measuring.models import trial_network
from limen.measuring.rates import Tally
from limen.simulation import cells
from limen.simulation.lanes import BLOCK_BITS, BLOCK_WORDS
from limen.simulation.noise import Noise
from limen.simulation.tape import Tape, record
from limen.simulation.threads import in_chunks

# Raise this with any change that gives other counts for the same tape and noise, such as another generator.
SAMPLER_VERSION = 1

_BATCH_WORK = 2**27  # in cells run: a second or two, which is the most that a kill loses
_LEAST_FULL_BATCH = 64  # in blocks, to keep many threads busy


def trial_tape(circuit: Circuit, model: str, any_input: bool, marked_are_spared: bool) -> Tape:
    trial = trial_network(circuit, model, marked_are_spared)
    feed = cells.INPUT if any_input else cells.COIN
    return record(trial.network, {feed: trial.inputs, cells.NOISE: trial.marks}, trial.verdicts)


@dataclass(frozen=True)
class Experiment:
    tape: Tape
    noise: Noise
    tried_wires: int  # the input wires on whose every value a trial runs; 0 where it draws its input
    sampler_version: int

    @property
    def block_work(self) -> int:
        return max(len(self.tape.rows), 64) << self.tried_wires

    def fingerprint(self) -> str:
        """A hash of all that the counts depend on, the seed aside."""
        settings = [self.sampler_version, self.tried_wires, self.noise.digits, self.noise.digit_count]
        digest = hashlib.sha256(repr([*settings, self.noise.hit_limits.tolist(), len(self.tape.rows)]).encode())
        for table in (self.tape.rows, self.tape.runs):
            digest.update(np.ascontiguousarray(table, "<i4").data)
        return digest.hexdigest()[:32]

    def batches(self, trials: int) -> Iterator[range]:
        """The trials in stretches that double up to a full size, so that every run cuts them in the same places."""
        full, start = BLOCK_BITS * max(_BATCH_WORK // self.block_work, _LEAST_FULL_BATCH), 0
        while start < trials:
            stop = min(start + min(max(start, BLOCK_BITS), full), trials)
            yield range(start, stop)
            start = stop

    def count(self, batch: range, threads: int = 1) -> Tally:
        if self.sampler_version != SAMPLER_VERSION:
            raise LimenError("a worker has another version of Limen, which would give other counts")

        def count_blocks(blocks: range) -> Tally:
            trials = batch[blocks.start * BLOCK_BITS : blocks.stop * BLOCK_BITS]
            wires = np.zeros((self.tried_wires, len(blocks) * BLOCK_WORDS), np.uint64)
            verdicts = on_any_input(self.tape, wires, self.tried_wires, self.noise, trials.start // BLOCK_BITS)
            words, spare = divmod(len(trials), 64)
            verdicts[:, words : words + 1] &= np.uint64(2**spare - 1)
            return Tally(len(trials), *np.bitwise_count(verdicts[:, : words + 1]).sum(axis=1).tolist())

        return reduce(Tally.plus, in_chunks(count_blocks, -(-len(batch) // BLOCK_BITS), self.block_work, threads))
