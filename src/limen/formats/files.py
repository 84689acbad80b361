"""Loads and saves circuits, in the format that a path's ending names."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO, NamedTuple, TypeVar

from limen.circuit.circuit import Circuit, Kind
from limen.conversion.threshold import to_threshold
from limen.errors import LimenError
from limen.exports.extras import require_extra
from limen.formats.aiger import read_aiger
from limen.formats.bench import read_bench
from limen.formats.blif import read_blif
from limen.formats.json_form import read_json
from limen.formats.native import read_limen
from limen.formats.pla import read_pla
from limen.formats.th import read_th
from limen.formats.truth_lines import read_truth
from limen.formats.verilog import read_verilog

MAX_FILE_BYTES = 2**32


class Writer(NamedTuple):
    function: str  # by name, so that a command waits only for the libraries that its own format needs
    options: tuple[str, ...] = ()
    extra: str | None = None
    holds_summation_gates: bool = False


_WRITERS = {
    ".limen": Writer("formats.native:write_limen", holds_summation_gates=True),
    ".json": Writer("formats.json_form:write_json", holds_summation_gates=True),
    ".th": Writer("formats.th:write_th"),
    ".v": Writer("formats.verilog_writer:write_verilog", ("name",)),
    ".blif": Writer("formats.blif_writer:write_blif", ("name",)),
    ".aig": Writer("formats.aiger_writer:write_aig"),
    ".aag": Writer("formats.aiger_writer:write_aag"),
    ".npz": Writer("exports.matrices:write_npz", ("encoding", "sparse")),
    ".pt2": Writer("exports.pytorch:write_pt2", ("form",), "torch"),
    ".onnx": Writer("exports.onnx:write_onnx", ("form",), "onnx"),
    ".nir": Writer("exports.nir:write_nir", extra="nir"),
}

StrPath = str | os.PathLike[str]
Handler = TypeVar("Handler")


def load(path: StrPath, *, cut_latches: bool = False) -> Circuit:
    """Read `.limen` or `.json`, or take a netlist gate for gate: `.bench`, AIGER, BLIF, PLA, `.truth`, `.th`, Verilog.

    Latches are refused, unless `cut_latches` makes each latch `q` an input `q` and an output `q_next`.
    """
    aiger = partial(read_aiger, cut_latches=cut_latches)
    verilog = partial(read_verilog, folder=Path(path).parent, cut_latches=cut_latches)
    readers: dict[str, Callable[[bytes], Circuit]] = {
        ".limen": read_limen,
        ".json": read_json,
        ".bench": partial(read_bench, cut_latches=cut_latches),
        ".aig": aiger,
        ".aag": aiger,
        ".blif": partial(read_blif, cut_latches=cut_latches),
        ".pla": read_pla,
        ".truth": read_truth,
        ".th": read_th,
        ".v": verilog,
        ".sv": partial(verilog, system_verilog=True),
    }
    with errors_naming(path):
        return for_ending(path, readers, "reads")(read_bytes(path))


def save(
    circuit: Circuit,
    path: StrPath,
    *,
    form: str | None = None,
    encoding: str | None = None,
    sparse: bool = False,
    name: str | None = None,
) -> None:
    """Write the format that the ending names. If anything goes wrong, what was at `path` stays as it was.

    `.pt2` and `.onnx` take the `form` of `to_torch`, and `.npz` the options of `to_matrices`. The module of a `.v` or
    `.blif` file has the file's name, or `name`. All but `.limen` and `.json` get summation gates as `to_threshold`
    converts them, which the circuit's bound does not cover.
    """
    options = {"form": form, "encoding": encoding, "sparse": sparse or None, "name": name or None}
    given = {option: value for option, value in options.items() if value is not None}
    writer = writer_for(path, given)
    if "name" in writer.options:
        given.setdefault("name", Path(path).stem)
    with replacing(path) as file:
        resolve_name(f"limen.{writer.function}")(as_written(circuit, path), file, **given)


def as_written(circuit: Circuit, path: StrPath) -> Circuit:
    """The circuit itself, or its conversion if the file's format cannot hold its gates."""
    return circuit if holds_summation_gates(path) or Kind.SUMMATION not in circuit.kinds else to_threshold(circuit)


def holds_summation_gates(path: StrPath) -> bool:
    return writer_for(path).holds_summation_gates


def is_layered(path: StrPath, form: str | None = None) -> bool:
    """Whether the file has neurons that carry values from layer to layer, beside the circuit's own gates."""
    return Path(path).suffix.lower() in (".npz", ".nir") or form not in (None, "compact")


def writer_for(path: StrPath, options: Iterable[str] = ()) -> Writer:
    with errors_naming(path):
        writer = for_ending(path, _WRITERS, "writes")
        for option in options:
            if option not in writer.options:
                endings = [ending for ending, other in _WRITERS.items() if option in other.options]
                raise LimenError(f"the option {option} is only for {' and '.join(endings)} files")
        if writer.extra:
            require_extra(writer.extra)
        return writer


def read_bytes(path: StrPath) -> bytes:
    if (size := Path(path).stat().st_size) > MAX_FILE_BYTES:
        raise LimenError(f"the file has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}")
    return Path(path).read_bytes()


@contextmanager
def errors_naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except LimenError as error:
        raise LimenError(f"{path}: {error}") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def for_ending(path: StrPath, handlers: Mapping[str, Handler], verb: str) -> Handler:
    if (ending := Path(path).suffix.lower()) not in handlers:
        raise LimenError(f"Limen {verb} files that end in {', '.join(handlers)}, not {ending!r}")
    return handlers[ending]


@contextmanager
def replacing(destination: StrPath) -> Iterator[BinaryIO]:
    """A new file, which takes the place of the old only once it is whole. Errors name the destination."""
    with errors_naming(destination):
        path = Path(destination).resolve()
        unfinished = path.with_name(f".limen-{secrets.token_hex(8)}.partial")
        try:
            with unfinished.open("xb") as file:
                if path.exists():
                    unfinished.chmod(path.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
