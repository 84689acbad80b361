"""Arguments that several commands take, and the parsers of those with a syntax of their own."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from limen.errors import LimenError, excerpt
from limen.integers import parse_integer


def _writable(path: Path | None) -> Path | None:
    """Refuse a bad destination before the work, not after it."""
    from limen.formats.files import writer_for

    if path is not None:
        writer_for(path)
    return in_a_folder(path)


def _drawable(path: Path | None) -> Path | None:
    from limen.views.saving import plot_format

    if path is not None:
        plot_format(path)
    return in_a_folder(path)


def in_a_folder(path: Path | None) -> Path | None:
    if path is not None and not path.parent.is_dir():
        raise LimenError(f"{path}: there is no folder {path.parent}")
    return path


_OUT = ("-o", "--out")
_WRITTEN = "The file to write: .limen, .json, .th, .v, .blif, .aig, .aag, .npz, .pt2, .onnx or .nir"
CircuitFile = Annotated[
    Path,
    Argument(metavar="CIRCUIT", help="A .limen, .json, .bench, .aig, .aag, .blif, .pla, .truth, .th, .v or .sv file."),
]
CutLatches = Annotated[bool, Option("--cut-latches", help="Make each latch q an input q and an output q_next.")]
Out = Annotated[Path, Option(*_OUT, callback=_writable, help=f"{_WRITTEN}.")]
OptionalOut = Annotated[
    Path | None,
    Option(*_OUT, callback=_writable, help=f"{_WRITTEN}. Without it, only report."),
]
Plot = Annotated[Path | None, Option(*_OUT, callback=_drawable, help="The .png, .svg or .pdf plot to write.")]
Layered = Annotated[bool, Option("--layered", help="Also count the neurons of the strictly layered perceptron.")]
Picture = Annotated[Path, Option(*_OUT, callback=_drawable, help="The .svg, .png or .pdf picture to write.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
FaultRate = Annotated[float, Option(help="The chance that each gate is damaged.")]
Threads = Annotated[int | None, Option(help="Threads to use; by default, one for each core.")]
MaxDepth = Annotated[int | None, Option(help="The most layers of gates.")]
MaxWeight = Annotated[int | None, Option(help="The largest weight, in magnitude.")]
MaxFanIn = Annotated[int | None, Option(help="The most sources of one gate.")]


def parse_counts(text: str) -> Iterator[int]:
    """1,4-6 is 1, 4, 5 and 6."""
    for part in re.sub(r"\s*-\s*", "-", text).replace(",", " ").split():
        ends = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", part)
        if not ends or not (counts := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise LimenError(f"--counts takes counts and rising ranges, such as 1,4-6, not {excerpt(part)}")
        yield from counts


def parse_numbers(option: str, text: str) -> list[int]:
    """32,8 is 32 and 8."""
    parts = re.split(r"\s*[,x ]\s*", text.strip())
    if not all(re.fullmatch(r"-?[0-9]+(_[0-9]+)*", part) for part in parts):
        raise LimenError(f"{option} takes whole numbers, such as 32 or 32,8, not {excerpt(text)}")
    if padded := [part for part in parts[1:] if len(part) > 1 and part[0] == "0"]:
        raise LimenError(f"{option} has the number {padded[0]}; write thousands without commas")
    return list(map(int, parts))


def parse_assignments(assignments: list[str]) -> dict[str, int]:
    values = {}
    for assignment in assignments:
        name, _, text = assignment.rpartition("=")
        if not name:
            raise LimenError(f"expected PORT=VALUE, not {excerpt(assignment)}")
        if name in values:
            raise LimenError(f"port {name} is given twice")
        try:
            values[name] = parse_integer(text)
        except LimenError as error:
            raise LimenError(f"port {name}: {error}") from None
    return values
