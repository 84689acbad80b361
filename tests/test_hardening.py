from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from arithmetic import assert_computes
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import all_inputs, flat_metrics, flat_sums, simulate, truth_table
from strategies import circuits

import limen
from limen.circuit.circuit import GATES, Kind
from limen.circuit.limits import Limits
from limen.circuit.validity import broken_rule
from limen.synthesis.narrowing import ADDERS, Narrowing

USUAL = {"fault_rate": 0.1, "max_failure": 1e-6}


def and_of_gates(count, inputs=0):
    builder = limen.Builder()
    wires = builder.input("a", count + inputs)
    sources = [builder.gate(wire, 1) for wire in wires[:count]] + wires[count:]
    builder.output("out", builder.gate(builder.sum(sources), len(sources)))
    return builder.build()


@settings(max_examples=200)
@given(
    circuits(most_terms=5),
    st.sampled_from(["fused", "cable", "summation", None, None]),
    st.sampled_from(["reliable", "sampled"]),
    st.sampled_from(["gates", "cables"]),
    st.sampled_from([0.002, 0.05]),
)
def test_hardening_keeps_the_function_and_the_ports(circuit, method, inputs, outputs, rate):
    hardened = limen.harden(circuit, fault_rate=rate, max_failure=1e-3, method=method, inputs=inputs, outputs=outputs)
    assert simulate(hardened, all_inputs(circuit.input_count)).tolist() == truth_table(circuit)
    assert (hardened.inputs, hardened.outputs, broken_rule(hardened)) == (circuit.inputs, circuit.outputs, None)
    assert hardened.guarantee.failure_bound <= 1e-3
    assert method == "summation" or Kind.SUMMATION not in hardened.kinds


@given(circuits(most_terms=6), st.sampled_from(list(ADDERS)), st.integers(2, 4), st.booleans())
def test_narrowing_keeps_the_function_in_narrow_gates(circuit, adder, widest_and, inputs_are_free):
    narrow = Narrowing(circuit, inputs_are_free).circuit(adder, widest_and, 10**6)
    assert simulate(narrow, all_inputs(circuit.input_count)).tolist() == truth_table(circuit)
    free = set(range(circuit.input_count) if inputs_are_free else ())
    sources = [
        weights.keys() - free
        for (weights, _), kind in zip(flat_sums(narrow), narrow.kinds, strict=True)
        if kind == Kind.THRESHOLD
    ]
    assert max(map(len, sources), default=0) <= max(widest_and, 2 + list(ADDERS).index(adder))


@pytest.mark.parametrize(("method", "per_wire", "depth"), [("fused", 1, 3), ("cable", 2, 5)])
def test_size_and_depth(method, per_wire, depth):
    voted, cables = (
        limen.harden(and_of_gates(2), fault_rate=0.05, max_failure=1e-3, method=method, outputs=outputs)
        for outputs in ("gates", "cables")
    )
    gates = 3 * per_wire * voted.guarantee.cable_width
    assert [limen.info(voted), limen.info(cables)] == [flat_metrics(voted), flat_metrics(cables)]
    assert (voted.gates, limen.info(voted).depth, limen.output_floor(voted, 0.05)) == (
        gates + 1,
        depth,
        pytest.approx(0.05),
    )
    assert (cables.gates, limen.info(cables).depth, limen.output_floor(cables, 0.05)) == (gates, depth - 1, 0)


def test_the_default_is_smaller_than_any_method_as_published():
    source = limen.load(Path(__file__).parents[1] / "examples" / "multiplier.bench")
    default, *published = (limen.harden(source, **USUAL, method=method).gates for method in (None, "fused", "cable"))
    assert default < 0.8 * min(published)


def test_cables_differ_in_width():
    builder = limen.Builder()
    a = builder.input("a", 15)
    ors = [builder.at_least(builder.sum(a[i : i + 5]), 2) for i in range(0, 15, 5)]
    builder.output(
        "out", [builder.at_least(builder.sum(ors), 2), builder.at_least(builder.at_least(sum(a), 9) + a[0], 2)]
    )
    hardened = limen.harden(builder.build(), **USUAL)
    widths = {len(nodes) for nodes, kind, *_ in hardened.runs() if kind == Kind.THRESHOLD}
    assert len(widths - {1}) > 1 and max(widths) == hardened.guarantee.cable_width


@pytest.mark.parametrize("limits", [{"max_weight": 1}, {"max_fan_in": 110}, {"max_depth": 10}])
def test_limits_apply_to_the_result(limits):
    source = limen.build("add", bits=16)
    free, within = limen.harden(source, **USUAL), limen.harden(source, **USUAL, **limits)
    assert Limits(**limits).exceeded_by(limen.info(free)) and not Limits(**limits).exceeded_by(limen.info(within))
    assert_computes(within, "add")


def test_limits_out_of_reach_name_what_can_be_had():
    source = limen.build("parity", bits=64)
    with pytest.raises(limen.LimenError, match=r"--max-depth 8; .* --method summation gives [\d,]+ at depth 6"):
        limen.harden(source, **USUAL, max_depth=6)
    assert limen.info(limen.harden(source, **USUAL, max_depth=8)).depth == 8
    assert limen.info(limen.harden(source, **USUAL, max_depth=6, method="summation")).depth == 6


