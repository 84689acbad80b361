"""Finds networks of adders that give the binary digits of one weighted sum: counters, adder trees and XOR trees.

If no two bits that leave a network have the same place, they are the digits of its total, however it is arranged.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from limen.logic.network import TRUE
from limen.synthesis.covering import Cell
from limen.synthesis.structures.networks import Adder, Group, adders_in, count_uses, groups_of

_FEWEST_ADDERS = 3
_MOST_VISITS = 500_000  # to adders, since each round of leaving some out goes over all the rest


@dataclass(frozen=True, eq=False)
class Sum:
    """The literals of column i weigh 2^i. `digits` are the literals of those bits of the total that are in use."""

    columns: list[list[int]]
    digits: dict[int, int]
    adders: int

    @property
    def literals(self) -> tuple[int, ...]:
        return tuple(literal for column in self.columns for literal in column)


def find_sums(cells: Mapping[int, Cell], outputs: Sequence[int]) -> Iterator[Sum]:
    adders = adders_in(cells)
    uses = count_uses(cells, outputs, adders)
    pending, visits, ranks = [adders], 0, {node: rank for rank, node in enumerate(cells)}
    while pending and visits < _MOST_VISITS:
        visits += sum(map(len, pending))
        groups, pending = [found for some in pending for found in groups_of(some, uses)], []
        for group, inside in (found for found in groups if len(found[0]) >= _FEWEST_ADDERS):
            if misfits := _misfits(group, inside, ranks):
                pending.append([adder for adder in group if adder not in misfits])
                pending += [[adder for adder in group if adder in misfits]] * (len(misfits) < len(group))
            else:
                yield _sum_of(group, inside)


def _leaving(group: Group, inside: set[int]) -> list[tuple[int, int | None, Adder]]:
    """The place, literal and adder of each result that does not cancel."""
    results = ((group[adder].place + i, literal, adder) for adder in group for i, literal in enumerate(adder.results))
    return [result for result in results if not result[1] or result[1] >> 1 not in inside]


def _misfits(group: Group, inside: set[int], ranks: Mapping[int, int]) -> set[Adder]:
    """Adders to leave out, if results share a place.

    Those that are only half there go first. Then it is the last row, or all that feeds the earlier of such results.
    """
    leaving = _leaving(group, inside)
    top, counts = max(place for place, literal, _ in leaving if literal), Counter(place for place, _, _ in leaving)
    crowded = [(place, literal, adder) for place, literal, adder in leaving if counts[place] > 1 and place <= top]
    if halves := {adder for _, literal, adder in crowded if not literal}:
        return halves
    crowded.sort(key=lambda result: ranks[(result[1] or 0) >> 1])
    last = {place: adder for place, _, adder in crowded}
    makers = {literal >> 1: adder for adder in group for literal in adder.results if literal}
    sources, readers = defaultdict(list), defaultdict(list)
    for adder in group:
        for maker in filter(None, (makers.get(literal >> 1) for literal in adder.operands)):
            sources[adder].append(maker)
            readers[maker].append(adder)
    row = _reachable([min(leaving, key=lambda result: result[0])[2]], readers)
    return min(_reachable([adder for place, _, adder in crowded if adder != last[place]], sources), row, key=len)


def _reachable(adders: list[Adder], neighbours: dict[Adder, list[Adder]]) -> set[Adder]:
    for adder in adders:
        adders += neighbours.pop(adder, ())
    return set(adders)


def _sum_of(group: Group, inside: set[int]) -> Sum:
    """An adder with a negative scale is one on the inverted literals, plus a constant unless it is a full adder."""
    digits = {place: literal ^ group[adder].is_negative for place, literal, adder in _leaving(group, inside) if literal}
    columns: list[list[int]] = [[] for _ in range(max(digits) + 1)]
    constant = 0
    for adder, (place, is_negative) in group.items():
        if place < len(columns):
            columns[place] += (literal ^ is_negative for literal in adder.operands if literal >> 1 not in inside)
            constant += is_negative * (2 ** len(adder.results) - 1 - len(adder.operands)) << place
    for place, column in enumerate(columns):
        column += [TRUE] * (constant >> place & 1)
    return Sum(columns, digits, len(group))
