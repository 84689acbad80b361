import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import node_values, pack, unpack
from scipy import stats
from strategies import circuits

import limen
from limen.circuit.circuit import GATES
from limen.measuring.models import trial_network
from limen.simulation import cells
from limen.simulation.kernel import play
from limen.simulation.tape import record

BEHAVIOURS = {
    "malicious": lambda computed, right: 1 - right,
    "flip": lambda computed, right: 1 - computed,
    "stuck-0": lambda computed, right: 0 * computed,
    "stuck-1": lambda computed, right: 0 * computed + 1,
}
EXAMPLE = Path(__file__).parents[1] / "examples" / "multiplier.bench"


def check_trials(circuit, model, rate):
    """Feeds the marks by hand, and compares each trial's verdicts with the reference's."""
    rng = np.random.default_rng(0)
    inputs, marks = rng.integers(0, 2, (circuit.input_count, 128)), rng.random((circuit.gates, 128)) < rate
    hit = dict(zip(np.flatnonzero(np.isin(circuit.kinds, GATES)), marks, strict=True))
    right, _ = node_values(circuit, inputs)
    computed, seen = node_values(
        circuit, inputs, lambda gate, wire, value: np.where(hit[gate], BEHAVIOURS[model](value, right[wire]), value)
    )
    expected = [np.any([values[n] != right[n] for n in circuit.output_nodes], axis=0) for values in (seen, computed)]

    trial, verdicts = trial_network(circuit, model), np.empty((2, 2), np.uint64)
    tape = record(trial.network, {cells.INPUT: [*trial.inputs, *trial.marks]}, trial.verdicts)
    play(tape, pack(np.vstack([inputs, marks])), verdicts, range(1))
    assert np.array_equal(unpack(verdicts), expected)
    return unpack(verdicts)


@pytest.mark.parametrize("model", BEHAVIOURS)
@given(circuit=circuits(), rate=st.sampled_from([0.05, 0.3]))
def test_each_trial_agrees_with_the_reference(model, circuit, rate):
    check_trials(circuit, model, rate)


@pytest.mark.parametrize("model", BEHAVIOURS)
@pytest.mark.parametrize("method", ["fused", "cable"])
@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_copies_in_a_cable_fail_apart(model, method, outputs):
    source = limen.build("parity", bits=3)
    hardened = limen.harden(source, fault_rate=0.05, max_failure=0.05, method=method, outputs=outputs)
    assert 0 < check_trials(hardened, model, 0.3)[1].sum() < 128


def chain(length):
    builder = limen.Builder()
    (wire,) = builder.input("a")
    for _ in range(length):
        wire = builder.gate(wire, 1)
    builder.output("out", wire)
    return builder.build()


@pytest.mark.parametrize("rate", [0, 0.002, 0.1, 0.5, 0.9, 1])
@pytest.mark.parametrize(
    ("model", "wrong"),
    [
        ("malicious", lambda rate, gates: 1 - (1 - rate) ** gates),
        ("flip", lambda rate, gates: (1 - (1 - 2 * rate) ** gates) / 2),
        ("stuck-0", lambda rate, gates: (1 - (1 - rate) ** gates) / 2),
        ("stuck-1", lambda rate, gates: (1 - (1 - rate) ** gates) / 2),
    ],
)
def test_a_chain_of_buffers_fails_as_often_as_theory_says(model, wrong, rate):
    report = limen.faults(chain(5), model=model, fault_rate=rate, trials=1_000_003)
    assert stats.binomtest(report.failures, report.trials, wrong(rate, 5)).pvalue > 1e-4
    assert stats.binomtest(report.internal_failures, report.trials, wrong(rate, 4)).pvalue > 1e-4


@pytest.mark.parametrize("trials", [1, 63, 64, 65, 2047, 2048, 2049, 100_000])
def test_exactly_the_trials_asked_for_are_counted(trials):
    assert limen.faults(chain(1), fault_rate=1, trials=trials).failures == trials


def test_counts_depend_on_the_seed_and_not_on_threads():
    circuit = limen.load(EXAMPLE)
    one, three, reseeded = (
        limen.faults(circuit, fault_rate=0.01, trials=3_000_001, seed=seed, threads=threads)
        for seed, threads in [(7, 1), (7, 3), (8, 1)]
    )
    assert one == three
    assert one.failures != reseeded.failures


def test_counts_do_not_depend_on_the_processors_vector_instructions(tmp_path):
    code = f"import limen; print(limen.faults(limen.load({str(EXAMPLE)!r}), fault_rate=0.0234))"
    baseline_cpu = os.environ | {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    printed = subprocess.check_output([sys.executable, "-c", code], env=baseline_cpu, text=True)
    assert printed.strip() == str(limen.faults(limen.load(EXAMPLE), fault_rate=0.0234))


@pytest.mark.parametrize("rate", [0, 0.01, 1])
def test_intervals_are_clopper_pearson(rate):
    report = limen.faults(chain(2), fault_rate=rate, trials=1000)
    for count, interval in [
        (report.failures, report.failure_rate_interval),
        (report.internal_failures, report.internal_failure_rate_interval),
    ]:
        assert interval == pytest.approx(tuple(stats.binomtest(count, 1000).proportion_ci(0.95, "exact")))


def test_progress_rises_to_the_number_of_trials():
    seen = []
    limen.faults(limen.load(EXAMPLE), fault_rate=0.01, trials=20_000_000, progress=seen.append)
    assert len(seen) > 1
    assert seen == sorted(set(seen))
    assert seen[-1] == 20_000_000


def test_the_floor_counts_each_output_gate_once():
    builder = limen.Builder()
    x, y = builder.input("a", 2)
    both = builder.at_least(x + y, 2)
    builder.output("out", [both, both, x, 1, *builder.summation(x + y, 2)])
    assert limen.output_floor(builder.build(), 0.1) == pytest.approx(1 - 0.9**2)


def test_the_counts_for_a_seed_are_pinned():
    """If these change while the tape does not, raise SAMPLER_VERSION, or stored campaigns would resume wrongly."""
    report = limen.faults(limen.load(EXAMPLE), fault_rate=0.01)
    assert (report.failures, report.internal_failures) == (632_023, 601_193)
