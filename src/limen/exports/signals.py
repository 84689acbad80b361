"""A circuit as flat sums of signals. A signal is an input, a gate, or a digit: a form proved to have few values.

A circuit does not record which of its forms are 0 or 1, and a + b - 2[a + b >= 2] is often only a part of a longer sum.
So digits are found again: in each sum, the gates that read one inner sum, with a multiple of that inner sum, make a
staircase, whose range follows from the inner sum's. Putting a digit in their place is an identity, whatever is chosen.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.flat import flatten
from limen.conversion.threshold import to_threshold
from limen.errors import LimenError
from limen.exports.staircase import Jumps, Staircase

MAX_FLAT_TERMS = 10_000_000
_EAGER_TERMS = 3  # the most that one gate can take the parity of


class Step(NamedTuple):
    """The bit [sign * sums[sum] >= threshold]."""

    sum: int
    sign: int
    threshold: int


class Digit(NamedTuple):
    """A staircase of sums[sum], with values from 0 to `top`."""

    sum: int
    stairs: Staircase
    top: int


class Signals:
    """Inputs and gates keep the numbers of their nodes. Each sum reads only the signals of earlier sums."""

    def __init__(self, circuit: Circuit) -> None:
        self._seeks_digits = circuit.guarantee is None  # a digit would be a single point of failure
        circuit = to_threshold(circuit) if Kind.SUMMATION in circuit.kinds else circuit
        self.inputs: list[int] = []
        self.outputs: list[int] = circuit.output_nodes.tolist()
        self.sums: list[Terms] = []
        self.gates: dict[int, Step] = {}
        self.digits: dict[int, Digit] = {}
        self._first_digit, self._term_count = len(circuit.kinds), 0
        self._ranges: list[tuple[int, int]] = []
        self._known_sums: dict[tuple[tuple[int, int], ...], int] = {}
        self._known_digits: dict[Digit, int] = {}
        self._forms: dict[int, tuple[Terms, int]] = {}
        self._read_forms: dict[int, tuple[int, int, int]] = {}
        for nodes, kind, terms, bias in circuit.runs():
            if kind == Kind.INPUT:
                self.inputs += nodes
            elif kind == Kind.FORM:
                self._forms |= dict.fromkeys(nodes, (terms, bias))
            else:
                self.gates |= dict.fromkeys(nodes, self._step(terms, bias))
        for node in self._forms.keys() & self.outputs:  # a constant output needs a neuron too
            self.gates[node] = self._step({}, self._forms[node][1] - 1)

    def top(self, signal: int) -> int:
        return self.digits[signal].top if signal >= self._first_digit else 1

    def _step(self, terms: Terms, bias: int) -> Step:
        if len(terms) == 1 and (form := next(iter(terms))) in self._forms:
            if form not in self._read_forms:  # many gates may read it, and so may later forms
                self._forms[form] = flat, constant = self._reduced(*self._forms[form])
                self._read_forms[form] = (*self._stored(flat), constant)
            index, factor, constant = self._read_forms[form]
            factor, bias = factor * terms[form], bias + constant * terms[form]
        else:
            flat, bias = self._reduced(terms, bias)
            index, factor = self._stored(flat)
        return Step(index, 1 if factor > 0 else -1, -(bias // abs(factor)))

    def _stored(self, terms: Terms) -> tuple[int, int]:
        """The stored sum of which `terms` is a multiple, and the factor."""
        divisor, pairs = math.gcd(*terms.values()) or 1, sorted(terms.items())
        for factor in (-divisor, divisor):
            key = tuple([(signal, weight // factor) for signal, weight in pairs])
            if key in self._known_sums:
                return self._known_sums[key], factor
        self._term_count += len(key)
        if self._term_count > MAX_FLAT_TERMS:
            raise LimenError(f"written out, the circuit's sums pass the limit of {MAX_FLAT_TERMS:,} terms")
        reach = [weight * self.top(signal) for signal, weight in key]
        high = sum(end for end in reach if end > 0)
        self._ranges.append((sum(reach) - high, high))
        self._known_sums[key] = len(self.sums)
        self.sums.append(dict(key))
        return len(self.sums) - 1, divisor

    def _reduced(self, terms: Terms, bias: int) -> tuple[Terms, int]:
        """The flat sum, with digits wherever they shorten it."""
        flat, bias = flatten(terms, bias, self._forms)
        if not self._seeks_digits:
            return flat, bias
        flat, bias = self._with_digits(flat, bias, eager=False)
        # XORs of the same wires merge or cancel in a sum, and then they shorten it only when all are taken out.
        other, other_bias = self._with_digits(flat, bias, eager=True)
        return (other, other_bias) if len(other) < len(flat) else (flat, bias)

    def _with_digits(self, terms: Terms, bias: int, eager: bool) -> tuple[Terms, int]:
        """Earlier digits come first, because the sums of later ones read them."""
        flat, families = dict(terms), defaultdict(list)
        for signal in flat:
            if step := self.gates.get(signal):
                families[step.sum].append(signal)
        for index, gates in sorted(families.items()):
            inner = self.sums[index].keys()
            if len(gates) > 1 or (eager and len(inner) <= _EAGER_TERMS) or not inner.isdisjoint(flat.keys()):
                bias += self._substitute(flat, index, gates, eager)
        return flat, bias

    def _substitute(self, flat: Terms, index: int, gates: list[int], eager: bool) -> int:
        """Replace gates that read one sum with a digit, if that pays. Returns the constant that is left over."""
        (low, high), heights, constant = self._ranges[index], {}, 0
        for gate in gates:
            _, sign, threshold = self.gates[gate]
            threshold, weight = threshold if sign > 0 else 1 - threshold, flat.get(gate, 0)
            if threshold in heights or not (weight and low < threshold <= high):  # redundant copies are never merged
                return 0
            heights[threshold] = sign * weight
            constant += weight * (sign < 0)
        inner, jumps = self.sums[index], tuple(sorted(heights.items()))
        for slope in [-jumps[0][1] // 2] if eager else _slopes(flat, inner, jumps):
            factor = math.gcd(slope, *heights.values()) * (1 if jumps[0][1] < 0 else -1)
            stairs = Staircase(low, high, slope // factor, tuple((at, height // factor) for at, height in jumps))
            least, most = stairs.ends()
            spare = len(gates) - 2 * (most - least) + 1  # a digit counts as one term, and two for each value past 1
            if least == most or spare + len(inner) * bool(slope) <= 0:
                continue
            rest = {signal: flat.get(signal, 0) - slope * weight for signal, weight in inner.items()} if slope else {}
            saved = spare + sum((signal in flat) - bool(weight) for signal, weight in rest.items())
            if saved > 0 or (eager and most - least == 1 and jumps[0][1] == -2 * slope):
                signal = self._digit(Digit(index, stairs._replace(offset=-least), most - least))
                _update(flat, rest | dict.fromkeys(gates, 0) | {signal: flat.get(signal, 0) + factor})
                return constant + factor * least
        return 0

    def _digit(self, digit: Digit) -> int:
        signal = self._known_digits.setdefault(digit, self._first_digit + len(self.digits))
        self.digits[signal] = digit
        return signal


def _slopes(flat: Terms, inner: Terms, jumps: Jumps) -> list[int]:
    """The multiples of `inner` worth trying: that of a parity, those that cancel an end of `inner`, and none."""
    ends = (next(iter(inner)), next(reversed(inner)))
    cancelling = [flat[signal] // inner[signal] for signal in ends if signal in flat]
    return list(dict.fromkeys([-jumps[0][1] // 2, *cancelling, 0]))


def _update(terms: Terms, weights: Terms) -> None:
    for signal, weight in weights.items():
        if weight:
            terms[signal] = weight
        else:
            terms.pop(signal, None)
