"""Lines of text as rows of cells, however people separate them."""

import csv
from collections.abc import Iterator, Sequence

from limen.formats.text import LineError

SEPARATORS = ",;\t| "  # spaces last, since they also occur within cells and titles
MOST_TITLE_LINES = 100


def rows(lines: Sequence[str], separator: str, lines_before: int) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not empty."""
    csv.field_size_limit(max([csv.field_size_limit(), *map(len, lines)]))  # a value may have millions of bits
    spaced = (" ".join(line.split()) for line in lines) if separator == " " else lines
    reader = csv.reader(spaced, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield lines_before + reader.line_num, cells
    except csv.Error as error:
        raise LineError(lines_before + reader.line_num, error) from None
