"""The last carry of a sum of two numbers, by the smallest tree of gates with so many slots and levels."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.carry_trees import Summary, Tree, carries
from limen.constructions.arithmetic.cells import both, either
from limen.constructions.plan import Plan


@dataclass
class _Chain:
    """Gates of which each is the next one's carry-in. A slot holds a column (None) or a chain."""

    gates: list[list["_Chain | None"]] = field(default_factory=list)
    start: int = 0
    columns: int = 0


def tree_plan(width: int, slots: int, levels: int, pairwise_gates: bool = False) -> Plan | None:
    """The chain from column 0 costs one gate a link, and all others two, so a link fewer there may pay."""
    longest = min(levels, -(-width // slots))
    found = [chains for links in (longest, longest - 1) if links and (chains := _chains(width, slots, levels, links))]
    if not found:
        return None
    chains = min(found[: 1 if pairwise_gates else 2], key=_gates)
    gates = 5 * width - 3 - len(chains[0].gates) if pairwise_gates else _gates(chains)

    def make(builder: Builder, columns: Sequence[Summary]) -> list[Bit]:
        if pairwise_gates:
            columns = [(both(builder, x, y), either(builder, x, y)) for x, y in columns]
        return [carries(builder, _tree(chains), columns, pairwise_gates)[width]]

    return Plan("carry tree" if gates > 1 else "one gate", make, gates, levels)


def _gates(chains: Sequence[_Chain]) -> int:
    return 2 * sum(len(chain.gates) for chain in chains) - len(chains[0].gates)


def _chains(width: int, slots: int, levels: int, root_links: int) -> list[_Chain] | None:
    """Each new chain uses up a slot, so the fewest gates come from the longest chains, which hang highest."""
    chains, room = [_Chain()], 0
    free: list[tuple[int, int, int, int]] = []  # -levels below the slot, and its chain, link and place
    most_links, level = root_links, levels
    while True:
        chain = chains[-1]
        while room < width and len(chain.gates) < most_links:
            taken = min(slots, width - room)
            for place in range(taken):
                heapq.heappush(free, (1 + len(chain.gates) - level, len(chains) - 1, len(chain.gates), place))
            chain.gates.append([None] * taken)
            room += taken
        if room == width:
            return chains
        negated_level, owner, link, place = heapq.heappop(free)
        most_links = level = -negated_level
        if level * slots < 2:
            return None
        chains.append(_Chain())
        chains[owner].gates[link][place] = chains[-1]
        room -= 1


def _tree(chains: Sequence[_Chain]) -> Tree:
    for chain in reversed(chains):
        chain.columns = sum(slot.columns if slot else 1 for gate in chain.gates for slot in gate)
    tree: Tree = {}
    for chain in chains:
        low = chain.start
        for gate in reversed(chain.gates):
            cuts = list(accumulate((slot.columns if slot else 1 for slot in gate), initial=low))
            for slot, start in zip(gate, cuts, strict=False):
                if slot:
                    slot.start = start
            low = cuts[-1]
            tree[chain.start, low] = cuts
    return tree
