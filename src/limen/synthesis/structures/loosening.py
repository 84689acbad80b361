"""Takes wide gates apart again, so that a search can put them together in another way."""

from collections.abc import Callable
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


def add_chain(net: Net, weighted: Weighted, bias: int, add_core: Callable[[Weighted, int], int]) -> int:
    """A gate, whose heaviest sources come last, as a chain on a core with positive weights.

    A source that is enough alone makes an OR, and one that the rest cannot do without makes an AND.
    """
    core = [(literal ^ (weight < 0), abs(weight)) for literal, weight in weighted]
    threshold, total = -bias - sum(min(weight, 0) for _, weight in weighted), sum(weight for _, weight in core)
    chain = []
    while len(core) > 2 and (core[-1][1] >= threshold or total - core[-1][1] < threshold):
        literal, weight = core.pop()
        needed = 1 if weight >= threshold else 2
        chain.append((literal, needed))
        threshold, total = threshold - weight * (needed - 1), total - weight
    result = add_core(core, -threshold)
    for literal, needed in reversed(chain):
        result = net.add([(literal, 1), (result, 1)], -needed)
    return result
