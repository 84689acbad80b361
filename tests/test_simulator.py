import multiprocessing
import random

import numpy as np
import pytest
from hypothesis import given, settings
from reference import all_inputs, evaluate, simulate, truth_table, unpack
from strategies import circuits

import limen
from limen.logic.network import Network
from limen.simulation import cells
from limen.simulation.kernel import play
from limen.simulation.tape import record


def adder(width):
    builder, carry, bits = limen.Builder(), 0, []
    for a, b in zip(builder.input("a", width), builder.input("b", width), strict=True):
        total = a + b + carry
        carry = builder.at_least(total, 2)
        bits.append(builder.bit(total - 2 * carry))
    builder.output("out", [*bits, carry])
    return builder.build()


@settings(max_examples=300)
@given(circuits())
def test_the_simulator_agrees_with_integer_arithmetic(circuit):
    assert simulate(circuit, all_inputs(circuit.input_count)).tolist() == truth_table(circuit)


@pytest.mark.parametrize("seed", range(30))
def test_a_tape_computes_its_network(seed):
    """Narrow random networks, in which cuts overlap and every kind of cell turns up."""
    rng, network = random.Random(seed), Network()
    leaves = network.leaves(rng.randint(3, 40))
    inputs = np.random.default_rng(seed).integers(0, 2**64, (len(leaves), 35), np.uint64)
    known = [(0, inputs[0] & np.uint64(0)), *zip(leaves, inputs, strict=True)]
    for _ in range(400):
        picks = [rng.choice(known[-5:] if rng.random() < 0.7 else known), rng.choice(known[-8:])]
        picks.append(known[0] if rng.random() < 0.7 else rng.choice(known))
        (a, x), (b, y), (c, z) = [(lit ^ 1, ~bits) if rng.random() < 0.5 else (lit, bits) for lit, bits in picks]
        made = [(network.majority(a, b, c), x & y | x & z | y & z), (network.xor(a, b, c), x ^ y ^ z)]
        known += rng.choice([made[:1], made[:1], made[1:], made])
    wanted = rng.sample(known, 40)
    outputs = np.empty((len(wanted), 35), np.uint64)
    play(record(network, {cells.INPUT: leaves}, [literal for literal, _ in wanted]), inputs, outputs, range(2))
    assert np.array_equal(outputs, [bits for _, bits in wanted])


def test_full_adders_are_recovered_as_one_cell_each():
    operations, ends = limen.Simulator(adder(16))._tape.runs.T
    assert np.diff(ends, prepend=0)[operations == cells.ADDER].sum() == 15


@pytest.mark.parametrize("invert", [False, True])
def test_deeply_nested_forms_stay_exact_and_narrow(invert):
    builder, parity = limen.Builder(), 0
    for wire in builder.input("a", 500):
        parity = builder.xor(1 - parity if invert else parity, wire)
    builder.output("out", parity)
    simulator, values = limen.Simulator(builder.build()), [random.Random(k).getrandbits(500) for k in range(50)]
    assert simulator.run({"a": values})["out"].tolist() == [value.bit_count() % 2 for value in values]
    assert len(simulator._tape.rows) < 60 * 500


def test_wide_gates_are_exact_beside_their_thresholds():
    rng, builder = random.Random(1), limen.Builder()
    weights = [rng.randint(-(2**200), 2**200) for _ in range(150)]
    value = rng.getrandbits(150)
    reached = sum(weight for i, weight in enumerate(weights) if value >> i & 1)
    total = builder.sum(weight * wire for weight, wire in zip(weights, builder.input("a", 150), strict=True))
    builder.output("out", [builder.at_least(total, reached + step) for step in (-1, 0, 1)])
    assert limen.Simulator(builder.build()).run({"a": value}) == {"out": 0b011}


@pytest.mark.parametrize("words", [0, 1, 31, 32, 33, 100])
def test_run_packed_takes_any_number_of_words(words):
    inputs = np.random.default_rng(words).integers(0, 2**64, (8, words), np.uint64)
    outputs = limen.Simulator(adder(4)).run_packed(inputs)
    assert outputs.shape == (5, words)
    assert not words or np.array_equal(unpack(outputs), evaluate(adder(4), unpack(inputs)))


def test_threads_and_memory_layout_change_nothing():
    inputs = np.random.default_rng(0).integers(0, 2**64, (128, 20_001), np.uint64)
    expected = limen.Simulator(adder(64), threads=1).run_packed(inputs)
    assert np.array_equal(limen.Simulator(adder(64), threads=3).run_packed(inputs), expected)
    assert np.array_equal(limen.Simulator(adder(64)).run_packed(np.asfortranarray(inputs)[:, ::2]), expected[:, ::2])


def threaded_checksum():
    return int(limen.Simulator(adder(64), threads=2).run_packed(np.ones((128, 20_000), np.uint64)).sum())


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_work_in_a_forked_process():
    expected = threaded_checksum()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threaded_checksum).get(timeout=60) == expected


