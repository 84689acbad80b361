"""The kernel's instructions. A cell computes one function of up to three operands, each perhaps inverted.

The functions run on vectors in the kernel, and on truth tables here, where they are matched to cuts.
"""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

# Cells that make a value from nothing come first, then those that compute.
INPUT, COIN, NOISE, OUTPUT, ADDER, AND2, XOR2, AND3, AND_OR, AND_XOR, XOR_AND, MUX, MAJORITY, XOR3 = range(14)
SOURCE_BATCH = 16  # INPUT, COIN and NOISE cells run this many at a time

# The fields of a row of the tape. Slots are given as offsets in words, and a mask is 0 or -1.
RESULT, EXTRA, A, B, C, MASK_A, MASK_B, MASK_C = range(8)  # EXTRA: an adder's carry, or a wire's position

# An operation's function, and its rough cost in cycles. A majority and a XOR3 often pair up into an ADDER.
FUNCTIONS: dict[int, tuple[Callable[[int, int, int], int], int]] = {
    AND2: (lambda a, b, c: a & b, 10),
    XOR2: (lambda a, b, c: a ^ b, 10),
    AND3: (lambda a, b, c: a & b & c, 13),
    AND_OR: (lambda a, b, c: (a & b) | c, 13),
    AND_XOR: (lambda a, b, c: (a & b) ^ c, 13),
    XOR_AND: (lambda a, b, c: (a ^ b) & c, 13),
    MUX: (lambda a, b, c: (a & (b ^ c)) ^ c, 13),
    MAJORITY: (lambda a, b, c: (a & b) | (c & (a | b)), 9),
    XOR3: (lambda a, b, c: a ^ b ^ c, 9),
}

VARIABLES = (0xAA, 0xCC, 0xF0, 0x00)  # the truth tables of a cut's three leaves, and of the constant 0
NO_CELL = 10_000  # the cost of a function that no cell computes

MATCH = np.dtype([("cost", "i4"), ("operation", "u1"), ("leaves", "u1", 3), ("flips", "u1", 3), ("flip", "u1")])


@cache
def matches() -> NDArray[np.void]:
    """For each truth table, the cell for it: which leaf each operand reads, and what is inverted."""
    best = {}
    for operation, (function, cost) in FUNCTIONS.items():
        for leaves, flips in product(product((3, 0, 1, 2), repeat=3), product((0, 1), repeat=3)):
            truth = function(*(VARIABLES[leaf] ^ 0xFF * flip for leaf, flip in zip(leaves, flips, strict=True)))
            if truth not in best:
                best[truth] = (cost, operation, leaves, flips, 0)
                best[truth ^ 0xFF] = (cost, operation, leaves, flips, 1)
    return np.array([best.get(truth, (NO_CELL, 0, (3, 3, 3), (0, 0, 0), 0)) for truth in range(256)], MATCH)
