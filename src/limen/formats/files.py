"""Loads and saves circuits, in the format that a path's ending names."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from limen.circuit.circuit import Circuit, Kind
from limen.conversion.threshold import to_threshold
from limen.errors import LimenError
from limen.formats.aiger import read_aiger
from limen.formats.bench import read_bench
from limen.formats.blif import read_blif
from limen.formats.native import read_limen, write_limen
from limen.formats.pla import read_pla
from limen.formats.th import read_th, write_th
from limen.formats.truth_lines import read_truth
from limen.formats.verilog import read_verilog

MAX_FILE_BYTES = 2**32

_WRITERS = {".limen": write_limen, ".th": write_th}
_SUMMATION_ENDINGS = {".limen"}

StrPath = str | os.PathLike[str]
Handler = TypeVar("Handler")


def load(path: StrPath, *, cut_latches: bool = False) -> Circuit:
    """Read a `.limen` file, or take a netlist gate for gate: `.bench`, AIGER, BLIF, PLA, `.truth`, `.th` or Verilog.

    Latches are refused, unless `cut_latches` makes each latch `q` an input `q` and an output `q_next`.
    """
    aiger = partial(read_aiger, cut_latches=cut_latches)
    verilog = partial(read_verilog, folder=Path(path).parent, cut_latches=cut_latches)
    readers: dict[str, Callable[[bytes], Circuit]] = {
        ".limen": read_limen,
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


def save(circuit: Circuit, path: StrPath) -> None:
    """Write a `.limen` or `.th` file. If anything goes wrong, what was at `path` stays as it was.

    A `.th` file gets summation gates as `to_threshold` converts them, which the circuit's bound does not cover.
    """
    write = writer_for(path)
    with errors_naming(path), replacing(Path(path).resolve()) as file:
        write(as_written(circuit, path), file)


def as_written(circuit: Circuit, path: StrPath) -> Circuit:
    """The circuit itself, or its conversion if the file's format cannot hold its gates."""
    return circuit if holds_summation_gates(path) or Kind.SUMMATION not in circuit.kinds else to_threshold(circuit)


def holds_summation_gates(path: StrPath) -> bool:
    return Path(path).suffix.lower() in _SUMMATION_ENDINGS


def writer_for(path: StrPath) -> Callable[[Circuit, BinaryIO], None]:
    with errors_naming(path):
        return for_ending(path, _WRITERS, "writes")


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
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` only once it is whole."""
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
