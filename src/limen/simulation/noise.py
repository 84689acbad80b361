"""Random bits that depend only on (seed, block number), drawn with integer arithmetic alone.

A bit that is 1 with chance p is the OR of two. The *dense* one combines k random words by the first k binary
digits of p. The *sparse* one makes up the rest: a Poisson number of hits, each on a uniformly random bit,
sets every bit independently.
"""

from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from limen.simulation.cells import RESULT, SOURCE_BATCH
from limen.simulation.jit import Table, Words, helper
from limen.simulation.lanes import BLOCK_BITS, BLOCK_WORDS, LANE_WORDS, Lanes, load, splat, store

State = tuple[Lanes, Lanes, Lanes, Lanes]

_BATCH_BITS = SOURCE_BATCH * BLOCK_BITS  # at most 2**16, since a word gives four hits
_HITS_PER_DIGIT = 100  # one more dense digit takes about as long as this many hits
_SPARE = 4 * LANE_WORDS  # a generator's array holds its state, then room for the words that place hits


class Noise(NamedTuple):
    key: Words  # three words made from the seed
    digits: int  # the dense chance is digits / 2**digit_count
    digit_count: int
    hit_limits: Words  # a batch gets as many hits as there are limits at or below a random word

    @property
    def generator_words(self) -> int:
        return _SPARE + LANE_WORDS + (len(self.hit_limits) + 3) // 4


@lru_cache(maxsize=16)
def plan_noise(rate: float, seed: int) -> Noise:
    """`rate` is at most one half."""

    def sparse_chance(digit_count: int) -> Fraction:
        dense = Fraction(int(rate * 2**digit_count), 2**digit_count)
        return (Fraction(rate) - dense) / (1 - dense)

    digit_count = min(range(16), key=lambda k: k * _HITS_PER_DIGIT + _BATCH_BITS * sparse_chance(k))
    key = np.random.SeedSequence(seed).generate_state(3, np.uint64).astype(np.uint64)
    return Noise(key, int(rate * 2**digit_count), digit_count, _poisson_limits(sparse_chance(digit_count)))


def _poisson_limits(chance: Fraction) -> Words:
    with localcontext(prec=50):  # decimal arithmetic gives the same digits on every machine
        mean = -_BATCH_BITS * (1 - Decimal(chance.numerator) / chance.denominator).ln()
        term = total = (-mean).exp() * 2**64
        limits: list[int] = []
        while round(total) < 2**64:
            limits.append(round(total))
            term *= mean / len(limits)
            total += term
    return np.array(limits, np.uint64)


@helper
def _step(state: State) -> tuple[Lanes, State]:
    """Doty-Humphrey's SFC64, once in each lane."""
    a, b, c, counter = state
    word = a + b + counter
    rotated = (c << splat(24)) | (c >> splat(40))
    return word, (b ^ (b >> splat(11)), c + (c << splat(3)), rotated + word, counter + splat(1))


@helper
def _load_state(generator: Words) -> State:
    a, b = load(generator, 0), load(generator, LANE_WORDS)
    return a, b, load(generator, 2 * LANE_WORDS), load(generator, 3 * LANE_WORDS)


@helper
def _store_state(generator: Words, state: State) -> None:
    for i in range(4):
        store(generator, i * LANE_WORDS, state[i])


@helper
def seed_block(generator: Words, key: Words, block: int) -> None:
    for lane in range(LANE_WORDS):
        generator[lane] = key[0] ^ np.uint64(block * LANE_WORDS + lane)
        generator[LANE_WORDS + lane], generator[2 * LANE_WORDS + lane] = key[1], key[2]
        generator[3 * LANE_WORDS + lane] = 1
    state = _load_state(generator)
    for _ in range(24):  # twice the rounds that SFC64 asks for, because neighbouring lanes start alike
        state = _step(state)[1]
    _store_state(generator, state)


@helper
def draw_dense(
    generator: Words,
    digits: int,
    digit_count: int,
    slots: Words,
    rows: Table,
    start: int,
    end: int,
) -> None:
    """From the last digit to the first: a 1 takes the chance q to (1 + q) / 2, and a 0 to q / 2."""
    state = _load_state(generator)
    for row in range(start, end):
        for part in range(0, BLOCK_WORDS, LANE_WORDS):
            bits = splat(0)
            for digit in range(digit_count):
                word, state = _step(state)
                bits = bits | word if digits >> digit & 1 else bits & word
            store(slots, rows[row, RESULT] + part, bits)
    _store_state(generator, state)


@helper
def draw_noise(generator: Words, noise: Noise, slots: Words, rows: Table, start: int, end: int) -> None:
    """Fill the slots of at most SOURCE_BATCH rows."""
    draw_dense(generator, noise.digits, noise.digit_count, slots, rows, start, end)
    word, state = _step(_load_state(generator))
    store(generator, _SPARE, word)
    hits = _count_at_or_below(noise.hit_limits, generator[_SPARE])
    for filled in range(0, (hits + 3) // 4, LANE_WORDS):
        word, state = _step(state)
        store(generator, _SPARE + filled, word)
    _store_state(generator, state)
    for hit in range(hits):
        place = np.int64(generator[_SPARE + (hit >> 2)]) >> 16 * (hit & 3) & (_BATCH_BITS - 1)
        row = start + place // BLOCK_BITS
        if row < end:
            slots[np.uint64(rows[np.uint64(row), RESULT] + place % BLOCK_BITS // 64)] |= np.uint64(1 << (place & 63))


@helper
def _count_at_or_below(limits: Words, word: np.uint64) -> int:
    low, high = 0, len(limits)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if limits[middle] <= word else (low, middle)
    return low
