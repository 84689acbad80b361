"""The commands that damage circuits and count their failures."""

import re
from typing import Annotated

from typer import BadParameter, Option

import limen
from limen.cli import fault_reports
from limen.cli.options import (
    CircuitFile,
    FaultRate,
    Json,
    Threads,
)
from limen.cli.progress import compile_notice, progress_bar
from limen.errors import excerpt


def parse_trials(text: str | int) -> int:
    """People write large counts as 1e6 and 1,000,000."""
    if not (number := re.fullmatch(r"(\d+|\d{1,3}(?:[,_]\d{3})+)(?:[eE]\+?(\d\d?))?", str(text))):
        raise BadParameter(f"{excerpt(str(text))} is not a whole number")
    return int(re.sub("[,_]", "", number[1]) + "0" * int(number[2] or 0))


def faults(
    path: CircuitFile,
    fault_rate: FaultRate,
    model: Annotated[str, Option(help="malicious, flip, stuck-0 or stuck-1.")] = "malicious",
    trials: Annotated[int, Option(parser=parse_trials, metavar="N", help="As 1000000 or 1e6.")] = 1_000_000,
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
    fault_reports.of_faults(circuit, report).show(as_json)


COMMANDS = [faults]
