"""Every input, through the simulator."""

import numpy as np

from limen.proof.deadline import Deadline
from limen.proof.miter import Miter, Vector
from limen.proof.vectors import ONES
from limen.simulation.jit import Words
from limen.simulation.kernel import aligned_words
from limen.simulation.lanes import BLOCK_BITS
from limen.simulation.threads import in_chunks

_SLAB_INPUTS = 17  # all their values at once still fit the cache


def try_every_input(miter: Miter, deadline: Deadline, threads: int) -> Vector | None:
    count, cells = len(miter.inputs), len(miter.tape.rows)
    fast = min(count, _SLAB_INPUTS)
    pattern = counting(fast)

    def search(slabs: range) -> Vector | None:
        words = aligned_words(count * pattern.shape[1]).reshape(count, pattern.shape[1])
        words[:fast], words[fast:], previous = pattern, 0, 0
        for slab in slabs:
            for wire in range((slab ^ previous).bit_length()):
                words[fast + wire] = ONES if slab >> wire & 1 else 0
            if (vector := miter.first_difference(words)) is not None:
                return vector
            previous = slab
        return None

    for vector in in_chunks(search, 2 ** (count - fast), cells * 2**fast // BLOCK_BITS // 8, threads):
        if vector is not None:
            return vector
        deadline.check()
    return None


def counting(count: int) -> Words:
    """All values of `count` wires, in order."""
    bits = np.arange(max(2**count, 64)) >> np.arange(count)[:, np.newaxis] & 1
    return np.packbits(bits, axis=1, bitorder="little").view(np.uint64)
