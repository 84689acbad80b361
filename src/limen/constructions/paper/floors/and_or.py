"""Floors for the comparison and the adders that are made of AND and OR gates."""

import numpy as np
from numpy.typing import NDArray

from limen.constructions.paper.floors.figures import Figures

_XOR_GATES = np.array([0, 0, 3, 5])  # by the number of bits that are not constant


def theorem_6(width: int) -> Figures:
    return Figures(3 * width - 1, 3, 1, width) if width > 1 else Figures(1, 1, 1, 2)


def theorem_7(width: int) -> Figures:
    if width == 1:
        return Figures(4, 2, 1, 2)
    return Figures(2 * width**2 + 2 * width + 1, 3, 1, max(width + 2, 4 * (width - 1)))


def lemma_4(wires: NDArray[np.int64], depths: NDArray[np.int64]) -> Figures:
    """One sum bit for each place. There, `wires` of the two bits are not the constant 0, the deeper at `depths`.

    A place with two wires can start a carry, one with a single wire can only pass it on, and an empty one stops
    it. Entry k of each array below is for the carry into place k, or for the principal interval that stops there.
    """
    stop = np.arange(len(wires))
    start = stop & (stop - 1)
    below, depth_below = np.append(0, wires[:-1]), np.append(0, depths[:-1])
    reach = np.maximum.accumulate(np.where(below == 0, stop, 0))  # no carry comes from a lower place than this
    starters = np.cumsum(below == 2)
    has_carry = starters > starters[reach]
    terms = starters - starters[np.maximum(start, reach)]
    set_depth = np.select([terms > 1, terms == 1], [depth_below + (below == 2) + 2, depth_below + 1])

    relays = (reach <= start) & has_carry[start]
    earlier, earlier_depth = np.zeros_like(stop), np.zeros_like(stop)  # the lower intervals whose carry can arrive
    for level in reversed(range(len(wires).bit_length())):
        k = stop[1 << level :: 2 << level]
        earlier[k] = relays[k] * (earlier[start[k]] + (terms[start[k]] > 0))
        earlier_depth[k] = relays[k] * np.maximum(earlier_depth[start[k]], set_depth[start[k]])
    has_choice = earlier + (terms > 0) > 1
    carry_depth = np.maximum(set_depth, earlier_depth + relays) + has_choice

    addends = wires + has_carry
    layers = [
        (has_carry & (wires == 2))[:-1],  # step 1
        relays & (stop - start > 1),  # step 2
        terms + (terms > 1),  # step 3
        earlier + has_choice,  # step 4
        _XOR_GATES[addends],
    ]
    gates = sum(int(layer.sum()) for layer in layers)
    depth = int((np.maximum(carry_depth, depths) + 2 * (addends > 1)).max())
    fan_in = max(int(terms.max()) + 1, 4 if 3 in addends else 2)
    return Figures(gates, depth, 1, fan_in) if gates else Figures(depth=depth)
