"""The command that hardens."""

from typing import Annotated

from typer import Option

import limen
from limen.cli import exporting, reports
from limen.cli.options import CircuitFile, CutLatches, FaultRate, Json, MaxDepth, MaxFanIn, MaxWeight, OptionalOut


def harden(
    path: CircuitFile,
    fault_rate: FaultRate,
    max_failure: Annotated[
        float | None, Option(help="The bound to prove on the chance of an internal failure.")
    ] = None,
    width: Annotated[int | None, Option(help="The wires in each cable, chosen by hand; its bound is reported.")] = None,
    method: Annotated[
        str | None, Option(help="fused, cable, summation or modular; by default, the fewest threshold gates found.")
    ] = None,
    inputs: Annotated[str, Option(help="reliable, or sampled if each reading may fail as a gate does.")] = "reliable",
    outputs: Annotated[str, Option(help="gates, or cables for a reliable reader to vote on.")] = "gates",
    max_depth: MaxDepth = None,
    max_weight: MaxWeight = None,
    max_fan_in: MaxFanIn = None,
    out: OptionalOut = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Make a circuit survive faulty gates, with a proven bound."""
    from limen.formats.files import as_written

    source = limen.load(path, cut_latches=cut_latches)
    hardened = limen.harden(
        source,
        fault_rate=fault_rate,
        max_failure=max_failure,
        width=width,
        method=method,
        inputs=inputs,
        outputs=outputs,
        max_depth=max_depth,
        max_weight=max_weight,
        max_fan_in=max_fan_in,
    )
    if out and (written := as_written(hardened, out)) is not hardened:
        exporting.deliver_export(hardened, written, out, as_json)
    else:
        reports.deliver(reports.of_circuit(hardened, source), hardened, out, as_json)
