"""The steps of copying one network into another."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from limen.logic.network import FALSE, MAJORITY, Network


def logic_node(network: Network, kind: int, a: int, b: int, c: int) -> int:
    return network.majority(a, b, c) if kind == MAJORITY else network.xor(a, b, c)


def copy_of(copies: Mapping[int, int] | Sequence[int], literal: int) -> int:
    """A literal in another network, given the literal there of each node."""
    return copies[literal >> 1] ^ (literal & 1)


def cone(table: NDArray[np.int32], literals: Sequence[int]) -> list[int]:
    """The constant, and the nodes that these literals depend on, in order."""
    is_needed = bytearray(len(table))
    for literal in (FALSE, *literals):
        is_needed[literal >> 1] = True
    operands = (table[:, 1:] >> 1).T.tolist()
    for node, a, b, c in zip(range(len(table))[::-1], *map(reversed, operands), strict=True):
        if is_needed[node]:
            is_needed[a] = is_needed[b] = is_needed[c] = True
    return [node for node, needed in enumerate(is_needed) if needed]
