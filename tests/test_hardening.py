import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from reference import all_inputs, flat_metrics, simulate, truth_table
from strategies import circuits

import limen
from limen.circuit.validity import broken_rule


def and_of_gates(count, inputs=0):
    builder = limen.Builder()
    wires = builder.input("a", count + inputs)
    sources = [builder.gate(wire, 1) for wire in wires[:count]] + wires[count:]
    builder.output("out", builder.gate(builder.sum(sources), len(sources)))
    return builder.build()


@given(
    circuits(summations=False, most_terms=5), st.sampled_from(["fused", "cable"]), st.sampled_from(["gates", "cables"])
)
def test_hardening_keeps_the_function_and_the_ports(circuit, method, outputs):
    try:
        hardened = limen.harden(circuit, fault_rate=0.002, max_failure=1e-3, method=method, outputs=outputs)
    except limen.LimenError:
        assume(False)
    assert simulate(hardened, all_inputs(circuit.input_count)).tolist() == truth_table(circuit)
    assert (hardened.inputs, hardened.outputs, broken_rule(hardened)) == (circuit.inputs, circuit.outputs, None)
    assert hardened.guarantee.failure_bound <= 1e-3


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


def test_the_default_method_has_the_fewest_gates_within_the_limits():
    def harden(**limits):
        return limen.harden(and_of_gates(2, inputs=1), fault_rate=0.1, max_failure=1e-6, **limits).guarantee.method

    assert (harden(), harden(max_weight=1)) == ("fused", "cable")
    with pytest.raises(limen.LimenError, match=r"the nearest: --max-weight \d+, or --max-depth 5$"):
        harden(max_weight=1, max_depth=3)


@pytest.mark.parametrize(("method", "widest", "limit"), [("fused", 8, "0.1"), ("cable", 5, "0.0943")])
def test_a_gate_too_wide_is_refused_with_the_rate_that_would_do(method, widest, limit):
    assert limen.harden(and_of_gates(widest), fault_rate=0.1, max_failure=1e-3, method=method).guarantee
    with pytest.raises(limen.LimenError, match=f"reads {widest + 1} other gates is too wide .* below {limit} for it"):
        limen.harden(and_of_gates(widest + 1), fault_rate=0.1, max_failure=1e-3, method=method)


def test_a_rate_at_the_very_edge_is_refused():
    with pytest.raises(limen.LimenError, match="cables would need over 50,000 wires"):
        limen.harden(and_of_gates(9), fault_rate=0.0999, max_failure=1e-6)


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
    builder = limen.Builder()
    wires = builder.input("a", 2)
    for _ in range(5000):
        wires = [wires[1], builder.gate(wires[0] + wires[1], 2)]
    builder.output("out", wires)
    with pytest.raises(limen.LimenError, match="the limit is 20,000,000"):
        limen.harden(builder.build(), fault_rate=0.31, max_failure=1e-6)


def test_what_cannot_be_hardened_is_named():
    builder = limen.Builder()
    builder.output("out", builder.summation(builder.sum(builder.input("a", 3)), 2))
    with pytest.raises(limen.LimenError, match="has summation gates"):
        limen.harden(builder.build(), fault_rate=0.1, max_failure=0.1)
    cables = limen.harden(and_of_gates(1), fault_rate=0.1, max_failure=0.1, outputs="cables")
    with pytest.raises(limen.LimenError, match="already hardened"):
        limen.harden(cables, fault_rate=0.1, max_failure=0.1)
