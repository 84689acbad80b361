"""Networks of adders, each of which says a + b + c = sum + 2·carry.

Scaled so that the wires between adders cancel, these equations add up to one, between what enters the network and what
leaves it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from limen.synthesis.covering import Cell, Operation


class Adder(NamedTuple):
    operands: tuple[int, ...]
    results: tuple[int | None, ...]  # the sum, and the carry if there can be one; either may be missing


class Scale(NamedTuple):
    place: int
    is_negative: int


Group = dict[Adder, Scale]


def adders_in(cells: Mapping[int, Cell]) -> list[Adder]:
    sums, carries = {}, {}
    for node, cell in cells.items():
        if cell.operation == Operation.XOR:
            sums[cell.literals] = 2 * node ^ cell.inverted
        elif cell.operation in (Operation.MAJORITY, Operation.AND):
            carries[cell.literals] = 2 * node ^ cell.inverted
    full = (operands for operands in carries if len(operands) == 3)
    adders = [
        Adder(operands, (sums.get(operands), carries.get(operands))) for operands in dict.fromkeys([*sums, *full])
    ]
    joins = ((node, cell) for node, cell in cells.items() if cell.operation == Operation.SUM and not cell.literals[-1])
    return adders + [Adder(cell.literals[:-1], (2 * node ^ cell.inverted,)) for node, cell in joins]


def count_uses(cells: Mapping[int, Cell], outputs: Sequence[int], adders: Sequence[Adder]) -> Counter[int]:
    """The readers of each node, of which the two cells of an adder are one."""
    own = {literal >> 1 for adder in adders for literal in adder.results if literal}
    read = (outputs, *(adder.operands for adder in adders), *(c.literals for n, c in cells.items() if n not in own))
    return Counter(literal >> 1 for literals in read for literal in literals)


def groups_of(adders: list[Adder], uses: Counter[int]) -> Iterator[tuple[Group, set[int]]]:
    """Adders joined by wires that nothing else reads, each with its scale, and the wires that cancel."""
    ends = defaultdict(list)  # for each wire, the adders at its ends and its scale within each
    for adder in adders:
        for place, literal in (*((0, literal) for literal in adder.operands), *enumerate(adder.results)):
            if literal and uses[literal >> 1] == 1:
                ends[literal >> 1].append((adder, Scale(place, literal & 1)))
    links = defaultdict(list)
    for wire, pair in ends.items():
        for (one, here), (other, there) in (pair, pair[::-1]) if len(pair) == 2 else ():
            links[one].append((wire, other, here.place - there.place, here.is_negative ^ there.is_negative))
    seen = set[Adder]()
    for first in (adder for adder in adders if adder not in seen):
        group, inside, reached = {first: Scale(0, 0)}, set[int](), [first]
        for adder in reached:
            for wire, other, shift, flip in links[adder]:
                scale = Scale(group[adder].place + shift, group[adder].is_negative ^ flip)
                reached += [other] * (other not in group)
                if group.setdefault(other, scale) == scale:
                    inside.add(wire)
        seen.update(group)
        lowest = min(scale.place for scale in group.values())
        yield {adder: Scale(place - lowest, sign) for adder, (place, sign) in group.items()}, inside
