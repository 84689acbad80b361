"""The commands that take a named function."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import limen
from limen.cli import options, reports
from limen.cli.options import Json, MaxDepth, MaxFanIn, MaxWeight, OptionalOut, Plot
from limen.cli.progress import progress_bar
from limen.integers import short_integer

if TYPE_CHECKING:
    from limen.constructions.frontier import Point
    from limen.constructions.planner import Request

_NAMES = "parity, majority, symmetric, popcount, table, compare, equal, add, subtract, sum, multiply, divide or sort."
Function = Annotated[str, Argument(metavar="FUNCTION", help=_NAMES)]
File = Annotated[Path | None, Argument(metavar="FILE", help="For table: a .truth file, or a row for each input.")]
Bits = Annotated[str | None, Option(metavar="N", help="The width of the input, or of each operand, as 32 or 32,8.")]
Operands = Annotated[int | None, Option(help="For sum and sort: how many numbers; by default, as many as --bits.")]
Signed = Annotated[bool, Option("--signed", help="Operands are in two's complement.")]
Counts = Annotated[str | None, Option(help="For symmetric: the counts of ones that give 1, as 1,4-6.")]
Weights = Annotated[str | None, Option(help="For symmetric and majority: what each bit counts for, as 3,1,2.")]
Method = Annotated[str | None, Option(help="paper for the paper's smallest construction, or one's name.")]


def build(
    function: Function,
    file: File = None,
    bits: Bits = None,
    operands: Operands = None,
    signed: Signed = False,
    counts: Counts = None,
    weights: Weights = None,
    method: Method = None,
    max_depth: MaxDepth = None,
    max_weight: MaxWeight = None,
    max_fan_in: MaxFanIn = None,
    out: OptionalOut = None,
    as_json: Json = False,
) -> None:
    """Build a function with the fewest gates within the limits."""
    request = _request(file, bits, operands, signed, counts, weights, max_depth, max_weight, max_fan_in)
    request["method"] = method
    design = limen.design(function, **request)
    report = reports.of_circuit(design.circuit, metrics=design.metrics)
    report.fields["construction"] = design.construction
    report.rows.append(("construction", design.construction))
    reports.add_limits(report, design.limits, request)
    reports.deliver(report, design.circuit, out, as_json)


def tradeoff(
    function: Function,
    file: File = None,
    bits: Bits = None,
    operands: Operands = None,
    signed: Signed = False,
    counts: Counts = None,
    weights: Weights = None,
    max_depth: MaxDepth = None,
    max_weight: MaxWeight = None,
    max_fan_in: MaxFanIn = None,
    out: Plot = None,
    as_json: Json = False,
) -> None:
    """Show what depth and weight buy in gates, beside the paper."""
    request = _request(file, bits, operands, signed, counts, weights, max_depth, max_weight, max_fan_in)
    with progress_bar("circuits") as progress:
        found = limen.tradeoff(function, progress=progress, **request)
    if out:
        limen.plot_tradeoff(found, out)
    sides = {"frontier": found.frontier, "paper": found.paper}
    if as_json:
        fields = {
            side: [{"construction": p.construction, **asdict(p.metrics)} for p in own] for side, own in sides.items()
        }
        reports.Report(fields | {"file": out and str(out)}, []).show(as_json)
        return
    print(_table([(f"Limen: {found.title}", found.frontier), ("The paper", found.paper)]))
    if out:
        print(f"\nplot saved to {out}")


def _request(
    file: Path | None,
    bits: str | None,
    operands: int | None,
    signed: bool,
    counts: str | None,
    weights: str | None,
    max_depth: int | None,
    max_weight: int | None,
    max_fan_in: int | None,
) -> "Request":
    widths = None if bits is None else options.parse_numbers("--bits", bits)
    return {
        "table": None if file is None else limen.read_truth_table(file),
        "bits": widths[0] if widths and len(widths) == 1 else widths,
        "operands": operands,
        "signed": signed,
        "counts": None if counts is None else options.parse_counts(counts),
        "weights": None if weights is None else options.parse_numbers("--weights", weights),
        "max_depth": max_depth,
        "max_weight": max_weight,
        "max_fan_in": max_fan_in,
    }


def _table(sections: Sequence[tuple[str, Sequence["Point"]]]) -> str:
    def row(*cells: str) -> str:
        return "".join(map(str.rjust, cells[:-1], (5, 11, 14, 11, 15))) + "  " + cells[-1]

    header, parts = row("depth", "gates", "max weight", "fan-in", "wires", "construction"), []
    for title, points in sections:
        lines = [title, header]
        for point in points:
            gates, depth, weight, fan_in, wires = asdict(point.metrics).values()
            lines.append(
                row(f"{depth:,}", f"{gates:,}", short_integer(weight), f"{fan_in:,}", f"{wires:,}", point.construction)
            )
        parts += ["\n".join(lines)] * bool(points)
    return "\n\n".join(parts)
