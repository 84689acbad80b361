"""The command that writes a circuit in another form."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import limen
from limen.cli import reports
from limen.cli.options import CircuitFile, CutLatches, Json, Out
from limen.errors import require_choice


def export(
    path: CircuitFile,
    out: Out,
    gates: Annotated[str | None, Option(help="threshold or summation: convert every gate to that kind.")] = None,
    form: Annotated[str | None, Option(help="For .pt2 and .onnx: compact (the default), layered or relu.")] = None,
    encoding: Annotated[str | None, Option(help="For .npz: 01 (the default), or pm1 for -1 and 1.")] = None,
    sparse: Annotated[bool, Option("--sparse", help="For .npz: store each layer as a CSR matrix.")] = False,
    name: Annotated[str | None, Option(help="For .v and .blif: the module's name; by default, the file's.")] = None,
    cut_latches: CutLatches = False,
    as_json: Json = False,
) -> None:
    """Write a circuit for another tool, or in another kind of gate."""
    from limen.formats.files import as_written, holds_summation_gates

    if gates is not None:
        require_choice("--gates", gates, ("threshold", "summation"))
    if gates == "summation" and not holds_summation_gates(out):
        raise limen.LimenError(f"{out}: this format holds threshold gates only; write summation gates to a .limen file")
    source = limen.load(path, cut_latches=cut_latches)
    written = _in_gates(source, gates) if gates else as_written(source, out)
    deliver_export(source, written, out, as_json, form=form, encoding=encoding, sparse=sparse, name=name)


def deliver_export(source: "limen.Circuit", written: "limen.Circuit", out: Path, as_json: bool, **options: Any) -> None:
    """Save `written`, which is `source` or its conversion, and report on what was saved."""
    limen.save(written, out, **options)  # first, so that a refusal does not wait for the figures
    is_converted = written is not source
    report = reports.of_circuit(written, source if is_converted else None)
    report.fields |= {"converted": is_converted, "covered_by_bound": written.guarantee is not None}
    if is_converted:
        report.rows.append(("converted", _conversion_note(source, written)))
    reports.show_saved(report, written, out, as_json, options.get("form"))


def _in_gates(circuit: "limen.Circuit", gates: str) -> "limen.Circuit":
    """A circuit with nothing to convert stays as it is, and so keeps its bound."""
    from limen.circuit.circuit import Kind

    if gates == "threshold":
        return limen.to_threshold(circuit) if Kind.SUMMATION in circuit.kinds else circuit
    return limen.to_summation(circuit) if Kind.THRESHOLD in circuit.kinds else circuit


def _conversion_note(source: "limen.Circuit", written: "limen.Circuit") -> str:
    from limen.circuit.circuit import Kind

    how = "summation gates (Theorem 5.1)" if Kind.SUMMATION in written.kinds else "threshold gates (Theorem 5.2)"
    if not source.guarantee:
        return f"to {how}. The converted circuit is not covered by any bound."
    return f"to {how}. The converted circuit is not covered by the bound, which was proved for other gates."
