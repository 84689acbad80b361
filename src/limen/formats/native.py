"""The `.limen` file: a ZIP archive of one JSON header and raw little-endian arrays. docs/formats.md has the layout."""

import io
import json
import zipfile
import zlib
from collections import defaultdict
from dataclasses import asdict
from itertools import count, islice
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import MAX_NODES, MAX_TERMS, Circuit, Guarantee, Origin
from limen.circuit.ports import Port
from limen.circuit.validity import broken_rule
from limen.errors import LimenError

VERSION = 1
_HEADER = "limen.json"
_MAX_HEADER_BYTES = 2**30
_TERM_ARRAYS = ("sources", "weights")
_ITEM = np.dtype("<i4")


def write_limen(circuit: Circuit, file: BinaryIO) -> None:
    index_of: dict[int, int] = defaultdict(count().__next__)
    weights, biases = (
        np.fromiter(map(index_of.__getitem__, numbers), _ITEM, len(numbers))
        for numbers in (circuit.weights, circuit.biases)
    )
    header = {
        "version": VERSION,
        "numbers": [hex(number) for number in index_of],
        "inputs": [[port.name, port.width, port.first_index, port.signed] for port in circuit.inputs],
        "outputs": [[port.name, port.width, port.first_index, port.signed] for port in circuit.outputs],
        "guarantee": circuit.guarantee and asdict(circuit.guarantee),
        "origin": circuit.origin and vars(circuit.origin),
    }
    positions = [position for port in circuit.inputs + circuit.outputs for position in port.positions]
    arrays = {
        "kinds": circuit.kinds,
        "term_counts": np.diff(circuit.starts),
        "sources": np.diff(circuit.sources, prepend=0),  # differences, which compress well
        "weights": weights,
        "biases": biases,
        "output_nodes": circuit.output_nodes,
        "positions": np.diff([0, *positions]),
    }
    members = {name: np.asarray(array, _ITEM).tobytes() for name, array in arrays.items()}
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in {_HEADER: json.dumps(header).encode(), **members}.items():
            # A bare ZipInfo has a fixed date, so equal circuits give equal files.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_limen(data: bytes) -> Circuit:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            circuit = _unpack(archive)
    except LimenError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ):
        raise LimenError("this is not a .limen file, or it is damaged or cut short") from None
    if rule := broken_rule(circuit):
        raise LimenError(f"the file is damaged: {rule}")
    return circuit


def _unpack(archive: zipfile.ZipFile) -> Circuit:
    header = json.loads(_member(archive, _HEADER, _MAX_HEADER_BYTES))
    if header["version"] != VERSION:
        raise LimenError(
            f"the file has format version {header['version']!r}, and this Limen reads {VERSION}; upgrade it"
        )

    def array(name: str) -> NDArray[np.int64]:
        limit = _ITEM.itemsize * (MAX_TERMS if name in _TERM_ARRAYS else MAX_NODES)
        return np.frombuffer(_member(archive, name, limit), _ITEM).astype(np.int64)

    numbers = np.array([int(number, 16) for number in header["numbers"]], object)
    positions = iter(np.cumsum(array("positions")).tolist())

    def ports(rows: list[Any]) -> tuple[Port, ...]:
        return tuple(Port(name, tuple(islice(positions, width)), *details) for name, width, *details in rows)

    return Circuit(
        kinds=array("kinds").clip(-1, 255).astype(np.uint8),
        starts=np.append(0, np.cumsum(array("term_counts"))),
        sources=np.cumsum(array("sources")),
        weights=numbers[array("weights")],
        biases=numbers[array("biases")],
        output_nodes=array("output_nodes"),
        inputs=ports(header["inputs"]),
        outputs=ports(header["outputs"]),
        guarantee=None if header["guarantee"] is None else Guarantee(**header["guarantee"]),
        origin=Origin(**header["origin"]) if header.get("origin") else None,
    )


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if (size := archive.getinfo(name).file_size) > limit:
        raise LimenError(f"its part {name} unpacks to {size:,} bytes, and the limit is {limit:,}")
    with archive.open(name) as member:
        return member.read(size + 1)
