"""One claim and its measurements, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float


@dataclass(frozen=True)
class Section:
    """`holds` is about these rows alone. It proves nothing for other sizes."""

    title: str
    claim: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    holds: bool
