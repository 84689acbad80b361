"""The reports of the commands that damage circuits."""

from dataclasses import asdict

import limen
from limen.cli.reports import Report


def of_faults(circuit: "limen.Circuit", report: "limen.FaultReport") -> Report:
    floor = limen.output_floor(circuit, report.fault_rate)
    internal = report.internal_failures, report.internal_failure_rate, report.internal_failure_rate_interval
    rows = [
        ("trials", f"{report.trials:,} ({report.model}, fault rate {report.fault_rate}, seed {report.seed})"),
        ("failures", _rate(report.failures, report.failure_rate, report.failure_rate_interval)),
        ("internal failures", _rate(*internal)),
    ]
    if floor:
        rows.append(("output floor", f"{100 * floor:.3g}% of trials damage an output gate itself"))
    return Report(asdict(report) | {"output_floor": floor}, rows)


def _rate(count: int, rate: float, interval: tuple[float, float]) -> str:
    return f"{count:,}, a rate of {rate:.3g} (95% interval {interval[0]:.4g} to {interval[1]:.4g})"
