"""Gates as rows of integers for compiled code, and the rule by which one gate takes in another.

A row is the number of sources, the bias, the least and greatest sum, and then each source and its weight.
"""

from itertools import chain

from limen.simulation.jit import Table, compiled
from limen.synthesis.net import MAX_SUM, Gate

SIZE, BIAS, LOW, HIGH, TERMS = range(5)


def row_of(gate: Gate) -> list[int]:
    return [len(gate.terms), *gate[1:], *chain.from_iterable(sorted(gate.terms.items()))]


def gate_of(row: list[int]) -> Gate:
    stop = TERMS + 2 * row[SIZE]
    return Gate(dict(zip(row[TERMS:stop:2], row[TERMS + 1 : stop : 2], strict=True)), *row[BIAS:TERMS])


@compiled
def absorb(outer: Table, source: int, inner: Table, result: Table, max_weight: int) -> bool:
    """Write `outer` with `source` replaced by the sources of its gate `inner`, if that is one gate and fits `result`.

    Call the outer sum R + w·g, with g = [I >= 0]. Then R + w·(I + 1) will do if I + 1 can only stray from g where
    g has already decided. Failing that, if g matters at just one value r of R, then k·(R - r) + I will, for a large k.
    """
    weight, least, most = 0, outer[BIAS] + 0, outer[BIAS] + 0
    for i in range(TERMS, TERMS + 2 * outer[SIZE], 2):
        if outer[i] == source:
            weight = outer[i + 1]
        else:
            least, most = least + min(outer[i + 1], 0), most + max(outer[i + 1], 0)
    if weight == 0:
        return False
    sign, bias, inner_bias, low, high = 1, outer[BIAS] + 0, inner[BIAS] + 0, inner[LOW] + 0, inner[HIGH] + 0
    if weight < 0:  # read the complement instead
        sign, inner_bias, low, high = -1, ~inner_bias, ~high, ~low
        bias, least, most, weight = bias + weight, least + weight, most + weight, -weight
    least, most = max(least, outer[LOW] - weight), min(most, outer[HIGH])
    pivot = max(-weight, least)
    if (high == 0 or least + weight >= 0) and (low == -1 or most < 0):
        scale, factor, bias = 1, weight, bias + weight * (inner_bias + 1)
        low, high = outer[LOW] + weight * (low + 1), outer[HIGH] + weight * high
    elif pivot == min(-1, most):
        scale, factor = max(1, -low * (most > pivot), (high + 1) * (least < pivot)), 1
        bias = scale * (bias - pivot) + inner_bias
        low, high = low + scale * (least - pivot), high + scale * (most - pivot)
    else:
        return False
    return _write_sum(outer, scale, source, inner, sign * factor, bias, low, high, result, max_weight)


@compiled
def _write_sum(
    outer: Table,
    scale: int,
    source: int,
    inner: Table,
    factor: int,
    bias: int,
    low: int,
    high: int,
    result: Table,
    max_weight: int,
) -> bool:
    i, j, end, least, most = TERMS, TERMS, TERMS, bias, bias
    outer_end, inner_end = TERMS + 2 * outer[SIZE], TERMS + 2 * inner[SIZE]
    while i < outer_end or j < inner_end:
        node = outer[i] if j == inner_end or (i < outer_end and outer[i] < inner[j]) else inner[j]
        weight = 0
        if i < outer_end and outer[i] == node:
            weight, i = scale * outer[i + 1] * (node != source), i + 2
        if j < inner_end and inner[j] == node:
            weight, j = weight + factor * inner[j + 1], j + 2
        if weight:
            if abs(weight) > max_weight or end == len(result):
                return False
            result[end], result[end + 1] = node, weight
            end, least, most = end + 2, least + min(weight, 0), most + max(weight, 0)
    result[SIZE], result[BIAS] = (end - TERMS) // 2, bias
    result[LOW], result[HIGH] = min(max(low, least), -1), max(min(high, most), 0)
    return least > -MAX_SUM and most < MAX_SUM
