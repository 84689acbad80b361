"""The command that proves."""

import io
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import limen
from limen.cli.options import CircuitFile, CutLatches, Json, Threads, in_a_folder
from limen.cli.progress import progress_bar
from limen.cli.reports import Report
from limen.errors import listing

_STATUS = {"proved": 0, "different": 1, "unknown": 3}
_LONG = 2**64  # from here up, values are shown in hexadecimal


def verify(
    path: CircuitFile,
    other: Annotated[
        Path | None, Argument(metavar="OTHER", help="Another circuit; by default, the function it was built for.")
    ] = None,
    time_limit: Annotated[float, Option(help="The seconds after which the verdict is unknown.")] = 120,
    counterexample: Annotated[
        Path | None, Option(help="A CSV file to write any counterexample to, for limen run --inputs.")
    ] = None,
    threads: Threads = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Prove a circuit equal to its function or to another circuit."""
    if counterexample and counterexample.suffix.lower() != ".csv":
        raise limen.LimenError(f"{counterexample}: a counterexample's file must end in .csv")
    in_a_folder(counterexample)
    circuits = [limen.load(file, cut_latches=cut_latches) for file in (path, other) if file]
    with progress_bar("Verifying") as progress:
        verdict = limen.verify(*circuits, time_limit=time_limit, threads=threads, progress=progress)
    if counterexample and verdict.counterexample is not None:
        _save(verdict.counterexample, counterexample)
    Report(asdict(verdict), _rows(verdict, other, time_limit)).show(as_json)
    if verdict.counterexample is not None and not as_json:
        print("\nTo see it:")
        flags = ["--cut-latches"] * cut_latches
        print(_command(path, flags, verdict.counterexample))
        if other:
            print(_command(other, flags, verdict.other_counterexample or {}))
    raise Exit(_STATUS[verdict.verdict])


def _rows(verdict: "limen.Verdict", other: Path | None, time_limit: float) -> list[tuple[str, str]]:
    rows = [("verdict", verdict.verdict + (f" after {time_limit:g} seconds" if verdict.method is None else ""))]
    rows.append(("against", str(other) if other else f"the function {verdict.function}"))
    if other:
        rows.append(("ports", ", ".join(f"{side} matched by {way}" for side, way in verdict.matched_by.items())))
    if verdict.dont_cares:
        rows.append(("don't-cares", "outputs may differ where a PLA leaves them open"))
    for method, work in verdict.tried.items():
        rows.append(
            (("proved by" if verdict else "found by") if method == verdict.method else "tried", f"{method}: {work}")
        )
    if verdict.differences:
        pairs = verdict.differences.items()
        rows.append(("outputs", listing(f"{name} is {_shown(a)} against {_shown(b)}" for name, (a, b) in pairs)))
    return rows


def _command(path: Path, flags: list[str], values: dict[str, int]) -> str:
    words = [str(path), *(f"{name}={_shown(value)}" for name, value in values.items())]
    return shlex.join(["limen", "run", *flags, *["--"] * any(word.startswith("-") for word in words), *words])


def _shown(value: int) -> str:
    return str(value) if abs(value) < _LONG else hex(value)


def _save(values: dict[str, int], path: Path) -> None:
    from limen.formats.files import replacing
    from limen.formats.table import write_table

    write_table({name: [value] for name, value in values.items()}, text := io.StringIO())
    with replacing(path) as file:
        file.write(text.getvalue().encode())
