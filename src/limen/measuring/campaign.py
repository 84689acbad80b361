"""Counts the failures of a circuit under random damage, here or on a cluster, and keeps the counts in a file."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import tee
from typing import Any

from limen.circuit.circuit import Circuit
from limen.circuit.digest import circuit_hash
from limen.errors import LimenError, require_chance, require_choice, require_integer
from limen.formats.files import StrPath
from limen.measuring.cluster import connected, count_on_cluster
from limen.measuring.every_input import exact_failure_chance, require_few_inputs
from limen.measuring.experiment import SAMPLER_VERSION, Experiment, trial_tape
from limen.measuring.models import MODELS, THREE_VALUED
from limen.measuring.rates import Rates, Tally, rate_fields
from limen.measuring.results import Place, Rows, Subject, append_row, open_results
from limen.simulation.noise import plan_noise
from limen.simulation.tape import Tape
from limen.simulation.threads import thread_count

MAX_TRIALS = 10**15
DEFAULT_TRIALS, DEFAULT_ANY_INPUT_TRIALS = 1_000_000, 10_000
MAX_DEFAULT_UPPER_GATES = 500_000  # past this, setting up the upper estimate takes long enough to be asked for

Progress = Callable[[int], object]


@dataclass(frozen=True)
class FaultReport(Rates):
    """Sampled rates. For `malicious` they are a lower estimate of the worst behaviour, and `upper` an upper one."""

    model: str
    fault_rate: float
    seed: int
    any_input: bool
    upper: Rates | None
    exact_internal_failure_rate: float | None  # on any input and under the worst behaviour, for tiny circuits


def faults(
    circuit: Circuit,
    *,
    fault_rate: float,
    model: str = "malicious",
    trials: int | None = None,
    seed: int = 0,
    upper: bool | None = None,
    any_input: bool = False,
    stop_failures: int | None = None,
    stop_internal_failures: int | None = None,
    results: StrPath | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
) -> FaultReport:
    """Each trial damages each gate with chance `fault_rate`, and draws an input, or with `any_input` tries them all.

    It stops after `trials`, or with the batch that reaches a `stop_` count. `results` is a file to append to and
    resume from, and `client` a Dask client or a scheduler's address. The report depends on the seed, never on the
    file, the threads or the machines. `progress` gets the trials done so far.
    """
    require_chance("the fault rate", fault_rate)
    recipe = Recipe(model, trials, seed, upper, any_input, stop_failures, stop_internal_failures)
    with laboratory(results, threads, client) as lab:
        return next(lab.measure(circuit, recipe, [float(fault_rate)], progress))


@dataclass
class Recipe:
    """What to measure, and when to stop."""

    model: str
    trials: int | None
    seed: int
    upper: bool | None
    any_input: bool
    stop_failures: int | None
    stop_internal_failures: int | None

    def __post_init__(self) -> None:
        require_choice("the model", self.model, MODELS)
        if self.upper and self.model != "malicious":
            raise LimenError(f"the upper estimate goes with the malicious model, not with {self.model}")
        self.seed, self.any_input = require_integer("the seed", self.seed, 0), bool(self.any_input)
        stops = [stop for stop in (self.stop_failures, self.stop_internal_failures) if stop is not None]
        for stop in stops:
            require_integer("the failures to stop at", stop, 1)
        self.most_trials = most_trials(self.trials, self.any_input, bool(stops))

    def has_enough(self, total: Tally) -> bool:
        goals = (self.most_trials, self.stop_failures, self.stop_internal_failures)
        return any(goal is not None and count >= goal for count, goal in zip(total, goals, strict=True))

    def has_upper(self, circuit: Circuit) -> bool:
        by_default = self.model == "malicious" and circuit.gates <= MAX_DEFAULT_UPPER_GATES
        return by_default if self.upper is None else self.upper


def most_trials(trials: int | None, any_input: bool, stops_on_failures: bool) -> int:
    default = MAX_TRIALS if stops_on_failures else DEFAULT_ANY_INPUT_TRIALS if any_input else DEFAULT_TRIALS
    return require_integer("trials", default if trials is None else trials, 1, MAX_TRIALS)


def upper_trials(trials: int) -> int:
    """The upper estimate costs more for each trial, so a long campaign gives it a tenth as many."""
    return min(trials, max(trials // 10, 100_000))


@dataclass
class Laboratory:
    """Where trials run, and where their counts are kept."""

    threads: int
    client: Any
    results: StrPath | None
    stored: Rows = field(repr=False)

    def measure(
        self, circuit: Circuit, recipe: Recipe, fault_rates: list[float], progress: Progress | None
    ) -> Iterator[FaultReport]:
        """A report for each fault rate. They share their tapes, which can take longer to make than to run."""
        if recipe.any_input:
            require_few_inputs(circuit)
        tapes = cache(partial(trial_tape, circuit))
        for rate in fault_rates:
            totals = partial(self._totals, circuit, recipe, tapes, rate)
            total = upper = Tally()
            with ExitStack() as stack:
                # The two estimates advance together, so that an interrupted campaign has stored both.
                lowers = stack.enter_context(closing(totals(recipe.model, recipe.most_trials)))
                uppers = stack.enter_context(closing(totals(THREE_VALUED, upper_trials(recipe.most_trials))))
                upper_share = upper_trials if recipe.has_upper(circuit) else lambda trials: 0
                while not recipe.has_enough(total):
                    total = next(lowers)
                    while upper.trials < upper_share(total.trials):
                        upper = next(uppers)
                    if progress:
                        progress(total.trials)
            is_worst_case = recipe.any_input and recipe.model in ("malicious", THREE_VALUED)
            yield FaultReport(
                *rate_fields(total),
                model=recipe.model,
                fault_rate=rate,
                seed=recipe.seed,
                any_input=recipe.any_input,
                upper=Rates(*rate_fields(upper)) if upper.trials else None,
                exact_internal_failure_rate=exact_failure_chance(circuit, rate) if is_worst_case else None,
            )

    def _totals(
        self, circuit: Circuit, recipe: Recipe, tapes: Callable[..., Tape], rate: float, model: str, trials: int
    ) -> Generator[Tally, None, None]:
        """The running total after each batch. Only the batches that the results file lacks are run."""
        tape, noise = tapes(model, recipe.any_input, rate > 0.5), plan_noise(min(rate, 1 - rate), recipe.seed)
        experiment = Experiment(tape, noise, circuit.input_count * recipe.any_input, SAMPLER_VERSION)
        hashes = ("", "") if self.results is None else (circuit_hash(circuit), experiment.fingerprint())
        subject = Subject(hashes[0], circuit.gates, model, recipe.any_input, rate, hashes[1])

        def place(batch: range) -> Place:
            return Place(subject, recipe.seed, batch.start, len(batch))

        total, (batches, ahead) = Tally(), tee(experiment.batches(trials))
        with closing(self._count(experiment, (batch for batch in ahead if place(batch) not in self.stored))) as fresh:
            for batch in batches:
                if (tally := self.stored.get(place(batch))) is None:
                    tally = next(fresh)
                    if self.results is not None:
                        append_row(self.results, place(batch), tally)
                total = total.plus(tally)
                yield total

    def _count(self, experiment: Experiment, batches: Iterator[range]) -> Generator[Tally, None, None]:
        if self.client is None:
            return (experiment.count(batch, self.threads) for batch in batches)
        return count_on_cluster(self.client, experiment, batches)


@contextmanager
def laboratory(results: StrPath | None, threads: int | None, client: Any) -> Iterator[Laboratory]:
    threads = thread_count(threads)
    with nullcontext() if client is None else connected(client) as cluster:
        yield Laboratory(threads, cluster, results, {} if results is None else open_results(results))
