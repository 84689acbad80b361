"""The upper estimate, and failure on any input."""

import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from reference import all_inputs, could_fail, every_damage, node_values, pack, unpack
from scipy import stats
from strategies import SMALL, circuits
from test_faults import chain

import limen
from limen.circuit.circuit import GATES, Kind
from limen.measuring import campaign
from limen.measuring.models import trial_network
from limen.simulation import cells
from limen.simulation.kernel import play
from limen.simulation.tape import record


def doubts(circuit, inputs, marks):
    """The three-valued verdicts, [failure or internal failure, trial]."""
    trial, wires = trial_network(circuit, "three-valued"), pack(np.vstack([inputs, marks]))
    tape = record(trial.network, {cells.INPUT: [*trial.inputs, *trial.marks]}, trial.verdicts)
    verdicts = np.empty((2, wires.shape[1]), np.uint64)
    play(tape, wires, verdicts, range(-(-wires.shape[1] // 32)))
    return unpack(verdicts, inputs.shape[1])


def check_against_flat_rails(circuit, rate):
    damaged = np.random.default_rng(0).random((len(circuit.kinds), 32)) < rate
    inputs, marks = all_inputs(circuit.input_count), damaged[circuit.kinds == Kind.THRESHOLD]
    internal = doubts(circuit, np.tile(inputs, 32), np.repeat(marks, inputs.shape[1], axis=1))[1]
    assert np.array_equal(internal.reshape(32, -1).any(axis=1), could_fail(circuit, damaged))
    return could_fail(circuit, damaged)


@given(circuits(weights=SMALL, summations=False, most_inputs=3, most_terms=5))
def test_rails_follow_the_flat_weights(circuit):
    assume(np.abs(circuit.biases).max() < 2**20)  # the reference adds in single precision
    check_against_flat_rails(circuit, 0.15)


def test_a_wire_that_cancels_between_forms_casts_no_doubt():
    builder = limen.Builder()
    inputs = builder.input("a", 12)
    wires = [builder.gate(wire, 1) for wire in inputs]
    builder.output("out", builder.gate(builder.sum(wires) - builder.sum(wires[1:]), 1))
    verdicts = doubts(builder.build(), np.ones((12, 12), int), np.eye(13, 12, dtype=int))
    assert verdicts[1].tolist() == [1] + [0] * 11


@pytest.mark.parametrize("method", ["fused", "cable"])
@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_cables_and_readers_agree_with_the_reference(method, outputs):
    source = limen.build("parity", bits=3)
    hardened = limen.harden(source, fault_rate=0.05, max_failure=0.05, method=method, outputs=outputs)
    assert 0 < sum(check_against_flat_rails(hardened, rate).sum() for rate in (0.1, 0.3)) < 64


@given(circuits())
def test_no_behaviour_changes_an_output_that_is_certain(circuit):
    rng = np.random.default_rng(0)
    inputs, marks = rng.integers(0, 2, (circuit.input_count, 256)), rng.random((circuit.gates, 256)) < 0.15
    marks[:, 0] = False
    hit = dict(zip(np.flatnonzero(np.isin(circuit.kinds, GATES)), marks, strict=True))
    right, _ = node_values(circuit, inputs)
    computed, seen = node_values(circuit, inputs, lambda gate, _, value: value ^ hit[gate] * rng.integers(0, 2, 256))
    wrong = [np.any([values[n] != right[n] for n in circuit.output_nodes], axis=0) for values in (seen, computed)]
    verdicts = doubts(circuit, inputs, marks)
    assert (verdicts >= wrong).all()
    assert not verdicts[:, 0].any()


def test_doubt_in_one_field_of_a_sum_spares_the_majorities():
    builder = limen.Builder()
    cables = [[builder.gate(wire, 1) for _ in range(3)] for wire in builder.input("a", 2)]
    bits = builder.summation(builder.sum(cables[0]) + 4 * builder.sum(cables[1]), 4)
    builder.output("out", [bits[1], bits[3]])
    marks = np.vstack([all_inputs(6), np.zeros(64, int)])
    outvoted = (marks[:3].sum(axis=0) > 1) | (marks[3:].sum(axis=0) > 1)
    for value in all_inputs(2).T:
        assert np.array_equal(doubts(builder.build(), np.repeat(value[:, None], 64, axis=1), marks)[1], outvoted)


def test_the_upper_estimate_stays_within_the_bound_of_the_summation_method():
    hardened = limen.harden(limen.build("parity", bits=9), fault_rate=0.1, max_failure=0.01, method="summation")
    upper = limen.faults(hardened, fault_rate=0.1, trials=100_000).upper
    assert 0 < upper.internal_failure_rate_interval[0] <= hardened.guarantee.failure_bound


def outwits_malice():
    """The output is wrong when one of two twin gates is, and right again when both are."""
    builder = limen.Builder()
    (wire,) = builder.input("a")
    builder.output("out", builder.gate(builder.gate(wire, 1) - builder.gate(wire, 1), 1))
    return builder.build()


def test_the_estimates_differ_where_malice_is_not_the_worst():
    report = limen.faults(outwits_malice(), fault_rate=0.5, trials=100_000)
    assert stats.binomtest(report.internal_failures, 100_000, 0.25).pvalue > 1e-4
    assert stats.binomtest(report.upper.internal_failures, 100_000, 0.5).pvalue > 1e-4
    assert (
        report.upper.failures
        == limen.faults(outwits_malice(), fault_rate=0.5, trials=10**5, model="three-valued").failures
    )


@pytest.mark.parametrize(("trials", "share"), [(77, 77), (500_000, 100_000), (3_000_000, 300_000)])
def test_the_upper_estimate_takes_its_share_and_changes_no_other_count(trials, share):
    both, alone = (limen.faults(chain(2), fault_rate=0.1, trials=trials, upper=upper) for upper in (None, False))
    assert (both.upper.trials, alone.upper, both.failures) == (share, None, alone.failures)


def test_a_huge_circuit_gets_the_upper_estimate_only_on_request(monkeypatch):
    monkeypatch.setattr(campaign, "MAX_DEFAULT_UPPER_GATES", 1)
    assert limen.faults(chain(2), fault_rate=0.1, trials=10).upper is None
    assert limen.faults(chain(2), fault_rate=0.1, trials=10, upper=True).upper.trials == 10


def chance_of(harmful, damaged, gates, rate):
    sizes = damaged.sum(axis=0)[harmful]
    return float(np.sum(rate**sizes * (1 - rate) ** (gates - sizes)))


@given(circuits(summations=False, most_inputs=3, most_steps=4))
def test_the_exact_chance_agrees_with_trying_every_behaviour(circuit):
    assume(0 < circuit.gates <= 5)
    vectors, gates = all_inputs(circuit.input_count), np.flatnonzero(circuit.kinds == Kind.THRESHOLD)
    choices = np.array(list(itertools.product([-1, 0, 1], repeat=len(gates)))).T  # whole, or a constant
    inputs = np.tile(vectors, choices.shape[1])
    forced = dict(zip(gates, np.repeat(choices, vectors.shape[1], axis=1), strict=True))
    right, _ = node_values(circuit, inputs)
    computed, _ = node_values(circuit, inputs, lambda gate, _, value: np.where(forced[gate] < 0, value, forced[gate]))
    fails = np.any([computed[n] != right[n] for n in circuit.output_nodes], axis=0).reshape(choices.shape[1], -1)
    harmful = np.unique(choices[:, fails.any(axis=1)] >= 0, axis=1)
    report = limen.faults(circuit, fault_rate=0.2, any_input=True, trials=1, upper=False)
    assert report.exact_internal_failure_rate == pytest.approx(chance_of(slice(None), harmful, len(gates), 0.2))


@pytest.mark.parametrize("rate", [0.1, 0.7])
def test_sampling_every_input_brackets_the_exact_chance(rate):
    circuit = limen.build("parity", bits=5)
    report, damaged = limen.faults(circuit, fault_rate=rate, any_input=True, trials=50_000), every_damage(circuit)
    upper = chance_of(could_fail(circuit, damaged), damaged, circuit.gates, rate)
    assert stats.binomtest(report.upper.internal_failures, 50_000, upper).pvalue > 1e-4
    assert report.internal_failure_rate - 0.01 < report.exact_internal_failure_rate <= upper + 1e-12


def test_a_failure_on_one_input_in_a_thousand_counts_in_full():
    builder = limen.Builder()
    wires = builder.input("a", 10)
    builder.output("out", builder.gate(builder.gate(builder.sum(wires), 10), 1))
    report = limen.faults(builder.build(), fault_rate=0.3, model="stuck-0", any_input=True)
    assert stats.binomtest(report.internal_failures, 10_000, 0.3).pvalue > 1e-4
    assert report.exact_internal_failure_rate is None


def test_too_many_inputs_are_refused():
    with pytest.raises(limen.LimenError, match="may have 16 input wires, not 17"):
        limen.faults(limen.build("majority", bits=17), fault_rate=0.1, any_input=True)
