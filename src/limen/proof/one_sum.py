"""Every value of the sum, for circuits that see their inputs only through one weighted sum."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import Draft
from limen.circuit.flat import flatten
from limen.circuit.ports import Port
from limen.proof.deadline import Deadline
from limen.proof.miter import Vector, miter_of
from limen.proof.pairs import Pair
from limen.proof.vectors import packed

_MOST_VALUES, _MOST_WORK = 2**26, 2**33  # the work is values times bundles
_BATCH = 2**16


@dataclass(frozen=True)
class OneSum:
    weights: Terms  # of the inputs, with no common factor
    pair: Pair  # the same gates, whose inputs are the bits of the sum less its least value


def through_one_sum(pair: Pair, deadline: Deadline) -> OneSum | None:
    """None unless each gate's weights on the inputs are a multiple of one list, whose sum takes few values."""
    count, weights = pair.circuit.input_count, _first_sum(pair)
    span = sum(map(abs, weights.values()))
    if not 0 < span < min(_MOST_VALUES, 2**count) or span * len(_bundles(weights)) > _MOST_WORK:
        return None
    if (pair.circuit.output_nodes < count).any():
        return None
    draft, width = Draft(), span.bit_length()
    draft.add(Kind.INPUT, {}, copies=width)
    least = sum(min(weight, 0) for weight in weights.values())
    total = draft.add(Kind.FORM, {bit: 2**bit for bit in range(width)}, least)
    shift, partial_sums = total + 1 - count, dict[int, tuple[Terms, int]]()
    for nodes, kind, terms, bias in pair.circuit.runs():
        if kind == Kind.INPUT:
            continue
        if kind != Kind.FORM:
            deadline.check()
            terms, bias = flatten(terms, bias, partial_sums)
        factor = _factor({node: weight for node, weight in terms.items() if node < count}, weights)
        if factor is None or not partial_sums.keys().isdisjoint(terms):
            if kind != Kind.FORM:
                return None
            partial_sums |= dict.fromkeys(nodes, (terms, bias))  # its readers may complete it
            draft.add(kind, {}, copies=len(nodes))
        else:
            inner = {node + shift: weight for node, weight in terms.items() if node >= count}
            draft.add(kind, inner | ({total: factor} if factor else {}), bias, len(nodes))
    literals = (2 * (pair.circuit.output_nodes + shift)).tolist()
    circuit = draft.finish([Port("sum", tuple(range(width)), 0)], pair.circuit.outputs, literals)
    return OneSum(weights, Pair(circuit, pair.rows))


def try_every_sum(found: OneSum, input_count: int, deadline: Deadline) -> tuple[int, Vector | None]:
    """How many values the sum can take, and an input on which the circuits differ."""
    bundles = _bundles(found.weights)
    last_bundle = np.full(sum(size for size, _ in bundles) + 1, -1, np.int32)  # of a set that adds up to each value
    last_bundle[0], top = len(bundles), 1
    for index, (size, _) in enumerate(bundles):
        deadline.check()
        grown = last_bundle[size : size + top]
        grown[(last_bundle[:top] >= 0) & (grown < 0)] = index
        top += size
    values, miter = np.flatnonzero(last_bundle >= 0), miter_of(found.pair)
    for start in range(0, len(values), _BATCH):
        deadline.check()
        if (bits := miter.first_difference(packed(values[start : start + _BATCH], len(miter.inputs)))) is not None:
            value = sum(bit << place for place, bit in enumerate(bits))
            vector = [int(found.weights.get(wire, 0) < 0) for wire in range(input_count)]
            while value:
                size, wires = bundles[last_bundle[value]]
                value -= size
                for wire in wires:
                    vector[wire] ^= 1
            return len(values), vector
    return len(values), None


def _first_sum(pair: Pair) -> Terms:
    """The weights on the inputs of the first gate that reads any."""
    count, forms = pair.circuit.input_count, dict[int, tuple[Terms, int]]()
    for nodes, kind, terms, bias in pair.circuit.runs():
        if kind == Kind.FORM:
            forms |= dict.fromkeys(nodes, (terms, bias))
        elif weights := {node: weight for node, weight in flatten(terms, bias, forms)[0].items() if node < count}:
            unit = math.gcd(*weights.values())
            return {node: weight // unit for node, weight in weights.items()}
    return {}


def _factor(terms: Terms, weights: Terms) -> int | None:
    """What `weights` must be multiplied by to give `terms`."""
    if terms.keys() != weights.keys():
        return None if terms else 0
    first = next(iter(terms))
    factor = terms[first] // weights[first]
    return factor if all(weight == factor * weights[node] for node, weight in terms.items()) else None


def _bundles(weights: Terms) -> list[tuple[int, list[int]]]:
    """The inputs of each weight in groups of 1, 2, 4, ... and the rest, which can make up any number of them."""
    by_weight, bundles = defaultdict(list), []
    for wire, weight in weights.items():
        by_weight[abs(weight)].append(wire)
    for weight, wires in sorted(by_weight.items()):
        groups = (wires[2**k - 1 : 2 ** (k + 1) - 1] for k in range(len(wires).bit_length()))
        bundles += [(weight * len(group), group) for group in groups]
    return bundles
