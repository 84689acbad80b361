"""Rows of zeros and ones, to and from limbs. NumPy packs quickly only one long run, so rows are cut from that."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limen.errors import LimenError
from limen.simulation.jit import Words, compiled
from limen.simulation.values import limb_count


def rows_to_limbs(bits: NDArray[Any]) -> Words:
    """Above a row's own bits, its top limb has some of the next row's."""
    ones = bits if bits.dtype == np.bool_ else bits == 1
    if ones is not bits and np.count_nonzero(ones) != np.count_nonzero(bits):
        raise LimenError("each bit must be 0 or 1")
    (count, width), run = bits.shape, np.zeros(bits.size // 64 + 2, "<u8")
    run.view(np.uint8)[: -(-bits.size // 8)] = np.packbits(ones, bitorder="little")
    limbs = np.empty((count, limb_count(width)), np.uint64)
    _cut(run, width, limbs)
    return limbs


def limbs_to_rows(limbs: Words, width: int) -> NDArray[np.uint8]:
    run = np.zeros(len(limbs) * width // 64 + 2, "<u8")
    _join(limbs, width, run)
    return np.unpackbits(run.view(np.uint8), count=len(limbs) * width, bitorder="little").reshape(len(limbs), width)


# A shift by 64 is undefined, so the part in the second word moves in two steps.


@compiled
def _cut(run: Words, width: int, limbs: Words) -> None:
    for row in range(len(limbs)):
        for limb in range(limbs.shape[1]):
            word, shift = (row * width >> 6) + limb, row * width & 63
            limbs[row, limb] = run[word] >> np.uint64(shift) | run[word + 1] << np.uint64(1) << np.uint64(63 - shift)


@compiled
def _join(limbs: Words, width: int, run: Words) -> None:
    for row in range(len(limbs)):
        for limb in range(limbs.shape[1]):
            word, shift = (row * width >> 6) + limb, row * width & 63
            run[word] |= limbs[row, limb] << np.uint64(shift)
            run[word + 1] |= limbs[row, limb] >> np.uint64(1) >> np.uint64(63 - shift)
