"""The commands that damage circuits and count their failures."""

import logging
import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import limen
from limen.cli import fault_reports
from limen.cli.options import CircuitFile, CutLatches, FaultRate, Json, Plot, Threads
from limen.cli.progress import progress_bar
from limen.errors import LimenError, excerpt


def parse_count(text: str | int) -> int:
    """People write large counts as 1e6 and 1,000,000."""
    if not (number := re.fullmatch(r"(\d+|\d{1,3}(?:[,_]\d{3})+)(?:[eE]\+?(\d\d?))?", str(text))):
        raise BadParameter(f"{excerpt(str(text))} is not a whole number")
    return int(re.sub("[,_]", "", number[1]) + "0" * int(number[2] or 0))


def _parse_rates(text: str) -> list[float]:
    try:
        return list(map(float, text.split(",")))
    except ValueError:
        raise LimenError(f"--fault-rates takes numbers, such as 0.01,0.1, not {excerpt(text)}") from None


def _count_option(description: str) -> Any:
    return Option(parser=parse_count, metavar="N", help=description)


def _quieten_dask(scheduler: str | None) -> str | None:
    """Dask logs tracebacks for what is reported here in one line."""
    if scheduler is not None:
        for part in ("batched", "client", "comm", "core"):
            logging.getLogger(f"distributed.{part}").disabled = True
    return scheduler


Model = Annotated[str, Option(help="malicious, flip, stuck-0, stuck-1 or three-valued.")]
Seed = Annotated[int, Option(help="The same seed gives the same counts on any machine.")]
Trials = Annotated[int | None, _count_option("The most trials, as 1000000 or 1e6; by default, a million.")]
Upper = Annotated[bool | None, Option(help="The upper estimate beside malicious; by default, on up to 500,000 gates.")]
AnyInput = Annotated[bool, Option("--any-input", help="Try each damage set on every input; for small circuits.")]
StopFailures = Annotated[int | None, _count_option("Stop once this many trials have failed.")]
StopInternal = Annotated[int | None, _count_option("Stop once this many trials have failed internally.")]
Results = Annotated[Path | None, Option(metavar="FILE", help="A results file to append to, and to resume from.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", callback=_quieten_dask, help="Run on this Dask scheduler's workers.")
]


def faults(
    path: CircuitFile,
    fault_rate: FaultRate,
    model: Model = "malicious",
    trials: Trials = None,
    seed: Seed = 0,
    upper: Upper = None,
    any_input: AnyInput = False,
    stop_failures: StopFailures = None,
    stop_internal_failures: StopInternal = None,
    results: Results = None,
    scheduler: Scheduler = None,
    threads: Threads = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Damage gates at random, and count the failures."""
    from limen.measuring.campaign import most_trials

    circuit = limen.load(path, cut_latches=cut_latches)
    most = most_trials(trials, any_input, bool(stop_failures or stop_internal_failures))
    with progress_bar("trials") as progress:
        report = limen.faults(
            circuit,
            fault_rate=fault_rate,
            model=model,
            trials=trials,
            seed=seed,
            upper=upper,
            any_input=any_input,
            stop_failures=stop_failures,
            stop_internal_failures=stop_internal_failures,
            results=results,
            threads=threads,
            client=scheduler,
            progress=lambda done: progress(done, most),
        )
    fault_reports.of_faults(circuit, report).show(as_json)


def sweep(
    paths: Annotated[list[Path], Argument(metavar="CIRCUIT", help="One or more circuit files.")],
    fault_rates: Annotated[str | None, Option(help="As 0.01,0.1; by default, ten from 0.0001 to 0.3.")] = None,
    variants: Annotated[str, Option(help="What to make of each circuit that has no bound.")] = "plain,triple,hardened",
    harden_at: Annotated[
        float | None, Option(help="The fault rate to harden for; by default, the highest in the sweep up to 0.1.")
    ] = None,
    max_failure: Annotated[float, Option(help="The bound to prove at that rate.")] = 1e-6,
    model: Model = "malicious",
    trials: Trials = None,
    seed: Seed = 0,
    upper: Upper = None,
    any_input: AnyInput = False,
    stop_failures: StopFailures = None,
    stop_internal_failures: StopInternal = None,
    results: Results = None,
    scheduler: Scheduler = None,
    threads: Threads = None,
    out: Plot = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Measure failure against fault rate: plain, triple and hardened."""
    rates = None if fault_rates is None else _parse_rates(fault_rates)
    has_clashes = len({path.name for path in paths}) < len(set(paths))
    circuits = {str(path) if has_clashes else path.name: limen.load(path, cut_latches=cut_latches) for path in paths}
    with progress_bar("points") as progress:
        curves = limen.sweep(
            circuits,
            fault_rates=rates,
            variants=variants.replace(",", " ").split(),
            harden_at=harden_at,
            max_failure=max_failure,
            model=model,
            trials=trials,
            seed=seed,
            upper=upper,
            any_input=any_input,
            stop_failures=stop_failures,
            stop_internal_failures=stop_internal_failures,
            results=results,
            threads=threads,
            client=scheduler,
            progress=progress,
        )
    if out:
        limen.plot_sweep(curves, out)
    fault_reports.of_sweep(curves, out).show(as_json)


def rank(
    path: CircuitFile,
    top: Annotated[int, Option(help="How many gates to list.")] = 20,
    fault_rate: Annotated[float, Option(help="The chance that each of the other gates is damaged.")] = 0.0,
    model: Model = "malicious",
    internal: Annotated[bool, Option("--internal", help="Count only internal failures.")] = False,
    trials: Annotated[int, _count_option("The trials of each listed gate.")] = 16_384,
    seed: Seed = 0,
    threads: Threads = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """List the gates whose failure matters most."""
    circuit = limen.load(path, cut_latches=cut_latches)
    setting: dict[str, Any] = {"model": model, "fault_rate": fault_rate, "internal": internal, "seed": seed}
    with progress_bar("trials") as progress:
        gates = limen.rank(circuit, top=top, trials=trials, threads=threads, progress=progress, **setting)
    fault_reports.of_ranking(gates, setting).show(as_json)


def merge(
    paths: Annotated[list[Path], Argument(metavar="FILE", help="Results files.")],
    out: Annotated[Path | None, Option("-o", "--out", help="The results file to merge them into.")] = None,
    as_json: Json = False,
) -> None:
    """Add up the results files of campaigns, counting each trial once."""
    fault_reports.of_totals(limen.merge_results(*paths, out=out), out).show(as_json)
