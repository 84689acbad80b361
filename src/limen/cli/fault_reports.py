"""The reports of the commands that damage circuits."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import limen
from limen.cli.reports import Report
from limen.display import bound_text, percent_text
from limen.errors import listing

_ZERO_NOTE = "<x: no trial failed, and x is the upper end of the 95% interval."


@dataclass
class Table:
    """A report whose plain form is columns under a header, and then notes."""

    fields: dict[str, Any]
    rows: list[Sequence[str]]
    notes: list[str]

    def show(self, as_json: bool) -> None:
        if as_json:
            Report(self.fields, []).show(as_json)
            return
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in self.rows]
        print("\n".join([*lines, "", *self.notes]))


def of_faults(circuit: "limen.Circuit", report: "limen.FaultReport") -> Report:
    floor = limen.output_floor(circuit, report.fault_rate)
    setting = f"{report.model}, fault rate {report.fault_rate}, seed {report.seed}"
    rows = [("trials", f"{report.trials:,} ({setting}{', each on every input' * report.any_input})")]
    rows += _count_rows(report, "")
    if upper := report.upper:
        remark = "with damaged gates as unknown; malicious is a lower estimate of the worst behaviour"
        rows += [("upper estimate", f"{upper.trials:,} trials of its own, {remark}"), *_count_rows(upper, "  ")]
    if (exact := report.exact_internal_failure_rate) is not None:
        rows.append(("exact", f"{exact:.6g}: the chance that damage can cause an internal failure on some input"))
    if floor:
        rows.append(("output floor", f"{percent_text(floor)} of trials damage an output gate itself"))
    return Report(asdict(report) | {"output_floor": floor}, rows)


def of_sweep(curves: Sequence["limen.Curve"], plot: Path | None) -> Table:
    rows: list[Sequence[str]] = [
        ("circuit", "variant", "gates", "fault rate", "trials", "failures", "internal", "upper", "bound")
    ]
    listed = []
    for curve in curves:
        points = []
        for point in curve.points:
            report, bound = point.report, point.failure_bound
            points.append(asdict(report) | {"output_floor": point.output_floor, "failure_bound": bound})
            rows.append(
                (
                    *(curve.circuit, curve.variant, f"{curve.gates:,}", f"{report.fault_rate:g}"),
                    *_rate_cells(report),
                    f"{report.upper.internal_failure_rate_interval[1]:.3g}" if report.upper else "-",
                    "-" if bound is None else bound_text(bound),
                )
            )
        listed.append(asdict(curve) | {"points": points})
    notes = [
        f"failures, internal: sampled rates. {_ZERO_NOTE}",
        "upper: the top of the 95% interval of the three-valued estimate of internal, also sampled.",
        "bound: proven for internal failures, on any input and under any behaviour.",
    ]
    return Table({"curves": listed, "file": plot and str(plot)}, rows, notes + [f"plot saved to {plot}"] * bool(plot))


def of_ranking(gates: Sequence["limen.RankedGate"], fields: dict[str, Any]) -> Table:
    rows: list[Sequence[str]] = [("node", "layer", "importance", "95% interval", "wrong outputs", "drives")]
    for gate in gates:
        figures = f"{gate.importance:.3g}", _interval(gate.importance_interval), f"{gate.wrong_outputs:.3g}"
        rows.append((str(gate.node), str(gate.layer), *figures, listing(gate.outputs) if gate.outputs else ""))
    failure = "an internal failure" if fields["internal"] else "a failure"
    notes = [
        f"importance: the sampled chance of {failure} that would not happen with this gate whole.",
        "wrong outputs: the mean number of wrong output wires in such a failure.",
    ]
    if gates and not gates[0].decisive:
        notes.append("No gate decided a trial, so the order means nothing. Try another --fault-rate.")
    return Table(fields | {"ranking": list(map(asdict, gates))}, rows, notes)


def of_totals(totals: Sequence["limen.Total"], out: Path | None) -> Table:
    rows: list[Sequence[str]] = [
        ("circuit", "gates", "model", "fault rate", "sampler", "seeds", "trials", "failures", "internal")
    ]
    for total in totals:
        subject = total.circuit[:8], f"{total.gates:,}", total.model + ", any input" * total.any_input
        rows.append((*subject, f"{total.fault_rate:g}", total.sampler[:8], str(len(total.seeds)), *_rate_cells(total)))
    fields = {"totals": list(map(asdict, totals)), "file": out and str(out)}
    return Table(fields, rows, [_ZERO_NOTE] + [f"saved to {out}"] * bool(out))


def _count_rows(rates: "limen.Rates", indent: str) -> list[tuple[str, str]]:
    return [
        (indent + label, f"{count:,}, a rate of {rate:.3g} (95% interval {_interval(interval)})")
        for label, (count, rate, interval) in _estimates(rates).items()
    ]


def _rate_cells(rates: "limen.Rates") -> list[str]:
    shown = [f"{rate:.3g}" if count else f"<{high:.2g}" for count, rate, (_, high) in _estimates(rates).values()]
    return [f"{rates.trials:,}", *shown]


def _estimates(rates: "limen.Rates") -> dict[str, tuple[int, float, tuple[float, float]]]:
    internal = rates.internal_failures, rates.internal_failure_rate, rates.internal_failure_rate_interval
    return {
        "failures": (rates.failures, rates.failure_rate, rates.failure_rate_interval),
        "internal failures": internal,
    }


def _interval(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.4g} to {interval[1]:.4g}"