@pytest.mark.parametrize("width", [1, 7, 63, 64, 65, 200])
def test_run_takes_integers_and_lists_of_any_width(width):
    rng, simulator, top = random.Random(width), limen.Simulator(adder(width)), 2**width - 1
    a, b = ([top, 0, 1, *(rng.getrandbits(width) for _ in range(1100))] for _ in "ab")
    assert simulator.run({"a": a, "b": b})["out"].tolist() == [x + y for x, y in zip(a, b, strict=True)]
    result = simulator.run({"a": top, "b": 1})["out"]
    assert (type(result), result) == (int, 2**width)


def test_run_broadcasts_arrays():
    a, b, simulator = np.arange(16, dtype=np.int8)[:, None], np.arange(16), limen.Simulator(adder(4))
    assert np.array_equal(simulator.run({"a": a, "b": b})["out"], a + b)
    assert simulator.run({"a": np.array([True, False]), "b": 3})["out"].tolist() == [4, 3]
    assert simulator.run({"a": [], "b": 3})["out"].shape == (0,)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"a": 16, "b": 0}, "the 4-bit port a takes 0 to 15, not 16"),
        ({"a": 0, "b": [1, -1]}, "the 4-bit port b takes 0 to 15, not -1"),
        ({"a": [2**63, -1], "b": 0}, "not -1"),
        ({"a": 2**9999, "b": 0}, "not a number of 10000 bits"),
        ({"a": 1.5, "b": 0}, "port a takes an integer"),
        ({"a": "3", "b": 0}, "port a takes an integer"),
        ({"a": 1}, "have no value: b"),
        ({"a": 1, "b": 1, "c": 1}, "no input port 'c'; the ports are a, b"),
        ({"a": [1, 2], "b": [1, 2, 3]}, "must have one shape"),
    ],
)
def test_run_refuses_bad_values(inputs, message):
    with pytest.raises(limen.LimenError, match=message):
        limen.Simulator(adder(4)).run(inputs)


@pytest.mark.parametrize("words", [np.zeros((7, 2), np.uint64), np.zeros((8, 2), np.int32), np.zeros(8, np.uint64)])
def test_run_packed_refuses_other_arrays(words):
    with pytest.raises(limen.LimenError, match=r"must be uint64 of shape \(8, n\)"):
        limen.Simulator(adder(4)).run_packed(words)


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("width", [1, 2, 3, 5, 8, 9, 17, 31, 33, 63, 64, 65, 70, 128, 131])
def test_each_type_of_array_reaches_the_right_wires(width, signed):
    """The outputs are the inputs in reverse, so that mistakes in packing and unpacking cannot cancel."""
    builder, rng = limen.Builder(), random.Random(width)
    builder.output("out", builder.input("a", width, signed)[::-1])
    simulator, least, most = limen.Simulator(builder.build()), -signed << width - 1, (1 << width - signed) - 1
    for dtype in (bool, np.uint8, np.int8, np.int32, np.int64, np.uint64, object):
        ends = {bool: (0, 1), object: (least, most)}.get(dtype) or (np.iinfo(dtype).min, np.iinfo(dtype).max)
        values = [rng.randint(max(least, ends[0]), min(most, ends[1])) for _ in range(600)]
        expected = [int(f"{value % 2**width:0{width}b}"[::-1], 2) for value in values]
        assert simulator.run({"a": np.array(values, dtype)})["out"].tolist() == expected
        assert simulator.run({"a": np.array([], dtype)})["out"].tolist() == []
        for wrong in {least - 1, most + 1}:
            if ends[0] <= wrong <= ends[1] or dtype is object:
                with pytest.raises(limen.LimenError, match="port a takes"):
                    simulator.run({"a": np.array([*values, wrong], dtype)})


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
def test_rows_of_bits(dtype):
    circuit, bits = adder(70), np.random.default_rng(0).integers(2, size=(3, 200, 140)).astype(dtype)
    expected, simulator = evaluate(circuit, bits.reshape(-1, 140).T.astype(int)), limen.Simulator(circuit)
    assert simulator.run_bits(bits).tolist() == np.transpose(expected).reshape(3, 200, 71).tolist()
    assert simulator.run_bits(bits[0, 1]).tolist() == np.transpose(expected)[1].tolist()
    assert simulator.run_bits(bits[:, :0]).shape == (3, 0, 71)


@pytest.mark.parametrize("bits", [[0, 2], [-1, 1], [0.5, 0], [np.nan, 1], [1], [[0, 1, 0]], 1, ["0", "1"]])
def test_rows_of_anything_else_are_refused(bits):
    with pytest.raises(limen.LimenError, match=r"0 or 1|of shape \(\.\.\., 2\)"):
        limen.Simulator(adder(1)).run_bits(bits)


def test_rows_of_no_bits(read):
    assert limen.Simulator(read(".aag", "aag 0 0 0 1 0\n1\n")).run_bits(np.zeros((2, 0))).tolist() == [[1], [1]]
    assert limen.Simulator(read(".aag", "aag 1 1 0 0 0\n2\n")).run_bits([[1], [0]]).shape == (2, 0)
