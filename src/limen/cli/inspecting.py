"""The commands that show what a circuit is, and what it gives."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import limen
from limen.cli import options, reports
from limen.cli.options import CircuitFile, CutLatches, Json, Layered, Threads


def info(path: CircuitFile, layered: Layered = False, cut_latches: CutLatches = False, as_json: Json = False) -> None:
    """Show a circuit's ports, size and proven bound."""
    circuit = limen.load(path, cut_latches=cut_latches)
    report = reports.of_circuit(circuit)
    if layered:
        report = reports.with_layers(report, limen.layered(circuit))
    report.show(as_json)


def run(
    path: CircuitFile,
    assignments: Annotated[
        list[str] | None, Argument(metavar="PORT=VALUE", help="Values in decimal, 0x hex or 0b binary.")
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
    results = limen.Simulator(circuit, threads).run(values)
    if inputs:
        results = {name: column.tolist() for name, column in results.items()}
    if inputs and not as_json:
        write_table(results, sys.stdout)
    else:
        reports.Report(results, [] if as_json else [(name, str(n)) for name, n in results.items()]).show(as_json)
