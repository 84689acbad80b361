"""Finds networks of adders that give the binary digits of one weighted sum: counters, adder trees and XOR trees.

Each adder says a + b + c = sum + 2·carry. Scaled so that the wires between adders cancel, these equations add up to
one, between what enters the network and what leaves it. If no two bits that leave have the same place, they are the
digits of the total, however the adders were arranged.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from limen.logic.network import TRUE
from limen.synthesis.covering import Cell, Operation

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


class _Adder(NamedTuple):
    operands: tuple[int, ...]
    results: tuple[int | None, ...]  # the sum, and the carry if there can be one; either may be missing


class _Scale(NamedTuple):
    place: int
    is_negative: int


_Group = dict[_Adder, _Scale]


def find_sums(cells: Mapping[int, Cell], outputs: Sequence[int]) -> Iterator[Sum]:
    adders = _adders(cells)
    own = {literal >> 1 for adder in adders for literal in adder.results if literal}
    read = (outputs, *(adder.operands for adder in adders), *(c.literals for n, c in cells.items() if n not in own))
    uses = Counter(literal >> 1 for literals in read for literal in literals)
    pending, visits, ranks = [adders], 0, {node: rank for rank, node in enumerate(cells)}
    while pending and visits < _MOST_VISITS:
        visits += sum(map(len, pending))
        groups, pending = [found for some in pending for found in _groups(some, uses)], []
        for group, inside in (found for found in groups if len(found[0]) >= _FEWEST_ADDERS):
            if misfits := _misfits(group, inside, ranks):
                pending.append([adder for adder in group if adder not in misfits])
                pending += [[adder for adder in group if adder in misfits]] * (len(misfits) < len(group))
            else:
                yield _sum_of(group, inside)


def _adders(cells: Mapping[int, Cell]) -> list[_Adder]:
    sums, carries = {}, {}
    for node, cell in cells.items():
        if cell.operation == Operation.XOR:
            sums[cell.literals] = 2 * node ^ cell.inverted
        elif cell.operation in (Operation.MAJORITY, Operation.AND):
            carries[cell.literals] = 2 * node ^ cell.inverted
    full = (operands for operands in carries if len(operands) == 3)
    adders = [
        _Adder(operands, (sums.get(operands), carries.get(operands))) for operands in dict.fromkeys([*sums, *full])
    ]
    joins = ((node, cell) for node, cell in cells.items() if cell.operation == Operation.SUM and not cell.literals[-1])
    return adders + [_Adder(cell.literals[:-1], (2 * node ^ cell.inverted,)) for node, cell in joins]


def _groups(adders: list[_Adder], uses: Counter[int]) -> Iterator[tuple[_Group, set[int]]]:
    """Adders joined by wires that nothing else reads, each with its scale, and the wires that cancel."""
    ends = defaultdict(list)  # for each wire, the adders at its ends and its scale within each
    for adder in adders:
        for place, literal in (*((0, literal) for literal in adder.operands), *enumerate(adder.results)):
            if literal and uses[literal >> 1] == 1:
                ends[literal >> 1].append((adder, _Scale(place, literal & 1)))
    links = defaultdict(list)
    for wire, pair in ends.items():
        for (one, here), (other, there) in (pair, pair[::-1]) if len(pair) == 2 else ():
            links[one].append((wire, other, here.place - there.place, here.is_negative ^ there.is_negative))
    seen = set[_Adder]()
    for first in (adder for adder in adders if adder not in seen):
        group, inside, reached = {first: _Scale(0, 0)}, set[int](), [first]
        for adder in reached:
            for wire, other, shift, flip in links[adder]:
                scale = _Scale(group[adder].place + shift, group[adder].is_negative ^ flip)
                reached += [other] * (other not in group)
                if group.setdefault(other, scale) == scale:
                    inside.add(wire)
        seen.update(group)
        lowest = min(scale.place for scale in group.values())
        yield {adder: _Scale(place - lowest, sign) for adder, (place, sign) in group.items()}, inside


def _leaving(group: _Group, inside: set[int]) -> list[tuple[int, int | None, _Adder]]:
    """The place, literal and adder of each result that does not cancel."""
    results = ((group[adder].place + i, literal, adder) for adder in group for i, literal in enumerate(adder.results))
    return [result for result in results if not result[1] or result[1] >> 1 not in inside]


def _misfits(group: _Group, inside: set[int], ranks: Mapping[int, int]) -> set[_Adder]:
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


def _reachable(adders: list[_Adder], neighbours: dict[_Adder, list[_Adder]]) -> set[_Adder]:
    for adder in adders:
        adders += neighbours.pop(adder, ())
    return set(adders)


def _sum_of(group: _Group, inside: set[int]) -> Sum:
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
