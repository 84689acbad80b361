"""Tables of port values, in CSV as people save it."""

import csv
from collections.abc import Mapping, Sequence
from typing import TextIO

from limen.circuit.ports import Port
from limen.errors import LimenError, listing
from limen.formats.files import StrPath, errors_naming, read_bytes
from limen.formats.rows import MOST_TITLE_LINES, SEPARATORS, rows
from limen.formats.text import LineError, text_lines
from limen.integers import format_integer, parse_integer


def read_table(path: StrPath, ports: Sequence[Port]) -> dict[str, list[int]]:
    """The column of each port. The header is the first row that names them all; other columns are ignored."""
    with errors_naming(path):
        lines = text_lines(read_bytes(path))
        header, separator, width, places = _find_header(lines, ports)
        columns: dict[str, list[int]] = {port.name: [] for port in ports}
        for line, row in rows(lines[header:], separator, header):
            if any(row[width:]):
                raise LineError(line, f"this row has {len(row)} values, and the header has {width}")
            for port, place in zip(ports, places, strict=True):
                columns[port.name].append(_value(line, port, row[place] if place < len(row) else ""))
        return columns


def write_table(columns: Mapping[str, Sequence[int]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    # The apostrophe keeps a spreadsheet from running a name as a formula.
    writer.writerow(f"'{name}" if name[0] in "=+-@\t\r" else name for name in columns)
    writer.writerows(zip(*(map(format_integer, column) for column in columns.values()), strict=True))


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


def _value(line: int, port: Port, text: str) -> int:
    try:
        port.require_fit(value := parse_integer(text))
    except LimenError as error:
        raise LineError(line, f"column {port.name}: {error if text else 'there is no value'}") from None
    return value
