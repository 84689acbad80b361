"""The command that hardens."""

from typing import Annotated

from typer import Option

import limen
from limen.cli import reports
from limen.cli.options import (
    CircuitFile,
    FaultRate,
    Json,
    MaxDepth,
    MaxFanIn,
    MaxWeight,
    OptionalOut,
)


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
