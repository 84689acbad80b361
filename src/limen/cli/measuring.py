"""The commands that damage circuits and count their failures."""

from typing import Annotated

from typer import Option

import limen
from limen.cli import options, reports
from limen.cli.options import (
    CircuitFile,
    FaultRate,
    Json,
    Threads,
)
from limen.cli.progress import compile_notice, progress_bar


def faults(
    path: CircuitFile,
    fault_rate: FaultRate,
    model: Annotated[str, Option(help="malicious, flip, stuck-0 or stuck-1.")] = "malicious",
    trials: Annotated[int, Option(parser=options.parse_trials, metavar="N", help="As 1000000 or 1e6.")] = 1_000_000,
    seed: Annotated[int, Option(help="The same seed gives the same counts on any machine.")] = 0,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Damage gates at random, and count the failures."""
    circuit = limen.load(path)
    with compile_notice(), progress_bar(f"{trials:,} trials") as progress:
        report = limen.faults(
            circuit,
            fault_rate=fault_rate,
            model=model,
            trials=trials,
            seed=seed,
            threads=threads,
            progress=lambda done: progress(done, trials),
        )
    reports.of_faults(circuit, report).show(as_json)


COMMANDS = [faults]
