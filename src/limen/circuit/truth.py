"""Truth tables."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limen.errors import LimenError, require_integer

MAX_TABLE_INPUTS = 24
MAX_TABLE_ENTRIES = 2**28  # rows times output wires, a byte each

TableSource = Callable[[int], Any] | Sequence[Any] | NDArray[Any]


@dataclass(frozen=True, eq=False)
class TruthTable:
    """`values[j, x]` is output wire j on the input x, whose bit i is input wire i. Ports map names to widths."""

    values: NDArray[np.bool_]
    inputs: dict[str, int]
    outputs: dict[str, int]

    def hex_rows(self) -> list[str]:
        """Each output's values as a number, whose bit x is the value on the input x."""
        return [row[::-1].tobytes().hex() for row in np.packbits(self.values, axis=1, bitorder="little")]


def tabulate(source: TableSource, bits: int | None = None) -> TruthTable:
    """The table from port `a` to port `out` of a function of `bits` bits, or of its values in the order of the inputs.

    Each value is a bool or a non-negative integer, and the greatest sets the width of `out`.
    """
    if bits is not None:
        bits = require_integer("a table's bits", bits, 1, MAX_TABLE_INPUTS)
    if callable(source):
        if bits is None:
            raise LimenError("a table made from a function needs bits, the width of its input")
        given: Any = map(source, range(2**bits))
    elif isinstance(source, Sequence) or (isinstance(source, np.ndarray) and source.ndim == 1):
        if bits is not None and len(source) != 2**bits:
            raise LimenError(f"a table of {bits} bits needs {2**bits:,} values, not {len(source):,}")
        given, bits = source, input_bits(len(source))
    else:
        kind = f"an array of shape {source.shape}" if isinstance(source, np.ndarray) else type(source).__name__
        raise LimenError(f"a table must be a function or a flat sequence of values, not {kind}")
    if isinstance(given, np.ndarray) and given.dtype.kind in "biu" and given.min() >= 0:
        values, greatest = given, int(given.max())
    else:
        values = np.array([_checked_value(bits, x, value) for x, value in enumerate(given)], object)
        greatest = values.max()
    width = max(greatest.bit_length(), 1)
    require_room(bits, width)
    return TruthTable(bit_rows(values, width), {"a": bits}, {"out": width})


def input_bits(count: int) -> int:
    """The inputs of a table that has `count` values for each output."""
    if count < 2 or count.bit_count() != 1:
        raise LimenError(f"a table needs 2, 4, 8, ... values, one for each input, not {count:,}")
    bits = count.bit_length() - 1
    require_room(bits, 1)
    return bits


def require_room(inputs: int, outputs: int) -> None:
    if inputs > MAX_TABLE_INPUTS:
        raise LimenError(f"a table may have at most {MAX_TABLE_INPUTS} input bits, not {inputs:,}")
    if outputs > (most := MAX_TABLE_ENTRIES >> inputs):
        raise LimenError(f"a table of {inputs} input bits may have at most {most:,} output bits, not {outputs:,}")


def bit_rows(values: NDArray[Any], width: int) -> NDArray[np.bool_]:
    """Row j holds bit j of each non-negative value."""
    if width <= 64:
        data = values.astype("<u8").tobytes()
    else:
        data = b"".join([value.to_bytes(-(-width // 8), "little") for value in values])
    octets = np.frombuffer(data, np.uint8).reshape(len(values), -1).T
    return np.ascontiguousarray(np.unpackbits(octets, axis=0, count=width, bitorder="little"), np.bool_)


def _checked_value(bits: int, x: int, value: object) -> int:
    """Checked as it comes, so that a function is stopped at its first bad value."""
    try:
        if not isinstance(value, (int, np.integer, np.bool_)):
            raise LimenError(f"it must be a bool or an integer, not {' '.join(reprlib.repr(value).split())}")
        if (number := int(value)) < 0:
            raise LimenError("it must not be negative")
        require_room(bits, number.bit_length())
    except LimenError as error:
        raise LimenError(f"the table's value for input {x}: {error}") from None
    return number
