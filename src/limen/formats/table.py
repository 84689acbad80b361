"""Tables of port values, in CSV as people save it."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, repeat
from typing import TextIO

from limen.circuit.ports import Port
from limen.errors import LimenError, excerpt, listing
from limen.formats.files import StrPath, errors_naming, read_bytes
from limen.formats.rows import MOST_TITLE_LINES, SEPARATORS, raw_rows, rows
from limen.formats.text import LineError, text_lines
from limen.garbage import without_collection
from limen.integers import format_integer, parse_integer

_RULE = re.compile(r"(?=.*[-=]{3})[-=+:|\s]+")  # a line drawn under the header
_BATCH_CELLS = 2**14  # few enough to stay in cache
_SHORT_BITS = 2000  # `str` takes any number this short, whatever Python's limit on digits


@without_collection()
def read_table(path: StrPath, ports: Sequence[Port]) -> dict[str, list[int]]:
    """The column of each port. The header is the first row that names them all; other columns are ignored."""
    with errors_naming(path):
        lines = _unfenced(text_lines(read_bytes(path)))
        header, separator, width, places = _find_header(lines, ports)
        header += any(map(_RULE.fullmatch, lines[header : header + 1]))
        columns: list[list[int]] = [[] for _ in ports]
        lines.append("")  # the last row is then empty, unless an open quote has swallowed it
        reader, done, raw = raw_rows(lines[header:], separator), header, []
        while done < len(lines):
            try:
                batch = _by_column(raw := list(islice(reader, 16 + _BATCH_CELLS // width)), width, ports, places)
            except (ValueError, IndexError, csv.Error):  # row by row, to read a rarer form or to name the line
                batch = _by_row(rows(lines[done : header + reader.line_num], separator, done), width, ports, places)
            for column, values in zip(columns, batch, strict=True):
                column += values
            done = header + reader.line_num
        if raw and raw[-1]:
            raise LimenError(f"a quote is never closed, in the cell that begins {excerpt(raw[-1][-1])}")
        return {port.name: column for port, column in zip(ports, columns, strict=True)}


def write_table(columns: Mapping[str, Sequence[int]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    # The apostrophe keeps a spreadsheet from running a name as a formula.
    writer.writerow(f"'{name}" if name[0] in "=+-@\t\r" else name for name in columns)
    longest = max((end(column, default=0).bit_length() for column in columns.values() for end in (min, max)), default=0)
    cells = [column if longest <= _SHORT_BITS else map(format_integer, column) for column in columns.values()]
    lines = map((",".join(["%s"] * len(cells)) + "\n").__mod__, zip(*cells, strict=True))
    while text := "".join(islice(lines, _BATCH_CELLS)):
        file.write(text)


def _unfenced(lines: list[str]) -> list[str]:
    """A table pasted from Markdown ends in a fence. The one that opens it passes for a title."""
    while lines and lines[-1].strip() in ("", "```"):
        lines.pop()
    return lines


def _find_header(lines: Sequence[str], ports: Sequence[Port]) -> tuple[int, str, int, list[int]]:
    """The header's line number, separator and width, and the place of each port in it."""
    fewest_missing = [port.name for port in ports]
    for separator in SEPARATORS:
        for before, line in enumerate(lines[:MOST_TITLE_LINES]):
            for number, cells in rows([line], separator, before):
                places = _places(cells, ports)
                missing = [port.name for port, found in zip(ports, places, strict=True) if not found]
                if not missing:
                    if repeated := [port.name for port, found in zip(ports, places, strict=True) if found[1:]]:
                        raise LineError(number, f"more than one column is headed {listing(repeated)}")
                    return number, separator, len(cells), [found[0] for found in places]
                fewest_missing = min(fewest_missing, missing, key=len)
    raise LimenError(f"no row names every input port; the nearest lacks {listing(fewest_missing)}")


def _places(cells: Sequence[str], ports: Sequence[Port]) -> list[list[int]]:
    """Each port's columns. Letter case counts only where it tells two ports apart."""
    fold = str.casefold if len({port.name.casefold() for port in ports}) == len(ports) else str
    by_name: dict[str, list[int]] = {}
    for place, cell in enumerate(cells):
        by_name.setdefault(fold(cell), []).append(place)
    return [by_name.get(fold(port.name), []) for port in ports]


def _by_column(batch: list[list[str]], width: int, ports: Sequence[Port], places: Sequence[int]) -> list[list[int]]:
    """Rows that are all alike, of integers as Python writes them, with no interpreted step for each cell."""
    cells = list(zip(*filter(any, batch), strict=True))
    if any(map(any, cells[width:])) or any("_" in "".join(cells[place]) for place in places):
        raise ValueError
    columns = [list(map(int, cells[place], repeat(0))) for place in places]
    for port, values in zip(ports, columns, strict=True):
        port.require_fit(min(values))
        port.require_fit(max(values))
    return columns


def _by_row(
    batch: Iterable[tuple[int, list[str]]], width: int, ports: Sequence[Port], places: Sequence[int]
) -> list[list[int]]:
    columns: list[list[int]] = [[] for _ in ports]
    for line, row in batch:
        if any(row[width:]):
            raise LineError(line, f"this row has {len(row)} values, and the header has {width}")
        for column, port, place in zip(columns, ports, places, strict=True):
            column.append(_value(line, port, row[place] if place < len(row) else ""))
    return columns


def _value(line: int, port: Port, text: str) -> int:
    try:
        port.require_fit(value := parse_integer(text))
    except LimenError as error:
        raise LineError(line, f"column {port.name}: {error if text else 'there is no value'}") from None
    return value
