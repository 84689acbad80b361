"""Packed input vectors on which circuits are likeliest to be wrong."""

import zlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from limen.circuit.ports import Port
from limen.circuit.truth import bit_rows
from limen.proof.pairs import Positions
from limen.simulation.jit import Words
from limen.simulation.lanes import BLOCK_BITS, BLOCK_WORDS

ONES = ~np.uint64(0)


def telling_vectors(ports: Sequence[Port], words: int) -> Iterator[Words]:
    """Endless batches of `words` words for each wire, the same on every run."""
    count, random = sum(port.width for port in ports), np.random.default_rng(0)
    partners = _partners(ports, count)

    def even() -> Words:
        return random.integers(0, 2**64, (count, words), np.uint64)

    def coin() -> Words:
        """The same bit on all wires of a vector."""
        return random.integers(0, 2**64, words, np.uint64)

    def sparse() -> Words:
        """Each vector has its own density, from a half down to about one wire."""
        bits, halvings = even(), random.integers(0, count.bit_length() + 1, 64 * words)
        for step in range(count.bit_length()):
            bits &= even() | np.packbits(halvings <= step).view(np.uint64)
        return bits

    def any_density() -> Words:
        bits = even()
        for _ in range(min(count.bit_length(), 8)):  # a binary digit of the density at a time
            fresh, digit = even(), coin()
            bits = (bits & fresh) | (digit & (bits | fresh))
        return bits

    def tied(partner: Positions) -> Words:
        """Operands that are nearly equal or nearly opposite, for close comparisons and long carries."""
        bits = even()[partner]
        bits[partner != np.arange(count)] ^= coin()
        return bits ^ sparse()

    single = _one_hot(count, np.arange(64 * words) // 2 * max(1, -(-count // (32 * words))) - 1)
    every_other = np.uint64(0xAAAAAAAAAAAAAAAA)
    yield single ^ every_other
    yield np.bitwise_xor.accumulate(single) ^ every_other
    while True:
        yield even()
        yield sparse() ^ coin()
        yield from map(tied, partners)
        yield any_density()
        yield np.bitwise_xor.accumulate(sparse()) ^ coin()  # long runs


def counting(count: int) -> Words:
    """All values of `count` wires, in order."""
    return packed(np.arange(2**count), count)


def packed(numbers: NDArray[np.intp], count: int) -> Words:
    """A vector for each number, whose bits are its wires. They repeat to fill the last word."""
    rows = bit_rows(np.resize(numbers, -(-len(numbers) // 64) * 64), max(count, 1))[:count]
    return np.packbits(rows, axis=1, bitorder="little").view(np.uint64)


def neighbours(count: int, known: Mapping[int, bool]) -> Words:
    """A block of vectors: one with the known wires' values, then others that are a flip or two away from it."""
    wires, values = np.array([*known], np.intp), np.array([*known.values()], np.uint64)
    random = np.random.default_rng(zlib.crc32(values.tobytes()))
    words = random.integers(0, 2**64, (count, BLOCK_WORDS), np.uint64)
    words[wires] = values[:, np.newaxis] * ONES
    words ^= _one_hot(count, np.append(-1, np.resize(random.permutation(wires), BLOCK_BITS - 1)))
    words[:, BLOCK_WORDS // 2 :] ^= _one_hot(count, random.choice(wires, BLOCK_BITS // 2))
    return words


def _one_hot(count: int, wires: Positions) -> Words:
    """Vector i has a 1 on `wires[i]` alone, or nowhere if there is no such wire."""
    words, vectors = np.zeros((count, len(wires) // 64), np.uint64), np.flatnonzero((wires >= 0) & (wires < count))
    np.bitwise_or.at(words, (wires[vectors], vectors // 64), np.uint64(1) << (vectors % 64).astype(np.uint64))
    return words


def _partners(ports: Sequence[Port], count: int) -> list[Positions]:
    """Guesses at which wires are the same digit of different operands: for each wire, the first such."""
    wires = np.arange(count)
    if sum(port.width > 1 for port in ports) < 2:  # the operands may lie end to end, or take turns
        return [wires % max(count // 2, 1), wires & ~1]
    widest, partner = max(ports, key=lambda port: port.width), wires.copy()
    for port in ports:
        partner[list(port.positions)] = widest.positions[: port.width]
    return [partner]
