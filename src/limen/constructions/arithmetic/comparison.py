"""Whether a >= b, which is when b + not a makes no carry."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import accumulate, pairwise

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.carry_trees import Summary, Tree, carries, most_slots, slot_sum
from limen.constructions.arithmetic.cells import both, either
from limen.constructions.arithmetic.operands import aligned, inverted
from limen.constructions.plan import Budget, Plan, cheapest
from limen.constructions.trees import any_of, tree_depth, tree_gates


@cache
def comparison_plan(a_width: int, b_width: int, signed: bool, budget: Budget) -> Plan | None:
    """`make(builder, a, b)` gives [a >= b]."""
    width, excess = min(a_width, b_width), abs(a_width - b_width)
    if signed or not excess:
        return _aligned_plan(width + excess, signed, excess > 0, budget)
    return cheapest([_as_one_column(width, excess, a_width > b_width, budget), _as_override(width, excess, budget)])


def _as_one_column(width: int, excess: int, a_is_longer: bool, budget: Budget) -> Plan | None:
    """The sum of the longer number's high bits decides as a top column would."""
    if not (carry := _carry_plan(width + 1, False, budget._replace(fan_in=budget.fan_in - excess + 1), False)):
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        high = builder.sum([*a[width:], *b[width:]])
        top = (1 - high, builder.hidden(0)) if a_is_longer else (high, builder.hidden(1))
        return inverted(carry.make(builder, [*zip(inverted(a), b, strict=False), top]))

    return replace(carry, make=make)


def _as_override(width: int, excess: int, budget: Budget) -> Plan | None:
    """Any high bit of the longer number overrides the comparison of the rest, in one more layer."""
    low = _aligned_plan(width, False, False, budget.after(1))
    if not low or tree_depth(max(excess + 2 - budget.fan_in, 0), budget.fan_in) >= budget.depth:
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        high, direct = [*a[width:], *b[width:]], budget.fan_in - 2
        (holds,) = low.make(builder, a[:width], b[:width])
        last = [*high[:direct], any_of(builder, high[direct:], budget.fan_in)]
        wins = builder.at_least(builder.sum(last) + (holds if a[width:] else 1 - holds), 1)
        return [wins if a[width:] else 1 - wins]

    return replace(low, make=make, gates=low.gates + tree_gates(excess + 1, budget.fan_in))


def _aligned_plan(width: int, signed: bool, repeats: bool, budget: Budget) -> Plan | None:
    """For operands that are extended to `width` bits."""
    if not (carry := _carry_plan(width, repeats, budget, True)):
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        a, b = aligned([a, b], signed)
        return inverted(carry.make(builder, list(zip(inverted(a), b, strict=True))))

    return Plan(carry.name, make, carry.gates, budget.depth)


def _carry_plan(width: int, repeats: bool, budget: Budget, all_bits: bool) -> Plan | None:
    """`make(builder, columns)` gives the carry out of pairs of bits."""
    if budget.depth < 1 or budget.fan_in < 2:
        return None
    slots = most_slots(budget.weight, budget.fan_in, repeats)
    alone = width <= most_slots(budget.weight, budget.fan_in + 1, repeats)  # with no carry-in
    plans = [_tree_plan(width, width if alone else slots, budget.depth)] if slots or alone else []
    if all_bits and not slots:
        plans.append(_tree_plan(width, 1, (budget.depth + 1) // 2, pairwise_gates=True))
    if budget.depth >= 3 and not alone:
        plans += _veto_plans(width, slots, budget)
    return cheapest(plans)


@dataclass
class _Chain:
    """Gates of which each is the next one's carry-in. A slot holds a column (None) or a chain."""

    gates: list[list["_Chain | None"]] = field(default_factory=list)
    start: int = 0
    columns: int = 0


def _tree_plan(width: int, slots: int, levels: int, pairwise_gates: bool = False) -> Plan | None:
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


def _veto_plans(width: int, most: int, budget: Budget) -> Iterator[Plan]:
    """Depth 3 at any width. Each further layer takes the top columns in one more gate."""
    for slots in range(1, most + 1):
        # A veto must outweigh all that a stretch has to spare: 2^s - 1 with s slots, and one more with a carry-in.
        plain = min((budget.weight + 1).bit_length() - 1, slots)
        carried = min(budget.weight.bit_length() - 1, slots) + slots
        links = min(budget.depth - 3, width // slots)
        low, top = carried if carried > 2 * plain else plain, width - links * slots
        if (middle := top - 2 * slots - low) < 0:
            continue
        whole, rest = divmod(middle, low)
        lengths = [low] * (whole + 1) + [rest] * (rest > 0) + [2 * slots]
        vetoes = -(-(top - low) // slots)
        if max(len(lengths), 2 * slots + 1 + vetoes) <= budget.fan_in:
            gates = sum(1 + (length > plain) for length in lengths) + vetoes + 1 + links
            make = partial(_veto, cuts=list(accumulate(lengths, initial=0)), slots=slots, plain=plain)
            yield Plan("vetoed stretches", make, gates, budget.depth)


def _veto(builder: Builder, columns: Sequence[Summary], *, cuts: Sequence[int], slots: int, plain: int) -> list[Bit]:
    """A carry comes out if some stretch makes one and no block above that stretch stops it."""

    def carry_out(start: int, stop: int, carry_in: Bit) -> Bit:
        return builder.at_least(slot_sum(builder, columns[start:stop]) + carry_in, 1 << (stop - start))

    blocks = list(pairwise([*range(cuts[1], cuts[-1], slots), cuts[-1]]))
    stopped, wins = builder.form(0), []
    for start, stop in reversed(list(pairwise(cuts))):
        while blocks and blocks[-1][1] > stop:
            stopped += 1 - carry_out(*blocks.pop(), 1)
        split = start + min(slots, stop - start - 1) if stop - start > plain else start
        carry_in, modulus = carry_out(start, split, 0), 1 << (stop - split)
        total = slot_sum(builder, columns[split:stop]) + carry_in
        wins.append(builder.at_least(total - stopped * (modulus - (split == start)), modulus))
    carry: Bit = builder.at_least(builder.sum(wins), 1)
    for start in range(cuts[-1], len(columns), slots):
        carry = carry_out(start, start + slots, carry)
    return [carry]
