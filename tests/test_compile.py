"""Compiled circuits against the plain evaluator and integer arithmetic, and the sizes that each idea should give."""

import itertools
import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import evaluate, flat_metrics, flat_sums, truth_table
from strategies import circuits

import limen
from limen.cli.main import main
from limen.synthesis import compiling
from limen.synthesis.mapping.rows import TERMS, absorb, gate_of, row_of
from limen.synthesis.net import plain_gate
from limen.synthesis.weights import lightened

QUICK = {"effort": 0.02}


def assert_same(source, result, vectors=300):
    """On every input if there are few, and else on random ones of every density."""
    if source.input_count <= 8:
        assert np.array_equal(truth_table(source), truth_table(result))
    else:
        rng = np.random.default_rng(0)
        inputs = (rng.random((source.input_count, vectors)) < rng.random(vectors)).astype(int)
        assert np.array_equal(evaluate(source, inputs), evaluate(result, inputs))
    assert (source.inputs, source.outputs) == (result.inputs, result.outputs)


def assert_within(circuit, max_depth=None, max_weight=None, max_fan_in=None):
    figures = flat_metrics(circuit)
    for figure, limit in (
        (figures.depth, max_depth),
        (figures.max_weight, max_weight),
        (figures.max_fan_in, max_fan_in),
    ):
        assert limit is None or figure <= limit


@pytest.fixture
def synthesised(yosys, tmp_path):
    """A Verilog module as the AND nodes that Yosys leaves after optimising it."""

    def load(text):
        (tmp_path / "m.v").write_text(f"module m{text} endmodule")
        script = "read_verilog m.v; synth -flatten; aigmap; write_aiger -symbols m.aig"
        subprocess.run(["yosys", "-q", "-p", script], cwd=tmp_path, check=True)
        return limen.load(tmp_path / "m.aig")

    return load


@settings(max_examples=40)
@given(circuits(), st.sampled_from([None, 1, 2, 5, 2**80]), st.sampled_from([None, 2, 3, 6]))
def test_any_circuit_keeps_its_function_within_the_limits(source, max_weight, max_fan_in):
    result = limen.compile(source, max_weight=max_weight, max_fan_in=max_fan_in, **QUICK)
    assert_same(source, result)
    assert_within(result, None, max_weight, max_fan_in)


@pytest.mark.parametrize("seed", range(25))
def test_random_netlists_keep_their_function(read, seed):
    rng, names = random.Random(seed), [f"i{i}" for i in range(8)]
    lines = [f"INPUT({name})" for name in names]
    for i in range(60):
        sources = rng.sample(names[-rng.choice((5, 12, 60)) :], rng.choice((2, 2, 3)))
        lines.append(f"g{i} = {rng.choice(['AND', 'NOR', 'XOR', 'XOR', 'OR', 'NAND'])}({', '.join(sources)})")
        names.append(f"g{i}")
    source = read(".bench", "\n".join([*lines, *(f"OUTPUT({name})" for name in rng.sample(names[20:], 6))]))
    limits = rng.choice([{}, {"max_fan_in": 4}, {"max_depth": 4}, {"max_weight": 3, "max_depth": 6}])
    result = limen.compile(source, effort=0.1, **limits)
    assert_same(source, result)
    assert_within(result, **limits)


@pytest.mark.parametrize(
    ("path", "limits", "most"),
    [
        ("iscas85/c6288.bench", {"max_depth": 29, "max_weight": 255}, 320),
        ("iscas85/c499.bench", {"max_depth": 7, "max_weight": 13, "max_fan_in": 8}, 190),
        ("epfl/adder.aig", {"max_depth": 38, "max_weight": 13, "max_fan_in": 8}, 256),
        ("epfl/router.aig", {"max_depth": 5, "max_weight": 13, "max_fan_in": 8}, 57),
        ("epfl/ctrl.aig", {"max_depth": 2, "max_weight": 255}, 36),
        ("epfl/voter.aig", {}, 1),
        ("mcnc_pla/9sym.pla", {}, 2),
        ("th/binarized_dnn_32_3_1000000.th", {"max_weight": 4095}, 1500),
    ],
)
def test_corpus_circuits_shrink(corpus, path, limits, most):
    source = limen.load(corpus / path)
    result = limen.compile(source, effort=1 if source.gates < 200 else 0.2, **limits)
    assert_same(source, result)
    assert_within(result, **limits)
    assert result.gates <= most


