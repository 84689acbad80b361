"""Puts cells in order where some have a preferred replacement, which could close a cycle."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from limen.synthesis.covering import Cell


class Reader(Protocol):
    @property
    def literals(self) -> tuple[int, ...]: ...


Preferred = TypeVar("Preferred", bound=Reader)


def in_order(
    cells: Mapping[int, Cell], preferred: Mapping[int, Preferred], outputs: Sequence[int], given: Iterable[int] = ()
) -> Iterator[tuple[int, Cell | Preferred]]:
    """Each node that the outputs need, after those that it reads. A replacement that waits for itself is not used."""
    pending: list[tuple[int, Cell | Preferred | None]] = [(literal >> 1, None) for literal in reversed(outputs)]
    done, waiting = set(given), set[int]()
    while pending:
        node, cell = pending.pop()
        if cell is not None:
            waiting.discard(id(cell))
            if node not in done:
                done.add(node)
                yield node, cell
        elif node in cells and node not in done:
            cell = preferred[node] if node in preferred and id(preferred[node]) not in waiting else cells[node]
            waiting.add(id(cell))
            pending += [(node, cell), *((literal >> 1, None) for literal in cell.literals)]
