"""Truth tables, with a line for each output or a row for each input. docs/formats.md has the rules."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from limen.circuit.ports import group_into_ports
from limen.circuit.truth import MAX_TABLE_INPUTS, TruthTable, bit_rows, require_room
from limen.errors import LimenError, listing
from limen.formats.files import StrPath, errors_naming, read_bytes
from limen.formats.grid import BINARY, Column, Grid, read_grid
from limen.formats.text import LineError
from limen.formats.truth_lines import from_output_lines, table_lines


def read_truth_table(path: StrPath) -> TruthTable:
    """Read a `.truth` file, or a table with a row for each input: its input columns, then its output columns."""
    with errors_naming(path):
        lines = table_lines(read_bytes(path))
        first = next(filter(None, map(str.strip, lines)))
        if Path(path).suffix.lower() == ".truth":
            return from_output_lines(lines)
        if first[1:] and BINARY.fullmatch(first):
            _refuse_unseparated_rows(lines)
            return from_output_lines(lines)
        return _from_input_rows(read_grid(lines))


def _refuse_unseparated_rows(lines: Sequence[str]) -> None:
    """Rows typed with nothing between their columns would pass for another function's output lines."""
    words = [word for line in lines if (word := line.strip())]
    bits = len(words).bit_length() - 1
    if 2 <= bits < len(words[0]) and all(word.startswith(f"{x:0{bits}b}") for x, word in enumerate(words)):
        raise LimenError(
            "each line may be an output or a row; name the file .truth for outputs, or put spaces between the columns"
        )


def _from_input_rows(grid: Grid) -> TruthTable:
    split = grid.before_bar or _input_column_count(grid)
    inputs, outputs = grid.columns[:split], grid.columns[split:]
    require_room(_width(inputs), _width(outputs))
    _require_each_input_once(grid, split)
    _refuse_row_numbers(grid, split)
    input_wires, input_ports = _side(inputs, None if grid.has_header else "a")
    output_wires, output_ports = _side(outputs, None if grid.has_header else "out")
    row_of_input = np.lexsort(input_wires)
    return TruthTable(output_wires.take(row_of_input, axis=1), input_ports, output_ports)


def _width(columns: Sequence[Column]) -> int:
    return sum(column.width for column in columns)


def _leading_values(columns: Sequence[Column]) -> Iterator[tuple[int, NDArray[np.int64]]]:
    """The width of the first column, of the first two, and so on, and each row's bits in them as one number."""
    width, values = 0, np.zeros(len(columns[0].picks), np.int64)
    for column in columns:
        if (width := width + column.width) > MAX_TABLE_INPUTS:
            return
        values = values << column.width | column.numbers.astype(np.int64)[column.picks]
        yield width, values


def _input_column_count(grid: Grid) -> int:
    """The leading columns that give each input once. Failing that, those that come nearest, to name the fault."""
    faults = {}
    for count, (width, values) in enumerate(_leading_values(grid.columns[:-1]), 1):
        present = int(np.count_nonzero(np.bincount(values)))
        faults[count] = (len(values) - present) + (2**width - present)
        if not faults[count]:
            break
    return min(reversed(faults), key=faults.__getitem__, default=1)


def _require_each_input_once(grid: Grid, split: int) -> None:
    inputs, outputs = grid.columns[:split], grid.columns[split:]
    width, values = max(_leading_values(inputs), key=itemgetter(0))  # the last, with no others kept
    times = np.bincount(values, minlength=2**width)
    if times.max() > 1:
        first, second = np.flatnonzero(values == values[np.argmax(times[values] > 1)])[:2]
        same = all(column.numbers[column.picks[first]] == column.numbers[column.picks[second]] for column in outputs)
        cause = f"this row {'repeats' if same else 'contradicts'} line {grid.lines[first]}"
        raise LineError(grid.lines[second], f"{cause}, which also has {_describe(inputs, int(values[first]))}")
    if not times.all():
        cause = f"the table ends after {len(values):,} of {len(times):,} rows"
        raise LineError(grid.lines[-1], f"{cause}, and none has {_describe(inputs, int(times.argmin()))}")


def _describe(inputs: Sequence[Column], value: int) -> str:
    parts = (
        f"{column.name} = {(value >> _width(inputs[place + 1 :])) % 2**column.width}"
        for place, column in enumerate(inputs)
    )
    return listing(parts, MAX_TABLE_INPUTS)


def _refuse_row_numbers(grid: Grid, split: int) -> None:
    """Textbooks number their rows, and the numbers would pass for the input."""
    first, *rest = grid.columns
    if split == 1 and first.width > 1 and len(rest) > 2 and not grid.before_bar:
        numbers = first.numbers.astype(np.int64)[first.picks]
        if any(np.array_equal(values, numbers) for _, values in _leading_values(rest[:-1])):
            raise LineError(grid.lines[0], f"{first.name} may be the input or only number the rows; remove it")


def _side(columns: Sequence[Column], sole_port: str | None) -> tuple[NDArray[np.bool_], dict[str, int]]:
    """The wires of the inputs or of the outputs, port by port, and the width of each port."""
    blocks = [bit_rows(column.numbers, column.width).take(column.picks, axis=1) for column in columns]
    if sole_port:  # read as a number is written, with the most significant column first
        return np.concatenate(blocks[::-1]), {sole_port: _width(columns)}
    names = [f"{c.name}[{bit}]" if c.width > 1 else c.name for c in columns for bit in range(c.width)]
    ports = group_into_ports(names)
    order = [position for port in ports for position in port.positions]
    return np.concatenate(blocks)[order], {port.name: port.width for port in ports}
