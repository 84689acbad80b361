"""Input past a stated limit is refused before the work that it would take."""

import random
import tracemalloc

import pytest
from hypothesis import given
from strategies import circuits

import limen
from limen.circuit.census import Census
from limen.circuit.circuit import Kind
from limen.circuit.draft import Draft
from limen.exports.flattening import as_signals
from limen.formats import text

USUAL = {"fault_rate": 0.1, "max_failure": 1e-6}


def dense_layers(*sizes):
    builder, rng = limen.Builder(), random.Random(0)
    wires = builder.input("a", sizes[0])
    for size in sizes[1:]:
        sums = (builder.sum(wire * rng.randint(-(2**60), 2**60) for wire in wires) for _ in range(size))
        wires = [builder.at_least(total, 1) for total in sums]
    builder.output("out", wires)
    return builder.build()


@pytest.fixture
def no_lowering(monkeypatch):
    monkeypatch.setattr("limen.logic.network.Network.__init__", lambda _: pytest.fail("the circuit was lowered"))


def test_too_many_adders_are_refused_from_the_weights_alone(no_lowering):
    with pytest.raises(limen.LimenError, match=r"sums of [\d,]+ full adders.* the limit is .*--method summation"):
        limen.harden(dense_layers(8, 128, 128), **USUAL)


def test_a_wide_first_layer_is_no_load():
    """The same weights, in gates that read only reliable inputs."""
    assert limen.harden(dense_layers(128, 128), **USUAL).gates == 128


def test_too_many_gates_are_refused_from_their_count(read, no_lowering):
    gates = "".join(f"n{i + 2} = NAND(n{i}, n{i + 1})\n" for i in range(5000))
    chain = read(".bench", f"INPUT(n0)\nINPUT(n1)\nOUTPUT(n5001)\n{gates}")
    with pytest.raises(limen.LimenError, match="4,999 inner gates, and with cables of 10,000 wires the limit is 4,000"):
        limen.harden(chain, fault_rate=0.1, width=10_000)


def test_a_source_too_large_to_reshape_is_still_hardened_as_it_is(no_lowering):
    """Five weights of 60,000 digits each, in a plain majority."""
    builder, weight = limen.Builder(), 4**60_000 // 3
    inputs = builder.input("a", 10)
    ands = [builder.at_least(x + y, 2) for x, y in zip(inputs[::2], inputs[1::2], strict=True)]
    builder.output("out", builder.at_least(builder.sum(bit * weight for bit in ands), 3 * weight))
    assert limen.harden(builder.build(), **USUAL).guarantee.failure_bound <= 1e-6


def test_too_many_copies_are_refused_before_they_are_made():
    tracemalloc.start()
    try:
        with pytest.raises(limen.LimenError, match="the limit is 20,000,000"):
            Draft().add(Kind.INPUT, {}, copies=30_000_000)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_a_file_of_too_many_lines(read):
    with pytest.raises(limen.LimenError, match="25,000,001 lines, and the limit is 25,000,000"):
        read(".bench", b"\n" * (text.MAX_LINES + 1))


def test_yosys_is_stopped_at_its_time_limit(read, monkeypatch, yosys):
    monkeypatch.setattr("limen.formats.yosys.MAX_SECONDS", 0.3)
    endless = "module m(input a, output reg b); integer i; always @* for (i = 0; i < 1; i = i) b = a; endmodule"
    with pytest.raises(limen.LimenError, match=r"Yosys has not finished in the limit of 0\.3 seconds"):
        read(".v", endless)


@given(circuits())
def test_the_census_never_counts_more_than_there_is(circuit):
    """A count that was too high would refuse a circuit within the limits."""
    circuit = limen.to_threshold(circuit)
    for inputs_only in (False, True):
        census = Census(circuit, inputs_only)
        assert census.wires <= limen.info(circuit).wires
        assert census.distinct_terms <= sum(map(len, as_signals(circuit, digits=inputs_only).sums))


@pytest.mark.parametrize("method", ["fused", "cable"])
def test_the_census_counts_every_wire_of_a_hardened_circuit(read, method):
    adder = read(".bench", "INPUT(a)\nINPUT(b)\nOUTPUT(s)\nc = AND(a, b)\nd = OR(a, b)\ne = NOT(c)\ns = AND(d, e)\n")
    circuit = limen.harden(adder, **USUAL, method=method)
    assert Census(circuit).wires == limen.info(circuit).wires


@pytest.mark.parametrize("ending", [".th", ".npz", ".aig"])
def test_too_many_wires_are_refused_from_the_arrays_alone(ending, tmp_path, monkeypatch):
    builder = limen.Builder()
    total = builder.sum(builder.input("a", 100_000))
    builder.output("out", [builder.gate(total, 1) for _ in range(3_000)])
    circuit = builder.build()
    monkeypatch.setattr(limen.Circuit, "runs", lambda _: pytest.fail("the nodes were visited"))
    with pytest.raises(limen.LimenError, match="the limit"):
        limen.save(circuit, tmp_path / f"c{ending}")
