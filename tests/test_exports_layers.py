"""The strictly layered perceptron: its function, and how few neurons it takes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import all_inputs, evaluate
from strategies import circuits

import limen


def run_layers(layers, values):
    """On Python's integers, so for weights of any size."""
    values = values.astype(object)
    for layer, width in zip(layers, layers.widths, strict=True):
        assert (layer.width_before, len(layer.neurons)) == (len(values), width)
        zero = np.zeros(values.shape[1], object)
        sums = [sum((weight * values[i] for i, weight in terms.items()), zero) for terms in layer.sums]
        values = np.array([sign * sums[row] >= at for row, sign, at in layer.neurons], int).astype(object)
    return values


def check(circuit):
    layers, count = limen.layered(circuit), circuit.input_count
    inputs = all_inputs(count) if count <= 8 else np.random.default_rng(0).integers(0, 2, (count, 100))
    assert np.array_equal(run_layers(layers, inputs), evaluate(circuit, inputs))
    return layers


def parity(builder, bits):
    total = builder.sum(bits)
    return builder.bit(total - 2 * builder.sum(builder.at_least(total, k) for k in range(2, len(bits) + 1, 2)))


@st.composite
def circuits_of_bit_forms(draw):
    builder = limen.Builder()
    bits = builder.input("a", 6)
    for _ in range(draw(st.integers(1, 20))):
        picks = [bits[-i] for i in draw(st.lists(st.integers(1, len(bits)), min_size=2, max_size=5))]
        picks = [1 - bit if draw(st.booleans()) else bit for bit in picks]
        total, at = builder.sum(picks), draw(st.integers(1, 3))
        window = builder.bit(builder.at_least(total, at) - builder.at_least(total, at + 2))
        bits.append(draw(st.sampled_from([parity(builder, picks), window, builder.at_least(total, at)])))
    builder.output("out", bits[-3:])
    return builder.build()


@given(circuits() | circuits_of_bit_forms())
def test_layers_compute_the_circuit(circuit):
    check(circuit)


@given(circuits_of_bit_forms())
def test_the_simulator_agrees_on_forms_that_are_bits(circuit):
    inputs = all_inputs(circuit.input_count)
    assert np.array_equal(limen.Simulator(circuit).run_bits(inputs.T).T, evaluate(circuit, inputs))


@given(circuits_of_bit_forms())
def test_layers_add_no_depth(circuit):
    assert limen.layered(circuit).depth <= max(limen.info(circuit).depth, 1)


@pytest.mark.parametrize("function", ["add", "multiply", "divide", "parity", "popcount", "compare"])
@pytest.mark.parametrize("limits", [{}, {"max_weight": 2}])
def test_built_circuits(function, limits):
    circuit = limen.build(function, bits=7, **limits)
    assert check(circuit).depth <= limen.info(circuit).depth


def test_rounds_of_xor_keep_one_width_however_many_there_are():
    builder = limen.Builder()
    state = builder.input("a", 16)
    for _ in range(30):
        state = [builder.xor(state[i], state[(i + 1) % 16]) for i in range(16)]
        state = [builder.xor(state[i], builder.at_least(state[i - 3] + state[i - 6], 2)) for i in range(16)]
    builder.output("out", state)
    assert max(check(builder.build()).widths) == 32


def test_a_false_promise_of_a_bit_is_not_believed():
    builder = limen.Builder()
    a = builder.input("a", 5)
    total = builder.sum(a)
    liar, late = builder.bit(total - 2 * builder.at_least(total, 2)), a[0]
    for wire in a:
        late = builder.gate(late + wire, 1)
    builder.output("out", builder.gate(liar + late, 3))
    check(builder.build())


def test_gates_wait_where_their_sources_are_cheaper_to_carry():
    builder = limen.Builder()
    a = builder.input("a", 8)
    late = a[0]
    for _ in range(10):
        late = builder.gate(late, 1)
    pairs = [builder.at_least(a[i] + a[j], 2) for i in range(8) for j in range(i)]
    builder.output("out", builder.at_least(builder.sum(pairs) + late, 9))
    assert check(builder.build()).widths == (*[9] * 9, 29, 1)


@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_every_redundant_copy_stays_a_neuron(outputs):
    circuit = limen.harden(limen.build("add", bits=2), fault_rate=0.05, max_failure=1e-3, outputs=outputs)
    assert check(circuit).neurons >= circuit.gates


def test_a_wide_form_with_many_readers_is_counted_but_not_written_out():
    builder = limen.Builder()
    a = builder.input("a", 4_000)
    odd = parity(builder, a)
    builder.output("out", [builder.at_least(odd + wire, 2) for wire in builder.input("b", 3_000)])
    layers = limen.layered(builder.build())
    assert layers.widths == (7_000, 3_000)
    with pytest.raises(limen.LimenError, match="limit of 10,000,000 terms"):
        list(layers)


def test_a_wide_form_beside_its_own_wires():
    builder = limen.Builder()
    a = builder.input("a", 150)
    odd = parity(builder, a)
    builder.output("out", [builder.xor(odd, wire) for wire in a[:5]])
    check(builder.build())
