"""Turns a port's values into one row of words for each wire, and back.

Values are held as limbs: row i has bits 64i to 64i + 63 of each. They are transposed a tile at a time, which
shuffles the vectors of a tile in a way that only `unpack` undoes.
"""

import numpy as np
from numpy.typing import NDArray

from limen.simulation.jit import Words, compiled, helper
from limen.simulation.lanes import LANE_WORDS, load, splat, store

TILE = 64 * LANE_WORDS  # vectors


@compiled
def pack(limbs: Words, positions: NDArray[np.intp], wires: Words) -> None:
    tile = np.zeros(TILE, np.uint64)
    for limb in range(len(limbs)):
        for first in range(0, limbs.shape[1], TILE):
            _copy(limbs[limb, first : first + TILE], tile)
            _transpose(tile)
            for bit in range(min(64, len(positions) - 64 * limb)):
                store(
                    wires,
                    positions[64 * limb + bit] * wires.shape[1] + first // 64,
                    load(tile, bit * LANE_WORDS),
                )


@compiled
def unpack(wires: Words, positions: NDArray[np.intp], limbs: Words) -> None:
    tile = np.zeros(TILE, np.uint64)
    for limb in range(len(limbs)):
        for first in range(0, limbs.shape[1], TILE):
            for bit in range(64):
                if 64 * limb + bit < len(positions):
                    word = positions[64 * limb + bit] * wires.shape[1] + first // 64
                    store(tile, bit * LANE_WORDS, load(wires, word))
                else:
                    store(tile, bit * LANE_WORDS, splat(0))
            _transpose(tile)
            _copy(tile, limbs[limb, first : first + TILE])


@helper
def _copy(source: Words, target: Words) -> None:
    for i in range(min(len(source), len(target))):
        target[i] = source[i]


@helper
def _transpose(tile: Words) -> None:
    """In each lane, a 64 x 64 matrix of bits: swap its off-diagonal halves, then theirs, and so on."""
    span, low_halves = 32, 0xFFFFFFFF
    while span:
        for pair in range(32):
            upper = (pair + (pair & -span)) * LANE_WORDS
            lower = upper + span * LANE_WORDS
            a, b = load(tile, upper), load(tile, lower)
            differences = ((a >> splat(span)) ^ b) & splat(low_halves)
            store(tile, upper, a ^ (differences << splat(span)))
            store(tile, lower, b ^ differences)
        span >>= 1
        low_halves ^= low_halves << span
