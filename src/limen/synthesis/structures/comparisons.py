"""Nodes that only compare whole sums, each as one gate on what the sums add up. A voter is the plainest case."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np

from limen.constructions.lookup.threshold import lightest_gate, one_gate
from limen.constructions.plan import Budget, on_wires
from limen.synthesis.net import Gate, merged_terms, plain_gate
from limen.synthesis.structures.cells import Block
from limen.synthesis.structures.cones import Cells, cone_of, evaluated, literals_of, supports_of
from limen.synthesis.structures.sums import Sum

_MOST_LEAVES = 24
_MOST_CASES = 2**20  # values of the sums together
_MOST_COMPARISONS = 1_000


def comparison_blocks(cells: Cells, outputs: Sequence[int], sums: Sequence[Sum], budget: Budget) -> Iterator[Block]:
    """An adder of two numbers may be the sum that is compared, or just part of a comparison of larger ones."""
    totals, ranks = dict[Sum, Gate](), {node: rank for rank, node in enumerate(cells)}
    whole = {found.digits[0] >> 1: found for found in sums if len(found.digits) == len(found.columns)}
    for found in sorted(sums, key=lambda found: max(ranks[digit >> 1] for digit in found.digits.values())):
        inner = (whole.get(literal >> 1) for literal in found.literals)
        totals[found] = _total(found, {earlier: totals[earlier] for earlier in inner if earlier in totals})
    larger = {found: total for found, total in totals.items() if len(total.terms) > 2 * len(found.columns) + 1}
    yield from _blocks(cells, outputs, totals, budget)
    yield from _blocks(cells, outputs, larger, budget) if len(larger) < len(totals) else ()


def _total(found: Sum, earlier: Mapping[Sum, Gate]) -> Gate:
    """What a sum adds up, as the sum of a gate. Where it reads all digits of an earlier one, that one's terms."""
    weighted = [(literal, 1 << place) for place, column in enumerate(found.columns) for literal in column]
    terms, bias = merged_terms(weighted, 0)
    for inner, total in earlier.items():
        if total.high < 1 << len(inner.columns):
            digits, constant = merged_terms(((digit, 1 << place) for place, digit in inner.digits.items()), 0)
            scale = terms.get(inner.digits[0] >> 1, 0) * digits[inner.digits[0] >> 1]
            if scale and all(terms.get(node) == scale * weight for node, weight in digits.items()):
                weighted = [(2 * node, weight) for node, weight in terms.items() if node not in digits]
                weighted += [(2 * node, scale * weight) for node, weight in total.terms.items()]
                terms, bias = merged_terms(weighted, bias + scale * (total.bias - constant))
    low = plain_gate(terms, bias).low
    return plain_gate(terms, bias - low + low % (1 << len(found.columns)))


def _blocks(cells: Cells, outputs: Sequence[int], totals: Mapping[Sum, Gate], budget: Budget) -> Iterator[Block]:
    owners = {digit >> 1: found for found in totals for digit in found.digits.values()}
    supports = supports_of(cells, owners, _MOST_LEAVES) if owners else {}
    read = (outputs, *(cell.literals for node, cell in cells.items() if node not in supports))
    roots = dict.fromkeys(literal >> 1 for literals in read for literal in literals)
    comparing = (root for root in roots if root in supports and not owners.keys().isdisjoint(supports[root]))
    for root in islice(comparing, _MOST_COMPARISONS):
        leaves = sorted(supports[root])
        words = [(totals[found], found.digits) for found in dict.fromkeys(filter(None, map(owners.get, leaves)))]
        words += [(plain_gate({leaf: 1}, 0), {0: 2 * leaf}) for leaf in leaves if leaf not in owners]
        shape = [total.high - total.low + 1 for total, _ in words]
        if math.prod(shape) > _MOST_CASES or sum(len(total.terms) for total, _ in words) > budget.fan_in:
            continue
        bits = {
            digit >> 1: (total.low + axis >> place & 1) != (digit & 1)
            for (total, digits), axis in zip(words, np.indices(shape, sparse=True), strict=True)
            for place, digit in digits.items()
        }
        if gate := lightest_gate(np.broadcast_to(evaluated(cone_of(cells, [root], leaves), bits)[root], shape)):
            scaled = list(zip((total for total, _ in words), gate[0], strict=True))
            weighted = [(2 * node, scale * weight) for total, scale in scaled for node, weight in total.terms.items()]
            terms, bias = merged_terms(weighted, sum(scale * (total.bias - total.low) for total, scale in scaled))
            if terms and plain_gate(terms, bias).fits(budget):
                circuit = on_wires(partial(one_gate, [*terms.values()], gate[1] - bias), [len(terms)])
                yield Block(circuit, literals_of([*terms]), (2 * root,))
