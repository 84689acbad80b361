"""Imported perceptrons and fractional weights, against exact arithmetic and against PyTorch."""

import itertools
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from conftest import require
from reference import truth_table

import limen

exactly = np.vectorize(lambda value: Fraction(float(value)), otypes=[object])


@pytest.fixture(scope="module")
def torch():
    try:
        import torch
    except ImportError:
        require(False, "torch is not installed")
    return torch


def all_bits(count):
    return np.arange(2**count)[:, None] >> np.arange(count) & 1


def on_every_input(circuit):
    return limen.Simulator(circuit).run({"x": np.arange(2**circuit.input_count)})["out"].tolist()


def as_numbers(bits):
    return (np.asarray(bits, int) << np.arange(np.shape(bits)[1])).sum(axis=1).tolist()


def last_sums(layers, values, below, at_zero):
    for weights, biases in layers:
        sums = values.astype(object) @ exactly(weights).T + exactly(biases)
        values = np.where(sums == 0, at_zero, np.where(sums > 0, 1, below))
    return sums


@pytest.mark.parametrize("kind", ["float32", "ties"])
@pytest.mark.parametrize("inputs", ["01", "pm1"])
@pytest.mark.parametrize(("activation", "at_zero"), [("step", 0), ("step", 1), ("sign", -1), ("sign", 0), ("sign", 1)])
def test_every_convention(activation, at_zero, inputs, kind):
    rng = np.random.default_rng(1)

    def draw(*shape):
        return rng.normal(size=shape).astype(kind) if kind != "ties" else rng.integers(-2, 3, shape) / 4

    layers = [
        (draw(after, before), draw(after) * (kind != "ties")) for before, after in itertools.pairwise([6, 9, 7, 5])
    ]
    values = all_bits(6) * 2 - 1 if inputs == "pm1" else all_bits(6)
    sums = last_sums(layers, values, -(activation == "sign"), at_zero)
    options = {"activation": activation, "at_zero": at_zero, "inputs": inputs}
    assert on_every_input(limen.from_perceptron(layers, **options)) == as_numbers(
        sums >= 0 if at_zero == 1 else sums > 0
    )
    assert on_every_input(limen.from_perceptron(layers, output="argmax", **options)) == sums.argmax(axis=1).tolist()


def test_nothing_is_rounded():
    circuit = limen.from_perceptron([([[1e30, -1e-30, -1e30]], [0])], activation="step")
    assert on_every_input(circuit) == [1, 1, 0, 1, 0, 1, 0, 0]  # in floats, the last sum is 0


def test_a_scaled_binary_layer_has_one_gate_for_each_neuron_and_weights_of_1():
    weights = 0.37 * np.random.default_rng(0).choice([-1, 1], (20, 30))
    figures = limen.info(limen.from_perceptron([weights], activation="sign", inputs="pm1"))
    assert (figures.gates, figures.depth, figures.max_weight) == (20, 1, 1)


def test_inputs_of_several_bits():
    circuit = limen.from_perceptron([([[0.5, -0.75]], [1.0])], activation="step", input_bits=3)
    x0, x1 = np.indices((8, 8))
    assert (limen.Simulator(circuit).run({"x0": x0, "x1": x1})["out"] == (0.5 * x0 - 0.75 * x1 + 1 >= 0)).all()


def test_an_import_can_be_hardened_and_damaged():
    rng = np.random.default_rng(2)
    circuit = limen.from_perceptron([rng.integers(-3, 4, (6, 8)), rng.integers(-3, 4, (2, 6))], activation="sign")
    hardened = limen.harden(circuit, fault_rate=0.1, max_failure=1e-6)
    assert on_every_input(hardened) == on_every_input(circuit)
    before, after = (limen.faults(own, fault_rate=0.1, trials=2000, upper=False) for own in (circuit, hardened))
    assert (before.internal_failures > 100, after.internal_failures) == (True, 0)


def activation_module(torch, function):
    return type("Activation", (torch.nn.Module,), {"forward": lambda _, x: function(x)})()


@pytest.mark.parametrize("seed", range(3))
def test_a_sequential_model_with_its_own_activations_and_batch_normalisation(torch, seed):
    nn = torch.nn
    torch.manual_seed(seed)
    sign, step = activation_module(torch, torch.sign), activation_module(torch, lambda x: (x > 0).to(x.dtype))
    inner = nn.Sequential(nn.Linear(12, 9, bias=False), nn.BatchNorm1d(9, affine=False), step, nn.Dropout())
    model = nn.Sequential(nn.Flatten(), nn.Linear(8, 12), norm := nn.BatchNorm1d(12), sign, inner, nn.Linear(9, 5))
    values = torch.tensor(all_bits(8), dtype=torch.float32)
    for _ in range(30):
        model(values)  # gathers the running statistics
    nn.init.normal_(norm.weight)
    nn.init.normal_(norm.bias, std=0.3)
    circuit = limen.from_perceptron(model, output="argmax")
    expected = model.eval().double()(values.double()).argmax(1).tolist()
    assert (on_every_input(circuit), len(set(expected)) > 1) == (expected, True)


