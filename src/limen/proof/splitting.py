"""A quarter of the vectors, for less than four times the tape: a miter written out for each value of two inputs.

What those inputs do not reach is shared by the copies, and what they do is simpler for their being constants.
With more inputs than two, the values that are alive outgrow the cache.
"""

from functools import partial
from itertools import product

import numpy as np

from limen.logic.copying import copy_of, logic_node
from limen.logic.network import FALSE, TRUE, Network
from limen.proof.deadline import Deadline
from limen.proof.exhaustion import Exhaustion, Progress
from limen.proof.miter import Miter, Vector
from limen.proof.vectors import ONES, counting

_SPLIT_INPUTS = 2


def exhaust_by_cases(whole: Exhaustion, deadline: Deadline, progress: Progress | None) -> Vector | None:
    """The same answer as `whole.run`, sooner if that is long."""
    wires = _least_reaching(whole.miter, whole.wires)
    if (vector := Exhaustion(_by_cases(whole.miter, wires), whole.threads).run(deadline, progress)) is None:
        return None
    words = np.array(vector, np.uint64)[:, np.newaxis] * ONES
    words[wires] = counting(len(wires))
    return whole.miter.first_difference(words)


def _least_reaching(miter: Miter, wires: list[int]) -> list[int]:
    """Inputs that together reach few nodes."""
    supports = {0: 0} | {miter.inputs[wire] >> 1: 1 << place for place, wire in enumerate(wires)}
    for node, _, a, b, c in miter.rows:
        supports[node] = supports[a >> 1] | supports[b >> 1] | supports[c >> 1]
    reached, chosen = np.array([*supports.values()]) >> np.arange(len(wires))[:, np.newaxis] & 1, list[int]()
    for _ in range(_SPLIT_INPUTS):
        counts = (reached | reached[chosen].any(axis=0)).sum(axis=1)
        chosen.append(next(place for place in counts.argsort(kind="stable").tolist() if place not in chosen))
    return [wires[place] for place in chosen]


def _by_cases(miter: Miter, wires: list[int]) -> Miter:
    """It is 1 where some value of those inputs makes the miter 1."""
    network, differences = Network(), list[int]()
    inputs = network.leaves(len(miter.inputs))
    copies = {0: FALSE} | {old >> 1: new for old, new in zip(miter.inputs, inputs, strict=True)}
    copied = partial(copy_of, copies)
    for values in product((FALSE, TRUE), repeat=len(wires)):
        copies |= {miter.inputs[wire] >> 1: value for wire, value in zip(wires, values, strict=True)}
        for node, kind, *operands in miter.rows:
            copies[node] = logic_node(network, kind, *map(copied, operands))
        differences.append(network.any_of(map(copied, miter.differences)))
    return Miter(network, inputs, differences)
