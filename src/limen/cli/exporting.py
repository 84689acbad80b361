"""The command that writes a circuit in another form."""

import limen
from limen.cli import reports
from limen.cli.options import (
    CircuitFile,
    Json,
    Out,
)


def export(path: CircuitFile, out: Out, as_json: Json = False) -> None:
    """Write a circuit in another format."""
    circuit = limen.load(path)
    reports.deliver(reports.of_circuit(circuit), circuit, out, as_json)
