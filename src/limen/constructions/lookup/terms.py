"""A table as an OR of ANDs of inputs: depth 2 at weight 1, and small wherever a few rules explain the table."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.lookup.line import Values, inputs_of
from limen.constructions.plan import AMPLE, Budget, Plan, ladder
from limen.constructions.trees import all_of, any_of, tree_depth, tree_gates

Term = tuple[tuple[int, int], ...]  # the inputs that it reads, each with the value that it needs


def term_plans(values: Values, budget: Budget) -> Iterator[Plan]:
    """Covers are listed only as far as decoding rows would cost. A longer one is for depth 2, and takes no trees."""
    enough = 4 << (inputs_of(values) + 1) // 2
    inverted, covers = zip(*(_shorter_cover(row, enough) for row in values), strict=True)
    ands = {term for cover in covers for term in cover if len(term) > 1}
    longest, most = max(map(len, ands), default=1), max(map(len, covers))
    narrow = ladder(2, min(max(longest, most) - 1, budget.fan_in)) if most < enough else ()
    for fan_in in (*narrow, AMPLE):
        make = partial(_make, values=values, inverted=inverted, fan_in=fan_in)
        gates = len(ands) + tree_gates(most, fan_in)
        depth = max(tree_depth(longest, fan_in), tree_depth(most, fan_in))
        yield Plan("terms", make, gates, depth, min(gates, 1), min(max(longest, most), fan_in) if gates else 0)


def _make(builder: Builder, bits: Sequence[Bit], *, values: Values, inverted: Sequence[bool], fan_in: int) -> list[Bit]:
    literals = [(1 - bit, bit) for bit in bits]
    outputs = []
    for row, flip in zip(values, inverted, strict=True):
        terms = (all_of(builder, [literals[i][value] for i, value in term], fan_in) for term in _cover(row ^ flip))
        outputs.append(1 - any_of(builder, terms, fan_in) if flip else any_of(builder, terms, fan_in))
    return outputs


def _shorter_cover(row: Values, enough: int) -> tuple[bool, list[Term]]:
    """Whether to cover the zeros instead of the ones, and the first terms. A tie goes to the rarer value."""
    rarer = bool(2 * np.count_nonzero(row) > len(row))
    covers = ((flip, list(islice(_cover(row ^ flip), enough))) for flip in (rarer, not rarer))
    return min(covers, key=lambda cover: len(cover[1]))


def _cover(row: Values) -> Iterator[Term]:
    ones = int.from_bytes(np.packbits(row, bitorder="little").tobytes(), "little")
    return _between(ones, ones, inputs_of(row), ())


def _between(must: int, may: int, inputs: int, prefix: Term) -> Generator[Term, None, int]:
    """Minato and Morreale's irredundant cover of some set between two, which it returns. Sets are bits of integers.

    Terms that read the top input cover only what the others cannot.
    """
    if not must:
        return 0
    if may.bit_count() == 1 << inputs:
        yield prefix
        return may
    top, half = inputs - 1, 1 << inputs - 1
    must_0, must_1, may_0, may_1 = must & (1 << half) - 1, must >> half, may & (1 << half) - 1, may >> half
    got_0 = yield from _between(must_0 & ~may_1, may_0, top, (*prefix, (top, 0)))
    got_1 = yield from _between(must_1 & ~may_0, may_1, top, (*prefix, (top, 1)))
    got = yield from _between(must_0 & ~got_0 | must_1 & ~got_1, may_0 & may_1, top, prefix)
    return got_0 | got | (got_1 | got) << half
