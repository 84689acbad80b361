"""A trained perceptron as a circuit. Each weight counts as the exact number that it stores, so nothing is rounded."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from limen.circuit.builder import Builder
from limen.circuit.circuit import Circuit
from limen.circuit.form import Bit, Form
from limen.constructions.arithmetic.columns import binary
from limen.errors import LimenError, require_choice, require_integer
from limen.programs.trained import Activation, Layer, Neuron, read_layers

_BELOW_ZERO = {"step": 0, "sign": -1}


class _Values(NamedTuple):
    """What a layer reads: lowest + step·count for each count. Keeping them apart keeps the weights small."""

    counts: Sequence[Form]
    lowest: Fraction = Fraction(0)
    step: Fraction = Fraction(1)


def from_perceptron(
    layers: Any,
    *,
    activation: str | None = None,
    at_zero: int = 1,
    inputs: str = "01",
    input_bits: int = 1,
    output: str = "bits",
) -> Circuit:
    """`layers` is a `torch.nn.Sequential`, or a list of `nn.Linear` layers, (weights, biases) pairs or weights.

    Weights have a row for each neuron. `activation` is "step" (0 or 1) or "sign" (-1 or 1), and gives `at_zero` for a
    sum of 0; it follows each layer that has no activation module of its own. A bit of the port `x` stands for 0 or 1,
    or with `inputs="pm1"` for -1 or 1. With `input_bits`, the inputs are whole numbers in the ports `x0`, `x1`, ...
    The port `out` has a bit for each neuron of the last layer, set where it gives its value for positive sums, or
    with `output="argmax"` the number of the first neuron whose sum is greatest.
    """
    require_choice("inputs", inputs, ("01", "pm1"))
    require_choice("output", output, ("bits", "argmax"))
    if require_integer("input bits", input_bits, 1) > 1 and inputs == "pm1":
        raise LimenError("inputs of -1 and 1 take one bit each; leave out input_bits")
    usual, found = _named_activation(activation, at_zero), read_layers(layers)
    builder, (*hidden, last), count = Builder(), found, len(found[0].neurons[0].weights)
    if input_bits > 1:
        values = _Values([binary(builder, builder.input(f"x{i}", input_bits)) for i in range(count)])
    elif inputs == "pm1":
        values = _Values(builder.input("x", count), Fraction(-1), Fraction(2))
    else:
        values = _Values(builder.input("x", count))
    for layer in hidden:
        values = _activated([_tests(builder, neuron, values) for neuron in layer.neurons], _activation(layer, usual))
    if output == "bits":
        _, at, above = _activation(last, usual)
        builder.output("out", [_tests(builder, neuron, values)[at != above] for neuron in last.neurons])
    elif last.activation or last.is_normalised:
        raise LimenError(f"argmax compares plain sums, so leave out the modules after {last.name}")
    else:
        builder.output("out", _argmax(builder, last.neurons, values))
    return builder.build()


def _named_activation(name: str | None, at_zero: int) -> Activation | None:
    if name is None:
        return None
    require_choice("the activation", name, _BELOW_ZERO)
    return Activation(_BELOW_ZERO[name], require_integer("at_zero", at_zero, _BELOW_ZERO[name], 1), 1)


def _activation(layer: Layer, usual: Activation | None) -> Activation:
    if not (activation := layer.activation or usual):
        raise LimenError(f"{layer.name} has no activation; give activation='step' or activation='sign'")
    return activation


def _activated(tests: Sequence[tuple[Form, Form]], activation: Activation) -> _Values:
    """With a value of its own at 0, a neuron whose sum can be 0 takes two gates."""
    below, at, above = map(Fraction, activation)
    rise = (at - below) / (above - below)
    counts = [reached * rise.numerator + passed * (rise.denominator - rise.numerator) for reached, passed in tests]
    return _Values(counts, below, (above - below) / rise.denominator)


def _tests(builder: Builder, neuron: Neuron, values: _Values) -> tuple[Form, Form]:
    """Whether the neuron's sum is at least 0, and whether it is above. They are one gate where it is never 0."""
    scale = math.lcm(*(weight.denominator for weight in neuron.weights))
    weights = [weight.numerator * (scale // weight.denominator) for weight in neuron.weights]
    common = math.gcd(*weights) or 1
    total = builder.sum(count * (weight // common) for weight, count in zip(weights, values.counts, strict=True))
    unit = values.step * Fraction(common, scale)
    bias = (neuron.bias + values.lowest * Fraction(sum(weights), scale)) / unit
    shift = neuron.shift / unit
    reached, passed = -_floor(bias, shift, neuron.variance), _floor(-bias, -shift, neuron.variance) + 1
    return builder.at_least(total, reached), builder.at_least(total, passed)


def _floor(rational: Fraction, factor: Fraction, square: Fraction) -> int:
    """The floor of rational + factor·√square, with no rounding."""
    scaled = (factor * rational.denominator) ** 2 * square
    root = math.isqrt(math.floor(scaled))
    return (rational.numerator + (root if factor >= 0 else -root - (root**2 != scaled))) // rational.denominator


def _argmax(builder: Builder, neurons: Sequence[Neuron], values: _Values) -> list[Bit]:
    """The winner is at least as great as each later neuron, and greater than each earlier one."""
    wins: list[list[Form]] = [[] for _ in neurons]
    for (i, one), (j, other) in combinations(enumerate(neurons), 2):
        difference = Neuron([a - b for a, b in zip(one.weights, other.weights, strict=True)], one.bias - other.bias)
        holds, _ = _tests(builder, difference, values)
        wins[i].append(holds)
        wins[j].append(1 - holds)
    winners = [builder.at_least(builder.sum(own), len(own)) for own in wins]
    places = range(max((len(neurons) - 1).bit_length(), 1))
    return [builder.at_least(builder.sum(won for i, won in enumerate(winners) if i >> k & 1), 1) for k in places]
