"""Results as a JSON object for programs, and as rows of plain words for people."""

import json
import textwrap
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import limen
from limen.display import bound_text, describe_ports, figure_text, percent_text
from limen.integers import short_integer

if TYPE_CHECKING:
    from limen.circuit.limits import Limits


@dataclass
class Report:
    fields: dict[str, Any]
    rows: list[tuple[str, str]]

    def show(self, as_json: bool) -> None:
        if as_json:
            print(json.dumps(self.fields))
            return
        margin = max((len(label) for label, _ in self.rows), default=0) + 2
        for label, text in self.rows:
            lines = textwrap.wrap(text, max(100 - margin, 40), break_long_words=False, break_on_hyphens=False)
            print(label.ljust(margin) + f"\n{'':{margin}}".join(lines))


def deliver(report: Report, circuit: "limen.Circuit", out: Path | None, as_json: bool) -> None:
    """Save a circuit if asked to, and show its report."""
    if out:
        limen.save(circuit, out)
    show_saved(report, circuit, out, as_json, form=None)


def show_saved(report: Report, circuit: "limen.Circuit", out: Path | None, as_json: bool, form: str | None) -> None:
    from limen.formats.files import is_layered

    if out and circuit.guarantee and is_layered(out, form):
        report.fields["covered_by_bound"] = False
        report.rows.append(("layered", "The bound does not cover faults in the neurons that layering adds."))
    report.fields["file"] = out and str(out)
    report.rows.append(("saved to", str(out) if out else "nowhere; give -o FILE to keep it"))
    report.show(as_json)


def add_limits(report: Report, limits: "Limits", stated: Mapping[str, object]) -> None:
    """The limits in force, with a mark on those that the user left to Limen."""
    phrases = []
    for name, limit in report.fields.setdefault("limits", asdict(limits)).items():
        figure, mark = name.removeprefix("max_").replace("_", "-"), " (chosen)" * (stated.get(name) is None)
        phrases.append(f"any {figure}" if limit is None else f"{figure} {short_integer(limit)}{mark}")
    report.rows.append(("limits", ", ".join(phrases)))


def of_circuit(
    circuit: "limen.Circuit", source: "limen.Circuit | None" = None, metrics: "limen.Metrics | None" = None
) -> Report:
    """With `source`, each figure stands beside that of the circuit that this one came from."""
    figures = asdict(metrics or limen.info(circuit))
    ports = {"inputs": circuit.inputs, "outputs": circuit.outputs}
    fields = figures | {side: {port.name: port.width for port in listed} for side, listed in ports.items()}
    fields["signed"] = {side: [port.name for port in listed if port.signed] for side, listed in ports.items()}
    if source:
        fields["source"] = asdict(limen.info(source))
    rows = [(side, describe_ports(listed)) for side, listed in ports.items()]
    for name, figure in figures.items():
        before = f" (from {figure_text(fields['source'][name])})" if source else ""
        rows.append((name.replace("max_", "max ").replace("_", "-"), figure_text(figure) + before))
    if guarantee := circuit.guarantee:
        floor = limen.output_floor(circuit, guarantee.fault_rate)
        fields |= asdict(guarantee) | {"output_floor": floor, "output_cables": circuit.has_output_cables}
        rows += _guarantee_rows(guarantee, floor, circuit.has_output_cables)
    return Report(fields, rows)


def with_layers(report: Report, layers: "limen.Layers") -> Report:
    fields = {"layered_neurons": layers.neurons, "layered_depth": layers.depth}
    row = (
        "strictly layered",
        f"{layers.neurons:,} neurons in {layers.depth:,} layers, at most {max(layers.widths):,} wide",
    )
    return Report(report.fields | fields, [*report.rows, row])


def _guarantee_rows(guarantee: "limen.Guarantee", floor: float, output_cables: bool) -> list[tuple[str, str]]:
    event = "an output's vote is wrong" if output_cables else "an output gate computes a wrong value"
    width = guarantee.cable_width
    size = f"{width:,} whole copies" if guarantee.method == "modular" else f"cables of at most {width:,} wires"
    remark = (
        f"{percent_text(floor)} of runs damage an output gate itself, which no circuit can prevent. "
        "Harden with --outputs cables to remove this floor."
    )
    return [
        ("method", f"{guarantee.method}, with {size}"),
        (
            "proven bound",
            f"{bound_text(guarantee.failure_bound)} at fault rate {guarantee.fault_rate}: "
            f"the chance that {event} on any input, whatever the damaged gates do.",
        ),
        (
            "output floor",
            remark if floor else "none" + ": a reliable reader votes on each cable." * output_cables,
        ),
    ]
