"""The command that draws a circuit."""

from typing import Annotated

from typer import Argument, Option

import limen
from limen.cli.options import CircuitFile, CutLatches, Json, Picture, parse_assignments
from limen.cli.reports import Report


def draw(
    path: CircuitFile,
    out: Picture,
    assignments: Annotated[
        list[str] | None, Argument(metavar="PORT=VALUE", help="An input, to light the gates that give 1.")
    ] = None,
    summary: Annotated[
        bool | None, Option("--summary/--gates", help="Chart the layers, or draw every gate; by default, by size.")
    ] = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Draw a small circuit gate by gate, or a large one by layer."""
    inputs = parse_assignments(assignments) if assignments else None
    picture = limen.draw(limen.load(path, cut_latches=cut_latches), out, inputs=inputs, summary=summary)
    rows = [("drawn", "a summary by layer" if picture.is_summary else "every gate"), ("saved to", str(out))]
    Report({"summary": picture.is_summary, "file": str(out)}, rows).show(as_json)
