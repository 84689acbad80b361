"""Reads `.truth` files, which have a line for each output, as a table or as a circuit."""

import re
from collections.abc import Sequence

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.draft import Draft, require_size
from limen.circuit.ports import Port
from limen.circuit.truth import MAX_TABLE_INPUTS, TruthTable, input_bits, require_room
from limen.errors import LimenError
from limen.formats.gates import multiplexer
from limen.formats.rows import MOST_TITLE_LINES
from limen.formats.text import LineError, text_lines

_FALSE, _TRUE = 0, 1  # the literals of a draft whose first node is the constant 0


def read_truth(data: bytes) -> Circuit:
    """A decision diagram that the outputs share: each input in turn chooses between neighbouring entries."""
    table = from_output_lines(table_lines(data))
    bits, draft = table.inputs["a"], Draft()
    draft.constant(0)
    first = draft.add(Kind.INPUT, {}, copies=bits)
    literals = table.values.astype(np.int32).ravel()
    for node in range(first, first + bits):
        inverted = literals[::2] & 1  # a function and its complement share their gates
        pairs = (literals[::2] ^ inverted).astype(np.int64) << 32 | literals[1::2] ^ inverted
        distinct = np.unique(pairs)
        require_size(len(draft.kinds) + 2 * len(distinct), 0)
        chosen = [_choose(draft, 2 * node, *divmod(pair, 2**32)) for pair in distinct.tolist()]
        literals = np.array(chosen, np.int32)[np.searchsorted(distinct, pairs)] ^ inverted
    inputs, outputs = Port("a", tuple(range(bits)), 0), Port("out", tuple(range(len(literals))), 0)
    return draft.finish([inputs], [outputs], literals.tolist())


def _choose(draft: Draft, select: int, low: int, high: int) -> int:
    """`high` where `select` is 1, and else `low`, which is never _TRUE."""
    if low == high:
        return low
    if low == _FALSE:
        return select if high == _TRUE else draft.gate([select, high], [1, 1], 2)
    if high == _FALSE:
        return draft.gate([select ^ 1, low], [1, 1], 2)
    if high == _TRUE:
        return draft.gate([select, low], [1, 1], 1)
    return multiplexer(draft, [low, high, select])


def table_lines(data: bytes) -> list[str]:
    """Counted before they are split, which would take gigabytes past the limit."""
    if max(data.count(b"\n"), data.count(b"\r")) > 2**MAX_TABLE_INPUTS + MOST_TITLE_LINES:
        raise LimenError(f"a table may have at most {MAX_TABLE_INPUTS} input bits, or {2**MAX_TABLE_INPUTS:,} rows")
    lines = text_lines(data)
    if not any(map(str.strip, lines)):
        raise LimenError("the file is empty")
    return lines


def from_output_lines(lines: Sequence[str]) -> TruthTable:
    outputs = {number: line for number, line in enumerate(map(str.strip, lines), 1) if line}
    first, length = next((number, len(line)) for number, line in outputs.items())
    for number, line in outputs.items():
        try:
            if stray := re.search("[^01]", line):
                raise LimenError(f"character {stray.start() + 1:,} must be 0 or 1, not {stray[0]!r}")
            if len(line) != length:
                raise LimenError(f"expected {length:,} values, as in line {first}, not {len(line):,}")
            require_room(input_bits(length), len(outputs))
        except LimenError as error:
            raise LineError(number, error) from None
    digits = np.frombuffer("".join(outputs.values()).encode(), np.uint8).reshape(len(outputs), length)
    return TruthTable(digits[:, ::-1] == ord("1"), {"a": input_bits(length)}, {"out": len(outputs)})
