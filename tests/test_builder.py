import numpy as np
import pytest
from hypothesis import given
from reference import flat_metrics, truth_table
from strategies import circuits

import limen
from limen.circuit.validity import broken_rule


def built(make, bits=2):
    builder = limen.Builder()
    builder.output("out", make(builder, *builder.input("a", bits)))
    return builder.build()


def test_xor_is_one_gate_until_it_becomes_an_output():
    inside = built(lambda b, x, y, z: b.at_least(b.xor(x, y) + z, 2), bits=3)
    assert (inside.gates, truth_table(inside)) == (2, [[0, 0, 0, 0, 0, 1, 1, 0]])
    outside = built(lambda b, x, y: b.xor(x, y))
    assert (outside.gates, truth_table(outside)) == (2, [[0, 1, 1, 0]])


def test_equal_gates_are_shared_unless_asked_for():
    assert built(lambda b, x, y: [b.at_least(x + y, 2), b.at_least(y + x + 1, 3)]).gates == 1
    assert built(lambda b, x, y: [b.gate(x + y, 2), b.gate(x + y, 2)]).gates == 2


def test_constants_and_single_wires_need_no_gate():
    circuit = built(lambda b, x, y: [b.at_least(x + y, 3), b.at_least(x - x, 0), b.at_least(5 * y + 1, 4), 0 * x])
    assert (circuit.gates, truth_table(circuit)) == (0, [[0] * 4, [1] * 4, [0, 0, 1, 1], [0] * 4])


def test_unused_gates_are_dropped():
    assert built(lambda b, x, y: [b.at_least(x + y, 1), b.at_least(x + y, 2)][0]).gates == 1


def test_an_inverted_output_folds_into_its_gate_and_its_readers():
    def make(b, x, y):
        both = b.at_least(x + y, 2)
        return [1 - both, b.at_least(x + y - 2 * both, 1)]

    assert (built(make).gates, truth_table(built(make))) == (2, [[1, 1, 1, 0], [0, 1, 1, 0]])


def test_an_inverted_output_costs_a_gate_on_an_input_or_beside_its_opposite():
    circuit = built(lambda b, x, y: [1 - x, 1 - x, b.at_least(x + y, 2), 1 - b.at_least(x + y, 2)])
    assert (circuit.gates, limen.info(circuit).depth) == (3, 1)
    assert truth_table(circuit) == [[1, 0, 1, 0], [1, 0, 1, 0], [0, 0, 0, 1], [1, 1, 1, 0]]


def test_a_summation_gate_gives_twos_complement():
    circuit = built(lambda b, x, y: b.summation(3 * x - 5 * y, 5))
    results = limen.Simulator(circuit).run({"a": [0, 1, 2, 3]})["out"]
    assert (circuit.gates, results.tolist()) == (1, [0, 3, 32 - 5, 32 - 2])


def test_numpy_weights_do_not_overflow():
    big = np.int64(2**62)
    circuit = built(lambda b, x, y: b.at_least(big * (x * big) + y, 2**124 + 1))
    assert truth_table(circuit) == [[0, 0, 0, 1]]


def test_pythons_own_sum_keeps_storage_linear():
    circuit = built(lambda b, *bits: b.at_least(sum(bits), 1500), bits=3000)
    assert len(circuit.sources) < 3500
    assert limen.info(circuit) == limen.Metrics(gates=1, depth=1, max_weight=1, max_fan_in=3000, wires=3000)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda b, x, y: x and y, "a wire has no value"),
        (lambda b, x, y: x + y, "a bit must be 0 or 1, not from 0 to 2"),
        (lambda b, x, y: b.bit(x + 2), "a bit must be 0 or 1, not from 2 to 3"),
        (lambda b, x, y: x * 0.5, "a bit must have whole weights"),
        (lambda b, x, y: x + limen.Builder().input("z")[0], "must come from the builder that uses it"),
        (lambda b, x, y: b.input("a"), "name must be new"),
        (lambda b, x, y: b.input("b", 0), "width must be a whole number from 1"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(limen.LimenError, match=message):
        built(misuse)


def test_a_circuit_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        built(lambda b, x, y: b.xor(x, y)).weights[0] = 7


@given(circuits())
def test_built_circuits_are_valid(circuit):
    assert broken_rule(circuit) is None


@given(circuits())
def test_metrics_equal_those_of_the_flat_circuit(circuit):
    assert limen.info(circuit) == flat_metrics(circuit)


def test_cancelled_wires_count_for_neither_fan_in_nor_depth():
    def make(b, *bits):
        deep = b.at_least(bits[0] + bits[1], 2)
        return b.at_least(b.sum([*bits, deep]) - deep + bits[0] - bits[1], 3)

    figures = limen.info(built(make, bits=10))
    assert (figures.depth, figures.max_fan_in, figures.max_weight) == (1, 9, 2)


def test_metrics_count_wires_that_are_never_stored():
    circuit = limen.build("parity", bits=20_000, method="minnick")
    assert len(circuit.sources) < 50_000
    assert limen.info(circuit).wires == 10_000 * 20_000 + 30_000
