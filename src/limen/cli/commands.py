"""The list of commands, and the two that only read a circuit."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import limen
from limen.cli import building, claims, exporting, hardening, measuring, options, reports
from limen.cli.options import (
    CircuitFile,
    CutLatches,
    Json,
    Threads,
)
from limen.cli.progress import compile_notice

app = Typer(
    help="Exact neural networks of threshold gates that survive faulty neurons, with a proven bound.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def info(path: CircuitFile, cut_latches: CutLatches = False, as_json: Json = False) -> None:
    """Show a circuit's ports, size and proven bound."""
    reports.of_circuit(limen.load(path, cut_latches=cut_latches)).show(as_json)


def run(
    path: CircuitFile,
    assignments: Annotated[
        list[str] | None, Argument(metavar="[PORT=VALUE]...", help="Values in decimal, 0x hex or 0b binary.")
    ] = None,
    inputs: Annotated[Path | None, Option(help="A CSV table with a column for each input port.")] = None,
    threads: Threads = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Run a circuit on one input, or on a table of them."""
    from limen.formats.table import write_table

    if inputs and assignments:
        raise limen.LimenError("give PORT=VALUE or --inputs, not both")
    circuit = limen.load(path, cut_latches=cut_latches)
    values = limen.read_table(inputs, circuit.inputs) if inputs else options.parse_assignments(assignments or [])
    with compile_notice():
        results = limen.Simulator(circuit, threads).run(values)
    if inputs:
        results = {name: column.tolist() for name, column in results.items()}
    if inputs and not as_json:
        write_table(results, sys.stdout)
    else:
        reports.Report(results, [] if as_json else [(name, str(n)) for name, n in results.items()]).show(as_json)


_COMMANDS: list[Callable[..., None]] = [
    building.build,
    building.tradeoff,
    info,
    run,
    hardening.harden,
    *measuring.COMMANDS,
    exporting.export,
    claims.paper,
]
for command in _COMMANDS:
    app.command()(command)
