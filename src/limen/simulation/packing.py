"""Turns a port's values into one row of words for each wire, and back.

Values are held as limbs: column i has bits 64i to 64i + 63 of each. They are transposed a tile at a time, which
shuffles the vectors of a tile in a way that only `unpack` undoes.
"""

import numpy as np
from numpy.typing import NDArray

from limen.simulation.jit import Words, compiled, helper
from limen.simulation.lanes import LANE_WORDS, load, splat, store

TILE = 64 * LANE_WORDS  # vectors
_LOW_HALVES = tuple(2**64 // (2**2**level + 1) for level in range(6))  # 0x5555..., 0x3333..., 0x0F0F..., ...


@compiled
def pack(limbs: NDArray[np.uint64 | np.uint8], positions: NDArray[np.intp], wires: Words) -> None:
    tile, flat, stride = np.zeros(TILE, np.uint64), limbs.reshape(-1), limbs.shape[1]
    for first in range(0, len(limbs), TILE):
        for limb in range(stride):
            width = min(64, len(positions) - 64 * limb)
            _copy(flat[first * stride + limb :], stride, tile, 1, min(TILE, len(limbs) - first))
            for level in range(5, -1, -1):
                _swap_corners(tile, level, width)
            for bit in range(width):
                store(wires, positions[64 * limb + bit] * wires.shape[1] + first // 64, load(tile, bit * LANE_WORDS))


@compiled
def unpack(wires: Words, positions: NDArray[np.intp], limbs: Words) -> None:
    tile, flat, stride = np.zeros(TILE, np.uint64), limbs.reshape(-1), limbs.shape[1]
    for first in range(0, len(limbs), TILE):
        for limb in range(stride):
            width = min(64, len(positions) - 64 * limb)
            for bit in range(width):
                store(tile, bit * LANE_WORDS, load(wires, positions[64 * limb + bit] * wires.shape[1] + first // 64))
            for bit in range(width, 64):
                store(tile, bit * LANE_WORDS, splat(0))
            for level in range(6):
                _swap_corners(tile, level, width)
            _copy(tile, 1, flat[first * stride + limb :], stride, min(TILE, len(limbs) - first))


@helper
def _copy(source: NDArray[np.uint64 | np.uint8], source_step: int, target: Words, target_step: int, count: int) -> None:
    if source_step == target_step == 1:  # a loop of its own, which LLVM can vectorise
        for i in range(count):
            target[i] = source[i]
    else:
        for i in range(count):
            target[i * target_step] = source[i * source_step]


@helper
def _swap_corners(tile: Words, level: int, width: int) -> None:
    """Each lane is a 64 x 64 matrix of bits, which the six levels transpose in any order.

    A level swaps the off-diagonal corners of its squares, and only squares that meet the first `width` rows matter.
    """
    span, low_halves = 1 << level, splat(_LOW_HALVES[level])
    for square in range(0, width, 2 * span):
        for row in range(square, square + span):
            upper, lower = row * LANE_WORDS, (row + span) * LANE_WORDS
            a, b = load(tile, upper), load(tile, lower)
            differences = ((a >> splat(span)) ^ b) & low_halves
            store(tile, upper, a ^ (differences << splat(span)))
            store(tile, lower, b ^ differences)
