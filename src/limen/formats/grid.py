"""Columns of numbers whose names are not known in advance, found among titles, headers and ruled lines."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limen.errors import LimenError, excerpt, listing
from limen.formats.rows import MOST_TITLE_LINES, SEPARATORS, rows
from limen.formats.text import LineError
from limen.integers import parse_integer

BINARY = re.compile("[01]+")
_TRUTH_VALUES = {"false": 0, "true": 1}
_NUMERIC = re.compile(r"[+-]?[0-9][0-9a-fox_.+]*|false|true", re.IGNORECASE)
_RULING = "-=_+:| \t"


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `numbers[picks[i]]`, so that a text that fills a million cells is read once."""

    name: str
    width: int
    numbers: NDArray[np.object_]
    picks: NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Column]
    lines: Sequence[int]  # the line number of each row
    has_header: bool
    before_bar: int  # 2 columns in rows such as `0 1 | 1`; 0 where no lone bar divides the rows


def read_grid(lines: Sequence[str]) -> Grid:
    lines = [line if line.strip(_RULING) else "" for line in lines]
    start, separator, first = _first_row(lines)
    left, *right = lines[start].split("|")
    before_bar = _filled(_cells(left, separator)) if len(right) == 1 and right[0].strip(SEPARATORS) else 0
    places = [place for place, cell in enumerate(first) if cell]  # an empty column is a margin or a spacer
    names = _header(lines[:start], separator, places)

    code_of: dict[str, int] = defaultdict(count().__next__)
    codes, line_numbers, width = array("i"), array("i"), places[-1] + 1
    for number, cells in rows([_without_bars(line, separator) for line in lines[start:]], separator, start):
        if _filled(cells) != len(places):
            raise LineError(number, f"expected {len(places)} values, as in line {start + 1}, not {_filled(cells)}")
        codes.extend(map(code_of.__getitem__, cells[:width] + [""] * (width - len(cells))))
        line_numbers.append(number)
    texts, by_row = list(code_of), np.asarray(codes).reshape(-1, width)
    labels = names or [f"column {place + 1}" for place in places]
    columns = [_column(name, by_row[:, place], texts, line_numbers) for name, place in zip(labels, places, strict=True)]
    return Grid(columns, line_numbers, bool(names), before_bar)


def _without_bars(line: str, separator: str) -> str:
    return line.replace("|", separator)


def _cells(line: str, separator: str) -> list[str]:
    return next((cells for _, cells in rows([_without_bars(line, separator)], separator, 0)), [])


def _filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _first_row(lines: Sequence[str]) -> tuple[int, str, list[str]]:
    """The index, separator and cells of the first line that is mostly numbers; the rest may be mistakes to report."""
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        for separator in sorted(SEPARATORS, key=lambda separator: separator not in line):
            cells = _cells(line, separator)
            if sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells) > max(_filled(cells) // 2, 1):
                return index, separator, cells
    raise LimenError("there is no row of two or more numbers, with the inputs first and then the outputs")


def _header(above: Sequence[str], separator: str, places: Sequence[int]) -> list[str]:
    """The names in the last line above the rows, or none if that line is a title."""
    for index in reversed(range(len(above))):
        if names := [cell for cell in _cells(above[index].removeprefix("# "), separator) if cell]:
            if len(names) == len(places):
                if repeated := [name for name, times in Counter(names).items() if times > 1]:
                    raise LineError(index + 1, f"more than one column is headed {listing(repeated)}")
                return names
            if len(names) > 1 and separator != " ":
                raise LineError(index + 1, f"the header has {len(names)} names, and the first row {len(places)} values")
            break
    return []


def _column(name: str, codes: NDArray[np.int32], texts: Sequence[str], lines: Sequence[int]) -> Column:
    used = np.bincount(codes) > 0
    cells, picks = [texts[code] for code in np.flatnonzero(used).tolist()], (used.cumsum(dtype=np.int32) - 1)[codes]

    def error_at(index: int, cause: object) -> LineError:
        return LineError(lines[int(np.argmax(picks == index))], f"{name}: {cause}")

    longest = max(cells, key=len)
    if all(map(BINARY.fullmatch, cells)):
        if longest[1:] and not any(cell[0] == "0" and cell[1:] for cell in cells):
            cause = f"{excerpt(longest)} may be binary or decimal; write it with 0b or 0x"
            raise error_at(cells.index(longest), cause)
        return Column(name, len(longest), np.array([int(cell, 2) for cell in cells], object), picks)
    numbers: list[int] = []
    for cell in cells:
        try:
            numbers.append(_number(cell))
        except LimenError as error:
            raise error_at(len(numbers), error) from None
    return Column(name, max(max(numbers).bit_length(), 1), np.array(numbers, object), picks)


def _number(text: str) -> int:
    if not text:
        raise LimenError("there is no value")
    number = _TRUTH_VALUES[text.lower()] if text.lower() in _TRUTH_VALUES else parse_integer(text)
    if number < 0:
        raise LimenError(f"a value must be 0 or more, not {excerpt(text)}")
    return number
