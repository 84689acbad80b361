"""Takes wide gates apart again, so that a search can put them together in another way."""

from collections import deque
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from random import Random

from limen.synthesis.net import Gate, Net

Weighted = list[tuple[int, int]]  # (literal, weight)


def loosened(net: Net, random: Random) -> Net:
    levels = net.levels()

    def add(loose: Net, gate: Gate, literals: list[int]) -> int:
        order = sorted(gate.terms, key=lambda node: (abs(gate.terms[node]), levels[node] + 2 * random.random()))
        weighted = [(literals[node], gate.terms[node]) for node in order]
        if gate.is_linear:
            return loose.add(weighted, gate.bias, (gate.low, gate.high))
        return add_chain(loose, weighted, gate.bias, loose.add)

    return net.rebuilt(add)


def add_chain(
    net: Net, weighted: Weighted, bias: int, add_core: Callable[[Weighted, int], int], fan_in: int = 0
) -> int:
    """A gate, whose heaviest sources come last, as a chain on a core with positive weights.

    A source that is enough alone makes an OR, and one that the rest cannot do without makes an AND. Given a
    `fan_in`, a run of either is a tree.
    """
    core = [(literal ^ (weight < 0), abs(weight)) for literal, weight in weighted]
    threshold, total = -bias - sum(min(weight, 0) for _, weight in weighted), sum(weight for _, weight in core)
    chain = []
    while len(core) > 2 and (core[-1][1] >= threshold or total - core[-1][1] < threshold):
        literal, weight = core.pop()
        chain.append((literal, is_and := weight < threshold))
        threshold, total = threshold - weight * is_and, total - weight
    result = add_core(core, -threshold)
    for is_and, run in groupby(reversed(chain), key=itemgetter(1)):
        queue = deque([result, *(literal for literal, _ in run)])
        while len(queue) > 1:
            taken = [queue.popleft() for _ in range(min(fan_in or 2, len(queue)))]
            joined = net.add([(literal, 1) for literal in taken], -len(taken) if is_and else -1)
            queue.insert(len(queue) if fan_in else 0, joined)
        (result,) = queue
    return result
