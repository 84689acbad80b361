"""One function for each command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import limen
from limen.cli import building, claims, options, reports
from limen.cli.options import (
    CircuitFile,
    FaultRate,
    Json,
    MaxDepth,
    MaxFanIn,
    MaxWeight,
    OptionalOut,
    Out,
    Threads,
)
from limen.cli.progress import compile_notice, progress_bar

app = Typer(
    help="Exact neural networks of threshold gates that survive faulty neurons, with a proven bound.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


app.command()(building.build)
app.command()(building.tradeoff)
app.command()(claims.paper)


@app.command()
def info(path: CircuitFile, as_json: Json = False) -> None:
    """Show a circuit's ports, size and proven bound."""
    reports.of_circuit(limen.load(path)).show(as_json)


@app.command()
def run(
    path: CircuitFile,
    assignments: Annotated[
        list[str] | None, Argument(metavar="[PORT=VALUE]...", help="Values in decimal, 0x hex or 0b binary.")
    ] = None,
    inputs: Annotated[Path | None, Option(help="A CSV table with a column for each input port.")] = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Run a circuit on one input, or on a table of them."""
    from limen.formats.table import write_table

    if inputs and assignments:
        raise limen.LimenError("give PORT=VALUE or --inputs, not both")
    circuit = limen.load(path)
    values = limen.read_table(inputs, circuit.inputs) if inputs else options.parse_assignments(assignments or [])
    with compile_notice():
        results = limen.Simulator(circuit, threads).run(values)
    if inputs:
        results = {name: column.tolist() for name, column in results.items()}
    if inputs and not as_json:
        write_table(results, sys.stdout)
    else:
        reports.Report(results, [] if as_json else [(name, str(n)) for name, n in results.items()]).show(as_json)


@app.command()
def harden(
    path: CircuitFile,
    fault_rate: FaultRate,
    max_failure: Annotated[float, Option(help="The bound to prove on the chance of an internal failure.")],
    method: Annotated[str | None, Option(help="fused or cable; by default, the one with fewer gates.")] = None,
    outputs: Annotated[str, Option(help="gates, or cables for a reliable reader to vote on.")] = "gates",
    max_depth: MaxDepth = None,
    max_weight: MaxWeight = None,
    max_fan_in: MaxFanIn = None,
    out: OptionalOut = None,
    as_json: Json = False,
) -> None:
    """Make a circuit survive faulty gates, with a proven bound."""
    source = limen.load(path)
    hardened = limen.harden(
        source,
        fault_rate=fault_rate,
        max_failure=max_failure,
        method=method,
        outputs=outputs,
        max_depth=max_depth,
        max_weight=max_weight,
        max_fan_in=max_fan_in,
    )
    reports.deliver(reports.of_circuit(hardened, source), hardened, out, as_json)


@app.command()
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


@app.command()
def export(path: CircuitFile, out: Out, as_json: Json = False) -> None:
    """Write a circuit in another format."""
    circuit = limen.load(path)
    reports.deliver(reports.of_circuit(circuit), circuit, out, as_json)
