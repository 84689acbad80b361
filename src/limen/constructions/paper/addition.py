"""a + b from AND and OR gates, for unsigned numbers of equal width. The sum is one bit wider."""

from collections.abc import Sequence
from itertools import product

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.paper.and_or import and_gate, chain, chain_terms, or_gate


def theorem_7(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
    """Depth 3: a sum bit is an OR over the places where its carry, or the lack of one, could have started."""
    pairs = list(zip(a, b, strict=True))
    inverted = [(1 - x, 1 - y) for x, y in pairs]
    passes = [or_gate(builder, pair) for pair in pairs]
    passes_lack = [or_gate(builder, pair) for pair in inverted]
    starts_lack = [(passes_lack[0],), *inverted[1:]]  # nothing is carried into place 0, so one 0 there is enough
    bits = [_odd(builder, pairs[0])]
    for k, (x, y) in enumerate(pairs[1:], 1):
        terms = []
        for equal in (x, y), (1 - x, 1 - y):
            terms += chain_terms(builder, [(*start, *equal) for start in pairs[:k]], passes[:k])
        for unequal in (x, 1 - y), (1 - x, y):
            terms += chain_terms(builder, [(*start, *unequal) for start in starts_lack[:k]], passes_lack[:k])
        bits.append(or_gate(builder, terms))
    return [*bits, chain(builder, pairs, passes)]


def lemma_4(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
    """Depth 7: the places below a carry split into a few principal intervals, each of which sets or passes one."""
    pairs = list(zip(a, b, strict=True))
    passes = [or_gate(builder, pair) for pair in pairs]
    interval_sets: dict[int, Bit] = {}
    interval_passes: dict[int, Bit] = {}
    carries: list[Bit] = [0]
    for k in range(1, len(pairs) + 1):
        interval = slice(k & (k - 1), k)  # the longest principal interval that stops at k
        interval_sets[k] = chain(builder, pairs[interval], passes[interval])
        interval_passes[k] = and_gate(builder, passes[interval])
        stops = [k >> level << level for level in reversed(range(k.bit_length())) if k >> level & 1]
        sets = [[interval_sets[stop]] for stop in stops]
        carries.append(chain(builder, sets, [interval_passes[stop] for stop in stops]))
    return [*(_odd(builder, [*pair, carry]) for pair, carry in zip(pairs, carries, strict=False)), carries[-1]]


def _odd(builder: Builder, bits: Sequence[Bit]) -> Bit:
    """XOR in two layers: an AND for each pattern with an odd number of ones."""
    patterns = [pattern for pattern in product((0, 1), repeat=len(bits)) if sum(pattern) % 2]
    matches = ([bit if one else 1 - bit for bit, one in zip(bits, pattern, strict=True)] for pattern in patterns)
    return or_gate(builder, [and_gate(builder, match) for match in matches])