def test_a_lookahead_adder_becomes_two_gates_a_bit(synthesised):
    result = limen.compile(synthesised("(input [23:0] a, b, output [24:0] y); assign y = a + b;"), **QUICK)
    assert result.gates <= 48
    a, b = np.random.default_rng(0).integers(0, 2**24, (2, 500))
    assert np.array_equal(limen.Simulator(result).run({"a": a, "b": b})["y"], a + b)


def test_a_count_that_is_compared_becomes_one_gate(synthesised):
    count = " + ".join(f"a[{i}]" for i in range(40))
    result = limen.compile(synthesised(f"(input [39:0] a, output y); assign y = {count} >= 23;"), **QUICK)
    assert [([*terms.values()], bias) for terms, bias in flat_sums(result)[40:]] == [([1] * 40, -23)]


def test_a_count_that_only_seems_to_be_compared_keeps_its_exception(synthesised):
    count = " + ".join(f"a[{i}]" for i in range(40))
    text = f"(input [39:0] a, output y); assign y = {count} >= 23 || a == 40'h1234500000;"
    simulator = limen.Simulator(limen.compile(synthesised(text), **QUICK))
    assert [simulator.run({"a": a})["y"] for a in (0x1234500000, 0x1234500001, 2**23 - 1)] == [1, 0, 1]


def test_a_binarised_neuron_becomes_a_gate_for_each_xor_and_one_more(synthesised):
    source = synthesised(
        """(input [63:0] x, w, output y); integer i; reg [6:0] count; assign y = count >= 29;
        always @* begin count = 0; for (i = 0; i < 64; i = i + 1) count = count + (x[i] ^ w[i]); end"""
    )
    result = limen.compile(source, **QUICK)
    assert (result.gates, limen.info(result).depth) == (64 + 1, 2)
    assert_same(source, result)


