"""The least weights for a gate: the same function of its sources, whatever values they take."""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from limen.constructions.lookup.threshold import lightest_gate
from limen.synthesis.net import MAX_SUM, Gate, Net, plain_gate
from limen.synthesis.separation import least_real_weights

MOST_CASES = 2**18  # ways to choose how many sources of each weight are 1
_MOST_SEARCHED = 2**12  # such ways, where the least real weights are not whole and branch and bound must find them


def with_least_weights(net: Net) -> Net:
    lighter = net.with_gates([*map(lightened, net.gates)])
    return lighter if lighter.gates == net.gates else with_least_weights(lighter)  # sources may have merged


def lightened(gate: Gate) -> Gate:
    counts, (_, _, low, high) = Counter(map(abs, gate.terms.values())), plain_gate(gate.terms, gate.bias)
    if max(counts, default=1) == 1 or not low < 0 <= high:
        return gate
    if max(counts.values()) > 255 or math.prod(count + 1 for count in counts.values()) > MOST_CASES:
        return gate
    sizes, threshold = _least(tuple(sorted(counts.items())), -low)
    terms = {node: sizes[abs(w)] * (1 if w > 0 else -1) for node, w in gate.terms.items() if sizes[abs(w)]}
    return gate if terms == gate.terms else plain_gate(terms, -plain_gate(terms, 0).low - threshold)


@lru_cache(2**16)
def _least(classes: tuple[tuple[int, int], ...], threshold: int) -> tuple[dict[int, int], int]:
    """For positive weights, each with its number of sources: the new size of each weight, and the new threshold."""
    old = np.array([weight for weight, _ in classes], int if classes[-1][0] < MAX_SUM else object)
    counts = np.array([count for _, count in classes])
    cases = np.indices(counts + 1, np.uint8).reshape(len(old), -1)
    totals = old @ cases
    is_one = totals >= threshold
    near = np.flatnonzero((totals >= threshold - old[-1]) & (totals < threshold + old[-1]))  # the rest follow
    real = least_real_weights(cases.take(near, 1), is_one[near].view(np.uint8), counts + 0.0, np.inf, False)[:-1]
    candidates = [old, *(np.rint(scale * real).astype(int) for scale in range(1, len(real) + 1))]
    if len(real) and not np.allclose(real, candidates[1]) and len(totals) <= _MOST_SEARCHED:
        candidates += [np.array(found[0]) for found in [lightest_gate(is_one.reshape(counts + 1))] if found]
    for new in sorted(candidates, key=lambda weights: (weights.max(), weights @ counts)):
        totals = new @ cases
        if new.min() >= 0 and totals[is_one].min() > totals[~is_one].max():
            break
    return dict(zip(old.tolist(), new.tolist(), strict=True)), int(totals[is_one].min())
