"""Guesses at which nodes of a miter are equal, from their values on the vectors seen so far."""

import numpy as np

from limen.proof.miter import Miter, Vector, first_marked, run
from limen.simulation import cells
from limen.simulation.jit import Words
from limen.simulation.lanes import BLOCK_WORDS
from limen.simulation.tape import record


class Signatures:
    """A hash of the values of each of `nodes`, the first of which is the constant. A collision only costs time."""

    def __init__(self, miter: Miter, nodes: list[int]) -> None:
        outputs = [miter.network.any_of(miter.differences), *(2 * node for node in nodes)]
        self._tape = record(miter.network, {cells.INPUT: miter.inputs}, outputs)
        self._nodes, self._rank = nodes, {node: rank for rank, node in enumerate(nodes)}
        self._random = np.random.default_rng(0)
        self._hashes = np.zeros(len(nodes), np.uint64)
        self._inverted = run(self._tape, np.zeros((len(miter.inputs), 1), np.uint64))[1:, 0] != 0

    def observe(self, words: Words) -> Vector | None:
        """Take in more vectors, and return any on which the circuits differ."""
        for start in range(0, words.shape[1], BLOCK_WORDS):
            block = np.ascontiguousarray(words[:, start : start + BLOCK_WORDS])
            values = run(self._tape, block)
            if (vector := first_marked(block, values[0])) is not None:
                return vector
            factors = self._random.integers(0, 2**64, block.shape[1], np.uint64)
            hashes = np.einsum("ij,j->i", values[1:], factors)
            # The complement of x is -1 - x, so a node and its complement can share a hash.
            self._hashes += np.where(self._inverted, -(hashes + factors.sum()), hashes)
        return None

    def first_alike(self, node: int) -> int:
        """The earliest literal that has always had the node's value, which may be its own."""
        rank = self._rank[node]
        first = int((self._hashes[: rank + 1] == self._hashes[rank]).argmax())
        return 2 * self._nodes[first] + int(self._inverted[first] != self._inverted[rank])
