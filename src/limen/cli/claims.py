"""The command that sets the depth-size paper's claims beside measurements. Its text is also Markdown."""

import json
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING

import limen
from limen.cli.options import Json

if TYPE_CHECKING:
    from limen.claims.section import Cell, Section


def paper(as_json: Json = False) -> None:
    """Measure the claims of the depth-size paper."""
    sections = limen.paper_claims()
    if as_json:
        print(json.dumps({"sections": [asdict(section) for section in sections]}))
    else:
        print("\n\n".join(map(_markdown, sections)))


def _markdown(section: "Section") -> str:
    cells = [section.columns, *([_text(cell) for cell in row] for row in section.rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    header, *rows = ("| " + " | ".join(map(str.rjust, row, widths)) + " |" for row in cells)
    rule = "|" + "|".join("-" * (width + 1) + ":" for width in widths) + "|"
    verdict = "holds as measured" if section.holds else "does not hold"
    return "\n".join(
        [f"### {section.title}: {verdict}", "", textwrap.fill(section.claim, 100), "", header, rule, *rows]
    )


def _text(cell: "Cell") -> str:
    if isinstance(cell, float):
        return f"{cell:#.3g}" if cell else "0"
    return f"{cell:,}" if isinstance(cell, int) else cell