@pytest.mark.parametrize("method", ["fused", "cable", None])
def test_a_gate_too_wide_is_split(method):
    hardened = limen.harden(and_of_gates(12), **USUAL, method=method, inputs="sampled")
    assert limen.Simulator(hardened).run({"a": [4095, 4094, 2047]})["out"].tolist() == [1, 0, 0]
    assert limen.faults(hardened, fault_rate=0.1, trials=100_000).upper.internal_failures <= 2


@pytest.mark.parametrize(
    ("method", "rate", "limit"), [(None, 0.34, "0.333"), ("cable", 0.21, "0.206"), ("summation", 0.3, "0.293")]
)
def test_a_rate_beyond_a_method_is_refused_with_the_rate_that_would_do(method, rate, limit):
    with pytest.raises(limen.LimenError, match=f"needs a fault rate below {limit}"):
        limen.harden(and_of_gates(2), fault_rate=rate, max_failure=1e-3, method=method, inputs="sampled")


def test_a_built_multiplier_is_rebuilt_from_majorities(tmp_path):
    limen.save(limen.build("multiply", bits=16), tmp_path / "m.limen")
    hardened = limen.harden(limen.load(tmp_path / "m.limen"), **USUAL)
    assert hardened.gates <= 94_000
    assert_computes(hardened, "multiply")


@pytest.mark.parametrize(
    ("function", "operands"),
    [
        ("table", {"table": [x * x % 7 for x in range(32)]}),
        ("symmetric", {"weights": [3, 1, 4, 1, 5], "counts": {2, 5, 6, 9}}),
        ("divide", {"bits": [4, 3], "signed": True}),
        ("sort", {"bits": 3, "operands": 4}),
    ],
)
def test_other_built_functions_stay_right(function, operands):
    hardened = limen.harden(limen.build(function, **operands), **USUAL)
    assert_computes(hardened, function, **{k: v for k, v in operands.items() if k not in ("bits", "operands")})


def test_a_circuit_changed_after_it_was_built_is_hardened_as_it_now_is():
    built = limen.build("multiply", bits=4)
    biases = built.biases.copy()
    biases[built.output_nodes[3]] += 1
    changed = replace(built, biases=biases)
    assert (
        simulate(limen.harden(changed, **USUAL), all_inputs(8)).tolist() == truth_table(changed) != truth_table(built)
    )


@pytest.mark.parametrize("method", ["fused", "cable", "summation", "modular"])
def test_a_width_chosen_by_hand_reports_its_bound(method):
    narrow, wide = (limen.harden(and_of_gates(2), fault_rate=0.02, width=width, method=method) for width in (3, 9))
    assert (narrow.guarantee.cable_width, wide.guarantee.cable_width) == (3, 9)
    assert wide.guarantee.failure_bound < narrow.guarantee.failure_bound < 1
    assert limen.faults(narrow, fault_rate=0.02).internal_failure_rate < narrow.guarantee.failure_bound
    with pytest.raises(limen.LimenError, match="a width of 3 proves a bound of"):
        limen.harden(and_of_gates(2), fault_rate=0.02, width=3, max_failure=1e-9, method=method)


@pytest.mark.parametrize("method", [None, "cable", "summation"])
def test_a_sampled_input_is_read_only_by_gates_of_that_one_wire(method):
    hardened = limen.harden(limen.build("add", bits=3), **USUAL, inputs="sampled", method=method)
    inputs = set(np.flatnonzero(hardened.kinds == Kind.INPUT).tolist())
    sums = (weights for (weights, _), kind in zip(flat_sums(hardened), hardened.kinds, strict=True) if kind in GATES)
    assert {len(weights) for weights in sums if inputs & weights.keys()} == {1}


@pytest.mark.parametrize("method", ["fused", "cable"])
def test_primary_inputs_do_not_make_a_gate_too_wide(method):
    hardened = limen.harden(and_of_gates(2, inputs=500), fault_rate=0.1, max_failure=1e-6, method=method)
    top = 2**502 - 1
    assert limen.Simulator(hardened).run({"a": [top, top - 1, top >> 1]})["out"].tolist() == [1, 0, 0]


def test_a_wire_read_twice_is_one_cable(read):
    text = "INPUT(a)\nOUTPUT(y)\np = NOT(a)\ny = AND({})"
    once, often = (
        limen.harden(read(".bench", text.format(", ".join("p" * count))), fault_rate=0.1, max_failure=1e-6)
        for count in (1, 12)
    )
    assert once.guarantee == often.guarantee


def test_a_gate_of_many_patterns_hardens_at_a_low_rate():
    hardened = limen.harden(limen.build("parity", bits=400), fault_rate=1e-4, max_failure=1e-6)
    assert limen.faults(hardened, fault_rate=1e-4, trials=100_000).internal_failures == 0


def test_a_result_past_the_size_limit_is_refused():
    with pytest.raises(limen.LimenError, match="20,000,000"):
        limen.harden(limen.build("multiply", bits=20), fault_rate=0.315, max_failure=1e-6)


@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_redundancy_is_not_reshaped_away_by_hardening_again(outputs):
    hardened = limen.harden(and_of_gates(2), **USUAL, outputs=outputs)
    with pytest.raises(limen.LimenError, match="already hardened"):
        limen.harden(hardened, **USUAL)
