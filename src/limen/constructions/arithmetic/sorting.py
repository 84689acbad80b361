"""Sorting into rising order: by ranks at constant depth, or by a network where gates must be narrow."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic.cells import both, selected, weighted_selected
from limen.constructions.arithmetic.comparison import comparison_plan
from limen.constructions.arithmetic.operands import lifted
from limen.constructions.plan import Budget, Plan

_Words = Sequence[Sequence[Bit]]
_Swap = Callable[[Builder, Bit, Bit, Bit], tuple[Bit, Bit]]


def sorting_plans(widths: Sequence[int], signed: bool, budget: Budget) -> Iterator[Plan]:
    """`make(builder, *operands)` gives the bits of the least, then of the next, and so on."""
    count, width = len(widths), max(widths)
    copies = signed * (count * width - sum(widths))
    budget = budget.after(copies > 0)
    compare = partial(comparison_plan, width, width, False)

    def plan(name: str, sort: Callable[[Builder, _Words], _Words], gates: int) -> Plan:
        def make(builder: Builder, *operands: Sequence[Bit]) -> list[Bit]:
            words = [lifted(_padded(builder, bits, width, signed), signed) for bits in operands]
            return [bit for word in sort(builder, words) for bit in lifted(word, signed)]

        return Plan(name, make, copies + gates, 0)

    if count == 1 or (width == 1 and count <= budget.fan_in):
        yield plan("counting", _by_counting, count * (count > 1))
    pairs = count * (count - 1)
    for light in (False, True):
        fits = 2 * count <= budget.fan_in and (light or count - 1 <= budget.weight)
        if fits and width > 1 and (test := compare(budget.after(2 + light))):
            gates = pairs // 2 * test.gates + light * pairs * (count > 2) + (width - 1) * pairs + width * count
            yield plan("ranks", partial(_by_ranks, test=test, light=light), gates)
    rounds = _merge_exchange(count)
    for swap, gates, depth, weight, fan_in in _SWAPS if rounds else ():
        fits = weight <= budget.weight and fan_in <= budget.fan_in
        comparing = budget._replace(depth=budget.depth // len(rounds) - (depth if width > 1 else 0))
        if fits and (test := compare(comparing)):
            each = 2 + (test.gates + (width - 1) * gates if width > 1 else 0)
            make = partial(_by_network, rounds=rounds, test=test, swap=swap)
            yield plan("sorting network", make, each * sum(map(len, rounds)))


def _padded(builder: Builder, bits: Sequence[Bit], width: int, signed: bool) -> list[Bit]:
    """A sign bit is copied, since a wire in several places of both operands would multiply the weights."""
    return [*bits, *(builder.gate(bits[-1], 1) if signed else builder.hidden(0) for _ in range(len(bits), width))]


def _sorted_bits(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
    """Also the top bits of any numbers once they are sorted."""
    ones = builder.sum(bits)
    return [builder.at_least(ones, len(bits) - rank) for rank in range(len(bits))]


def _by_counting(builder: Builder, words: _Words) -> _Words:
    return list(zip(*(_sorted_bits(builder, bits) for bits in zip(*words, strict=True)), strict=True))


def _by_ranks(builder: Builder, words: _Words, *, test: Plan, light: bool) -> _Words:
    """A bit of rank r is the ones among ranks r and up, less those among ranks r + 1 and up."""
    count = len(words)
    wins: list[list[Bit]] = [[] for _ in words]
    for earlier, later in combinations(range(count), 2):
        (later_wins,) = test.make(builder, words[later], words[earlier])
        wins[later].append(later_wins)
        wins[earlier].append(1 - later_wins)
    ranks = [builder.sum(own) for own in wins]

    def ranked(bit: Bit, rank: Form, least: int) -> Bit:
        if not least:
            return bit
        if light:
            return both(builder, bit, builder.at_least(rank, least))
        return builder.at_least(rank + (count - least) * bit, count)

    *low_places, top_place = zip(*words, strict=True)
    places = []
    for bits in low_places:
        ones = [builder.sum(map(partial(ranked, least=least), bits, ranks)) for least in range(count + 1)]
        places.append([builder.at_least(ones[rank] - ones[rank + 1], 1) for rank in range(count)])
    return list(zip(*places, _sorted_bits(builder, top_place), strict=True))


def _merge_exchange(count: int) -> list[list[tuple[int, int]]]:
    """The rounds of Batcher's network, for any number of inputs."""
    rounds, levels = [], (count - 1).bit_length()
    for stride in (1 << level for level in reversed(range(levels))):
        passes = [(stride, 0)] + [((1 << level) - stride, stride) for level in range(levels - 1, 0, -1)]
        for distance, side in passes:
            if distance > 0:
                rounds.append([(i, i + distance) for i in range(count - distance) if i & stride == side])
    return rounds


def _by_network(
    builder: Builder, words: _Words, *, rounds: Sequence[Sequence[tuple[int, int]]], test: Plan, swap: _Swap
) -> _Words:
    words = list(words)
    for low, high in (pair for pairs in rounds for pair in pairs):
        (x_wins,) = test.make(builder, x := words[low], y := words[high])
        places = [swap(builder, x_wins, x_bit, y_bit) for x_bit, y_bit in zip(x[:-1], y[:-1], strict=True)]
        words[low], words[high] = zip(*places, _sorted_bits(builder, [x[-1], y[-1]]), strict=True)
    return words


def _swap_weighted(builder: Builder, x_wins: Bit, x: Bit, y: Bit) -> tuple[Bit, Bit]:
    winner = weighted_selected(builder, x_wins, x, y)
    return builder.at_least(x + y - winner, 1), winner


def _swap_shared(builder: Builder, x_wins: Bit, x: Bit, y: Bit) -> tuple[Bit, Bit]:
    winner = both(builder, x_wins, x) + both(builder, 1 - x_wins, y)
    return builder.at_least(x + y - winner, 1), builder.at_least(winner, 1)


def _swap_light(builder: Builder, x_wins: Bit, x: Bit, y: Bit) -> tuple[Bit, Bit]:
    winner = selected(builder, x_wins, x, y)
    return builder.at_least(x + y - winner, 1), winner


def _swap_pairwise(builder: Builder, x_wins: Bit, x: Bit, y: Bit) -> tuple[Bit, Bit]:
    return selected(builder, x_wins, y, x), selected(builder, x_wins, x, y)


# Each gives the loser's bit and the winner's, with these gates, depth, weight and fan-in.
_SWAPS: list[tuple[_Swap, int, int, int, int]] = [
    (_swap_weighted, 3, 3, 2, 3),
    (_swap_shared, 4, 2, 1, 4),
    (_swap_light, 4, 3, 1, 3),
    (_swap_pairwise, 6, 2, 1, 2),
]
