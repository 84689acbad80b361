"""Tries the methods in turn, the cheapest first."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from limen.proof.deadline import Deadline, OutOfTime
from limen.proof.exhaustion import Exhaustion, Progress
from limen.proof.extremes import with_plain_extremes
from limen.proof.miter import Vector, miter_of
from limen.proof.one_sum import through_one_sum, try_every_sum
from limen.proof.pairs import Pair
from limen.proof.sampling import sample
from limen.proof.splitting import exhaust_by_cases
from limen.proof.sweeping import Sweeper

_QUICK_SECONDS = 0.5
_SOLVER_SHARE = 0.1  # of the time that trying every input would take
_HOPE = 1.5  # a busy moment inflates the estimate of that time


@dataclass
class Search:
    """`tried` maps each method to what it did, and the last one decided."""

    deadline: Deadline
    threads: int
    progress: Progress | None
    tried: dict[str, str] = field(default_factory=dict)

    def difference(self, pair: Pair) -> Vector | None:
        """An input on which the circuits differ, or None as a proof that there is none. May raise OutOfTime."""
        if found := through_one_sum(pair, self.deadline):
            self._note("sum", "some values of the one sum through which both see their inputs")
            values, vector = try_every_sum(found, pair.circuit.input_count, self.deadline)
            if vector is None:
                self._note("sum", f"all {values:,} values of the one sum through which both see their inputs")
            return vector
        miter, ports = miter_of(Pair(with_plain_extremes(pair.circuit), pair.rows)), pair.circuit.inputs
        self._note("structure", f"{'unlike' if miter.differences else 'identical'} as majority and XOR logic")
        if not miter.differences:
            return None
        self.deadline.check()
        exhaustion = Exhaustion(miter, self.threads)
        if (seconds := exhaustion.seconds()) <= _QUICK_SECONDS:
            return self._exhaust(exhaustion, seconds)
        self._note("vectors", "some structured and random inputs")
        sampled = sample(miter, ports, self.deadline)
        self._note("vectors", f"{sampled.vectors:,} structured and random inputs")
        if sampled.counterexample is not None:
            return sampled.counterexample
        return self._solve_or_exhaust(Sweeper(miter, ports), seconds)

    def _solve_or_exhaust(self, sweeper: Sweeper, seconds: float) -> Vector | None:
        """Each merge makes trying every input cheaper, so that is judged again after the solver's share of time."""
        if seconds < math.inf:
            with suppress(OutOfTime):
                return self._sweep(sweeper, min(seconds, self.deadline.left) * _SOLVER_SHARE)
            self.deadline.check()
            exhaustion = Exhaustion(sweeper.remainder(), self.threads)
            if (seconds := exhaustion.seconds()) < self.deadline.left * _HOPE:
                return self._exhaust(exhaustion, seconds)
            self._note("exhaustive", f"not begun, since it would take about {seconds:,.0f} seconds")
        return self._sweep(sweeper, math.inf)

    def _sweep(self, sweeper: Sweeper, seconds: float) -> Vector | None:
        # On the main thread, python-sat would take over Ctrl-C and not give it back.
        with ThreadPoolExecutor(1) as thread:
            deadline = self.deadline.within(seconds)
            try:
                return thread.submit(sweeper.run, deadline).result()
            finally:
                deadline.expire()
                self._note("sat", f"the solver, which proved {len(sweeper.merged):,} equalities between nodes")

    def _exhaust(self, exhaustion: Exhaustion, seconds: float) -> Vector | None:
        values = f"2^{len(exhaustion.wires)} values of the inputs that could matter"
        self._note("exhaustive", f"some of the {values}")
        run = Exhaustion.run if seconds <= _QUICK_SECONDS else exhaust_by_cases
        if (vector := run(exhaustion, self.deadline, self.progress)) is None:
            self._note("exhaustive", f"all {values}")
        return vector

    def _note(self, method: str, work: str) -> None:
        self.tried.pop(method, None)
        self.tried[method] = work