def test_a_divider_takes_under_three_gates_for_each_cell(synthesised):
    source = synthesised("(input [11:0] a, b, output [11:0] y); assign y = a / b;")
    result = limen.compile(source, max_depth=1000, effort=0.1)
    assert result.gates < 3 * 12 * 13 / 2
    a, b = np.random.default_rng(0).integers(1, 2**12, (2, 2000))
    b = np.maximum(b >> np.arange(2000) % 12, 1)
    assert np.array_equal(limen.Simulator(result).run({"a": a, "b": b})["y"], a // b)


def test_the_same_input_gives_the_same_file(corpus, tmp_path):
    for seed in "12":  # of Python's hashes
        command = [sys.executable, "-c", "from limen.cli.main import main; main()", "compile", "--effort", "0.3"]
        arguments = [corpus / "iscas85/c432.bench", "-o", tmp_path / f"{seed}.th"]
        subprocess.run([*command, *arguments], check=True, env=os.environ | {"PYTHONHASHSEED": seed})
    assert (tmp_path / "1.th").read_bytes() == (tmp_path / "2.th").read_bytes()


def test_a_depth_out_of_reach_names_one_that_works(read):
    source = read(".bench", "INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = XOR(a, b)")
    with pytest.raises(limen.LimenError, match=r"the nearest: --max-depth 2$"):
        limen.compile(source, max_depth=1, **QUICK)
    assert limen.compile(source, max_depth=2, **QUICK).gates == 2


def test_the_depth_that_an_error_names_works_for_a_divider(synthesised):
    source, limits = synthesised("(input [4:0] a, b, output [4:0] y); assign y = a % (b | 1);"), {"max_fan_in": 3}
    with pytest.raises(limen.LimenError, match="the nearest: --max-depth") as error:
        limen.compile(source, max_depth=3, **limits, **QUICK)
    limits["max_depth"] = int(str(error.value).split()[-1])
    assert_within(limen.compile(source, **limits, **QUICK), **limits)


def test_heavy_weights_stay_where_the_depth_needs_them():
    source = limen.build("compare", bits=40, max_depth=1)
    assert limen.info(limen.compile(source, max_depth=1, **QUICK)).max_weight == 2**39
    assert limen.info(limen.compile(source, **QUICK)).max_weight <= 2**16


def test_a_hardened_circuit_loses_its_copies_and_its_bound():
    source = limen.build("add", bits=3)
    result = limen.compile(limen.harden(source, fault_rate=0.01, max_failure=0.01, outputs="cables"), **QUICK)
    assert_same(source, result)
    assert result.guarantee is None
    assert result.gates <= source.gates


def test_a_wrong_result_is_never_delivered(monkeypatch):
    def with_last_output_inverted(net):
        net.outputs[-1] ^= 1
        return net

    monkeypatch.setattr(compiling, "with_least_weights", with_last_output_inverted)
    with pytest.raises(limen.LimenError, match="differs from its source"):
        limen.compile(limen.build("add", bits=4, max_fan_in=2), **QUICK)


@pytest.mark.parametrize("effort", [0, -1, float("nan"), "much"])
def test_a_senseless_effort_is_refused(effort):
    with pytest.raises(limen.LimenError, match="effort must be a number above 0"):
        limen.compile(limen.build("add", bits=2), effort=effort)


def test_a_misspelt_limit_is_not_ignored():
    with pytest.raises(TypeError, match="max_fanin"):
        limen.compile(limen.build("add", bits=2), max_fanin=2)


@pytest.mark.parametrize(("bits", "check"), [(4, "exhaustive"), (40, "sampled")])
def test_the_report_says_how_much_was_checked(tmp_path, capsys, bits, check):
    limen.save(limen.build("add", bits=bits), tmp_path / "in.th")
    assert (
        main(["compile", str(tmp_path / "in.th"), "--effort", "0.02", "-o", str(tmp_path / "out.limen"), "--json"]) == 0
    )
    report = json.loads(capsys.readouterr().out)
    assert report["check"] == check
    assert report["gates"] == limen.load(tmp_path / "out.limen").gates
    assert report["depth"] <= report["limits"]["max_depth"]


def test_progress_only_rises():
    calls = []
    limen.compile(limen.build("multiply", bits=4), effort=0.1, progress=lambda *call: calls.append(call))
    assert len(calls) > 2
    assert calls == sorted(calls)
    assert all(done <= total for done, total in calls)


def gates(sources, most):
    weights = st.dictionaries(st.sampled_from(sources), st.integers(-most, most).filter(bool), min_size=2)
    drawn = st.builds(plain_gate, weights, st.integers(-2 * most, 2 * most))
    return drawn.filter(lambda gate: gate.low < 0 <= gate.high)


def total(gate, values):
    return gate.bias + sum(weight * values[source] for source, weight in gate.terms.items())


@settings(max_examples=400)
@given(gates(range(5), 3), gates(range(2, 7), 2), st.sampled_from([-3, -1, 1, 2]))
def test_a_gate_that_takes_in_another_keeps_its_function_and_its_range(inner, outer, weight):
    outer, result = plain_gate(outer.terms | {7: weight}, outer.bias), np.zeros(TERMS + 16, np.int32)
    if absorb(np.array(row_of(outer), np.int32), 7, np.array(row_of(inner), np.int32), result, 1000):
        merged = gate_of(result.tolist())
        for values in itertools.product((0, 1), repeat=7):
            assert (total(merged, values) >= 0) == (total(outer, [*values, total(inner, values) >= 0]) >= 0)
            assert merged.low <= total(merged, values) <= merged.high


@settings(max_examples=25)
@given(gates(range(5), 40))
def test_no_lighter_weights_give_the_same_function(gate):
    rows = np.array([*itertools.product((0, 1), repeat=5)])
    is_one, light = total(gate, rows.T) >= 0, lightened(gate)
    assert np.array_equal(total(light, rows.T) >= 0, is_one)
    sums = np.array([*itertools.product(range(-5, 6), repeat=5)]) @ rows.T  # 5 is enough for five sources
    working = np.abs([*itertools.product(range(-5, 6), repeat=5)])[sums[:, is_one].min(1) > sums[:, ~is_one].max(1)]
    assert (light.weight, sum(map(abs, light.terms.values()))) == (working.max(1).min(), working.sum(1).min())
