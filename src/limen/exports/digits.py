"""Finds the parts of a circuit's sums that are 0 or 1, or have few values.

A circuit does not record them, and a + b - 2[a + b >= 2] is often only a part of a longer sum. But the gates that read
one inner sum, with a multiple of that sum, make a staircase, whose range follows from the inner sum's. Putting a digit
in their place is an identity, so the choice of where to do it changes only the size of the result.
"""

import math
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.copies import repeated_gates
from limen.circuit.draft import without_zeros
from limen.circuit.flat import flatten
from limen.conversion.threshold import to_threshold
from limen.exports.signals import Digit, Signals, Step
from limen.exports.staircase import Staircase

_SHORT_FORM = 64  # a longer form waits for a gate to read it, or a chain of running sums would take quadratic time
_LONE_GATE_TERMS = 8  # one gate cannot cut a longer sum down to a digit

_Families = dict[int, list[int]]  # sum -> those of its gates that another sum reads


def as_signals(circuit: Circuit, digits: bool = True) -> Signals:
    """No digit stands for a redundant copy or any gate of a hardened circuit: it would be a single point of failure."""
    digits &= circuit.guarantee is None
    circuit = to_threshold(circuit) if Kind.SUMMATION in circuit.kinds else circuit
    copies = repeated_gates(circuit) if digits else set()
    inputs = np.flatnonzero(circuit.kinds == Kind.INPUT).tolist()
    signals = Signals(len(circuit.kinds), inputs, circuit.output_nodes.tolist())
    forms: dict[int, tuple[Terms, int]] = {}
    stored: dict[int, tuple[int, int]] = {}
    long_forms: set[int] = set()

    @lru_cache(maxsize=256)
    def reduced_part(part: tuple[tuple[int, int], ...]) -> tuple[Terms, int]:
        return reduced(dict(part), 0)

    def reduced(terms: Terms, bias: int) -> tuple[Terms, int]:
        if 1 < len(part := tuple([term for term in terms.items() if term[0] in long_forms])) < len(terms):
            # Many sums may hold the same long forms, which may come to one digit: a wide parity does.
            short, constant = reduced_part(part)
            merged = Counter({source: weight for source, weight in terms.items() if source not in long_forms})
            merged.update(short)
            terms, bias = without_zeros(dict(merged)), bias + constant
        flat, bias = flatten(terms, bias, forms)
        return _shortened(signals, flat, bias, copies) if digits else (flat, bias)

    def step(terms: Terms, bias: int) -> Step:
        if len(terms) == 1 and (form := next(iter(terms))) in forms:
            if form not in stored:  # many gates may read it, and so may later forms
                forms[form] = reduced(*forms[form])
                stored[form] = signals.add_sum(forms[form][0])
            index, factor = stored[form]
            factor, bias = factor * terms[form], bias + forms[form][1] * terms[form]
        else:
            flat, bias = reduced(terms, bias)
            index, factor = signals.add_sum(flat)
        return signals.step(index, 1 if factor > 0 else -1, -(bias // abs(factor)))

    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.FORM:
            length = sum([len(forms[source][0]) if source in forms else 1 for source in terms])
            forms |= dict.fromkeys(nodes, reduced(terms, bias) if length <= _SHORT_FORM else (terms, bias))
            long_forms.update(nodes if length > _SHORT_FORM else ())
        elif kind != Kind.INPUT:
            signals.gates |= dict.fromkeys(nodes, step(terms, bias))
    for node in sorted(forms.keys() & signals.outputs):  # a constant output needs a neuron too
        signals.gates[node] = step({}, forms[node][1] - 1)
    return signals


def _shortened(signals: Signals, terms: Terms, bias: int, copies: set[int]) -> tuple[Terms, int]:
    """The sum with digits wherever they shorten it. Earlier digits come first, as the sums of later ones read them."""
    families: _Families = defaultdict(list)
    for signal in terms:
        if (step := signals.gates.get(signal)) and signal not in copies:
            families[step.sum].append(signal)
    families = {
        index: gates
        for index, gates in sorted(families.items())
        if len(gates) > 1 or (abs(terms[gates[0]]) > 1 and len(signals.sums[index]) <= _LONE_GATE_TERMS)
    }
    if not families:
        return terms, bias
    terms, bias, left = _substituted(signals, terms, bias, families, eager=False)
    if not left:
        return terms, bias
    # XORs of the same wires merge or cancel in a sum, and then they shorten it only when all are taken out.
    other, other_bias, _ = _substituted(signals, terms, bias, left, eager=True)
    return (other, other_bias) if len(other) < len(terms) else (terms, bias)


def _substituted(
    signals: Signals, terms: Terms, bias: int, families: _Families, eager: bool
) -> tuple[Terms, int, _Families]:
    """Also the families that gave no digit."""
    terms, left = dict(terms), {}
    for index, gates in families.items():
        if found := _digit_of(signals, terms, index, gates, eager):
            digit, factor, constant, rest = found
            signal, bias = signals.add_digit(digit), bias + constant
            for source, weight in (rest | {signal: terms.get(signal, 0) + factor}).items():
                terms[source] = weight
                if not weight:
                    del terms[source]
        else:
            left[index] = gates
    return terms, bias, left


def _digit_of(
    signals: Signals, terms: Terms, index: int, gates: list[int], eager: bool
) -> tuple[Digit, int, int, Terms] | None:
    """A digit that pays in place of these gates: its weight, the constant left over, and the weights that change."""
    inner, (low, high), heights, constant = signals.sums[index], signals.ranges[index], {}, 0
    for gate in gates:
        _, sign, threshold = signals.gates[gate]
        threshold, weight = threshold if sign > 0 else 1 - threshold, terms.get(gate, 0)
        if threshold in heights or not (weight and low < threshold <= high):
            return None
        heights[threshold] = sign * weight
        constant += weight * (sign < 0)
    jumps, first = sorted(heights.items()), next(iter(inner))
    parity, remainder = -jumps[0][1] // 2, terms.get(first, 0) // inner[first]
    for slope in dict.fromkeys((parity, 0, remainder) if len(gates) > 1 else (parity,)):
        factor = math.gcd(slope, *heights.values()) * (1 if jumps[0][1] < 0 else -1)
        stairs = Staircase(low, high, slope // factor, tuple([(at, height // factor) for at, height in jumps]))
        least, most = stairs.ends()
        price = 2 * (most - least) - 1  # in terms: a wide digit is dear, since the wires may be shared and it is not
        if not 0 < price < len(gates) + len(inner) * bool(slope):
            continue
        rest = {s: terms.get(s, 0) - slope * weight for s, weight in inner.items() if slope} | dict.fromkeys(gates, 0)
        shorter = sum([(source in terms) - bool(weight) for source, weight in rest.items()])
        lighter = sum([abs(terms.get(source, 0)) - abs(weight) for source, weight in rest.items()])
        if shorter > price or (price == 1 and (eager or lighter > abs(factor))):
            return Digit(index, stairs._replace(offset=-least), most - least), factor, constant + factor * least, rest
    return None