@pytest.mark.parametrize(("shift", "expected"), [(1.0, [0, 1]), (-1.0, [0, 0]), (1.0000001, [1, 1])])
def test_a_tie_after_batch_normalisation(torch, shift, expected):
    linear, norm = torch.nn.Linear(1, 1), torch.nn.BatchNorm1d(1, eps=1.0)
    for tensor, value in [(linear.weight, 4), (linear.bias, -2), (norm.running_var, 3), (norm.bias, shift)]:
        torch.nn.init.constant_(tensor, value)
    assert on_every_input(limen.from_perceptron([linear, norm], activation="step", at_zero=0)) == expected


def test_tensors_of_any_type(torch):
    weights = torch.tensor([[0.3, -0.7, 0.4]], dtype=torch.bfloat16, requires_grad=True)
    expected = as_numbers(all_bits(3) @ weights.detach().double().numpy().T >= 0)
    assert on_every_input(limen.from_perceptron([(weights, None)], activation="step")) == expected


def test_modules_that_compute_something_else_are_refused(torch):
    nn = torch.nn

    class BinaryLinear(nn.Linear):
        def forward(self, x):
            return x @ self.weight.sign().T

    for modules, message in [
        ([nn.Linear(2, 2), nn.ReLU()], r"layer 1 \(ReLU\) must be a step or a sign"),
        ([nn.Linear(2, 2), nn.Tanh()], "must be a step or a sign"),
        ([nn.Linear(2, 2), BinaryLinear(2, 2)], "give its weights instead"),
        ([BinaryLinear(2, 2)], "must be nn.Linear"),
        ([nn.Linear(2, 2), nn.BatchNorm1d(2, track_running_stats=False)], "needs running statistics"),
        ([nn.Linear(2, 2), nn.BatchNorm1d(2)], "argmax compares plain sums"),
    ]:
        with pytest.raises(limen.LimenError, match=message):
            limen.from_perceptron(nn.Sequential(*modules), activation="sign", output="argmax")


@pytest.mark.parametrize(
    ("layers", "options", "message"),
    [
        ([], {}, "at least one layer"),
        (np.ones((2, 2)), {}, "must be a torch.nn.Sequential, or a list"),
        ([np.ones(3)], {}, "must be a matrix"),
        ([[[1, 2], [3]]], {}, "must be a matrix"),
        ([np.ones((3, 2)), np.ones((3, 1))], {}, "a column for each of the 3 neurons before"),
        ([(np.ones((3, 2)), [1, 2])], {}, "needs as many biases"),
        ([[[1, np.nan]]], {}, "each number of layer 0 must be a finite number, not nan"),
        ([[["1"]]], {}, "must be a finite number"),
        ([[[1]]], {"activation": None}, "layer 0 has no activation"),
        ([[[1]]], {"activation": "relu"}, "must be one of step, sign"),
        ([[[1]]], {"at_zero": -1}, "at_zero must be"),
        ([[[1]]], {"inputs": "pm1", "input_bits": 2}, "one bit each"),
    ],
)
def test_misuse_is_named(layers, options, message):
    with pytest.raises(limen.LimenError, match=message):
        limen.from_perceptron(layers, **{"activation": "step"} | options)


def hand_made(make, bits):
    builder = limen.Builder()
    builder.output("out", make(builder, builder.input("x", bits)))
    return builder.build()


@pytest.mark.parametrize("method", ["at_least", "gate"])
@pytest.mark.parametrize("seed", range(8))
def test_hand_made_gates_take_any_weights_exactly(seed, method):
    rng = np.random.default_rng(seed)
    kinds = [0.1, 0.2, -0.3, Fraction(1, 3), Fraction(-2, 7), 2, np.float32(0.1), Decimal("0.1"), np.int8(-1), 1e-20]
    weights = [kinds[i] for i in rng.integers(len(kinds), size=3 + seed)]
    exact = [Fraction(weight.item() if isinstance(weight, np.generic) else weight) for weight in weights]
    sums = all_bits(len(weights)).astype(object) @ np.array(exact) + Fraction(1, 4)
    threshold = sums[rng.integers(len(sums))]  # met exactly by some input

    def make(builder, bits):
        return getattr(builder, method)(sum(w * bit for w, bit in zip(weights, bits, strict=True)) + 0.25, threshold)

    assert truth_table(hand_made(make, len(weights))) == [(sums >= threshold).astype(int).tolist()]


def test_a_float_is_the_number_that_it_stores():
    def make(builder, bits):
        x, y = bits
        return [builder.at_least(0.3 - 0.1 * x - 0.2 * y, 0), builder.at_least(x / 10 + y / 5, Fraction(3, 10))]

    assert truth_table(hand_made(make, 2)) == [[1, 1, 1, 0], [0, 0, 0, 1]]


def test_fractions_leave_no_large_weights_behind():
    circuit = hand_made(
        lambda b, x: [b.at_least(0.1 * x[0] + 0.1 * x[1], 0.15), x[0] * 0.5 * 2, b.at_least(sum(x), 0.5)], 2
    )
    assert (truth_table(circuit), limen.info(circuit).max_weight) == ([[0, 0, 0, 1], [0, 1, 0, 1], [0, 1, 1, 1]], 1)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda b, x: x[0] * float("inf"), "a weight must be a finite number, not inf"),
        (lambda b, x: b.at_least(x[0], float("nan")), "a threshold must be a finite number"),
        (lambda b, x: x[0] / 0, "must not be 0"),
        (lambda b, x: b.summation(x[0] / 2, 2), "a summation must have whole weights"),
    ],
)
def test_bad_weights_are_named(misuse, message):
    with pytest.raises(limen.LimenError, match=message):
        hand_made(misuse, 1)
