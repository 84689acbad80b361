"""Lines of text as rows of cells, however people separate them."""

import csv
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from limen.formats.text import LineError

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t| "  # spaces last, since they also occur within cells and titles
MOST_TITLE_LINES = 100


def rows(lines: Sequence[str], separator: str, lines_before: int) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not empty."""
    reader = raw_rows(lines, separator)
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield lines_before + reader.line_num, cells
    except csv.Error as error:
        raise LineError(lines_before + reader.line_num, error) from None


def raw_rows(lines: Sequence[str], separator: str) -> "Reader":
    """With the empty rows, and the spaces after each cell."""
    longest = max(map(len, lines), default=0)
    csv.field_size_limit(max(csv.field_size_limit(), longest))  # a value may have millions of bits
    spaced = map(" ".join, map(str.split, lines)) if separator == " " else lines
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)
