"""AND and OR gates of any fan-in, and the one shape that comparisons and carries make from them."""

import sys
from collections.abc import Sequence
from functools import partial

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.trees import all_of, any_of

and_gate = partial(all_of, fan_in=sys.maxsize)
or_gate = partial(any_of, fan_in=sys.maxsize)


def chain_terms(builder: Builder, starts: Sequence[Sequence[Bit]], passes: Sequence[Bit]) -> list[Bit]:
    """For each place, one AND gate: a signal starts there, and every higher place passes it on.

    It starts at place j when all of `starts[j]` are 1. The gates share one running sum of the passes.
    """
    terms: list[Bit] = []
    passed = builder.form(0)
    for higher, (start, passing) in enumerate(zip(reversed(starts), reversed(passes), strict=True)):
        terms.append(builder.at_least(builder.sum([passed, *start]), higher + len(start)))
        passed += passing
    return terms


def chain(builder: Builder, starts: Sequence[Sequence[Bit]], passes: Sequence[Bit]) -> Bit:
    """Two layers: whether a signal that starts at some place gets past the highest."""
    return or_gate(builder, chain_terms(builder, starts, passes))
