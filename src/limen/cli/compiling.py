"""The command that compiles."""

from typing import Annotated

from typer import Option

import limen
from limen.cli import reports
from limen.cli.options import CircuitFile, CutLatches, Json, MaxDepth, MaxFanIn, MaxWeight, OptionalOut
from limen.cli.progress import progress_bar


def compile(
    path: CircuitFile,
    max_depth: MaxDepth = None,
    max_weight: MaxWeight = None,
    max_fan_in: MaxFanIn = None,
    effort: Annotated[float, Option(help="Scales the length of the search.")] = 1,
    out: OptionalOut = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Turn a circuit into the fewest threshold gates found within the limits."""
    source = limen.load(path, cut_latches=cut_latches)
    stated = {"max_depth": max_depth, "max_weight": max_weight, "max_fan_in": max_fan_in}
    with progress_bar("compiling") as progress:
        found = limen.compilation(
            source, max_depth=max_depth, max_weight=max_weight, max_fan_in=max_fan_in, effort=effort, progress=progress
        )
    report, comparison = reports.of_circuit(found.circuit, source, found.metrics), found.comparison
    reports.add_limits(report, found.limits, stated)
    report.fields |= {"check": "exhaustive" if comparison.is_exhaustive else "sampled", "vectors": comparison.vectors}
    if comparison.is_exhaustive:
        report.rows.append(("check", f"equal to the source on all {comparison.vectors:,} inputs"))
    else:
        note = f"sampled: equal to the source on {comparison.vectors:,} inputs. limen verify can look for a proof."
        report.rows.append(("check", note))
    if source.guarantee:
        report.rows.append(("proven bound", "none: compiling removes the redundancy. Harden the result again."))
    reports.deliver(report, found.circuit, out, as_json)
