"""The summation method and modular redundancy, against every damage and every behaviour of tiny circuits."""

import itertools
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import all_inputs, evaluate, flat_metrics, node_values, simulate, truth_table
from scipy import stats
from strategies import circuits

import limen
from limen.circuit.circuit import GATES, Kind
from limen.circuit.draft import Draft
from limen.circuit.ports import Port
from limen.circuit.validity import broken_rule
from limen.reliability.candidates import Goal
from limen.reliability.modular import modular_candidate
from limen.reliability.summation import RATE_LIMIT, add_multi_majorities, summation_candidate

METHODS = [summation_candidate, modular_candidate]


def built(outputs):
    builder = limen.Builder()
    builder.output("out", outputs(builder, *builder.input("a", 2)))
    return builder.build()


def chain(length):
    """Each gate reads the one before it, so that none shares a multi-majority gate."""

    def outputs(builder, wire, _):
        for _ in range(length):
            wire = builder.gate(-wire, 0)
        return wire

    return built(outputs)


def two_cables(builder, x, y):
    return builder.gate(10**20 * builder.gate(x + y, 1) - 3 * builder.gate(x + y, 2) + x, 10**20)


def one_shared_row(builder, x, y):
    either = builder.gate(x + y, 1)
    return [builder.gate(either + x, 2), builder.gate(y - either, 0)]


def summation_first(builder, x, y):
    low, high = builder.summation(x + y, 2)
    return builder.gate(low - high, 1)


def summation_last(builder, x, y):
    return builder.summation(builder.gate(x - y, 0) + y, 2)


@pytest.mark.parametrize(("width", "cables"), [(m, f) for m in range(1, 13) for f in range(1, 12 // m + 1)])
def test_a_multi_majority_gate_gives_each_cables_majority(width, cables):
    draft = Draft()
    draft.add(Kind.INPUT, {}, copies=width * cables)
    counts = [draft.add(Kind.FORM, dict.fromkeys(range(k * width, (k + 1) * width), 1)) for k in range(cables)]
    wires = [row[-1] for row in add_multi_majorities(draft, counts, width)]
    inputs, outputs = ([Port(name, tuple(range(n)), 0, False)] for name, n in (("a", width * cables), ("y", cables)))
    ones = all_inputs(width * cables).reshape(cables, width, -1).sum(axis=1)
    assert truth_table(draft.finish(inputs, outputs, [2 * wire for wire in wires])) == (2 * ones >= width).tolist()


def failing_damage(source, hardened):
    """For each set of gates, as a bit mask: whether any behaviour of theirs makes a vote wrong on any input.

    On one input, a behaviour is a choice of the damaged gates' wires to invert, so this tries every such choice.
    """
    gates = np.flatnonzero(np.isin(hardened.kinds, GATES)).tolist()
    wires = np.flatnonzero(np.isin(hardened.kinds, (Kind.THRESHOLD, Kind.BIT))).tolist()
    cases = all_inputs(source.input_count + len(wires))
    inputs, inverted = cases[: source.input_count], dict(zip(wires, cases[source.input_count :], strict=True))
    needed = np.zeros(cases.shape[1], int)

    def damage(gate, wire, value):
        needed[:] |= inverted[wire] << gates.index(gate)
        return value ^ inverted[wire]

    _, seen = node_values(hardened, inputs, damage)
    wrong = (np.array([seen[node] for node in hardened.output_nodes]) != evaluate(source, inputs)).any(axis=0)
    fails, masks = np.zeros(2 ** len(gates), bool), np.arange(2 ** len(gates))
    fails[needed[wrong]] = True
    for gate in range(len(gates)):  # a damaged gate may also behave well
        fails |= fails[masks & ~(1 << gate)]
    return fails


# A hardened circuit's gates come in rows of one width. Each bad event is that, in half of the places along
# some rows, one of them has a damaged gate.
@pytest.mark.parametrize(
    ("method", "source", "width", "events"),
    [
        *((summation_candidate, chain(2), width, [[0], [1, 2]]) for width in (1, 2, 3, 4, 5)),
        (summation_candidate, chain(3), 3, [[0], [1, 2], [3, 4]]),
        (summation_candidate, built(two_cables), 3, [[0], [1], [2, 3]]),
        (summation_candidate, built(one_shared_row), 3, [[0], [1, 2], [1, 3]]),
        (summation_candidate, built(summation_first), 3, [[0], [1, 2]]),
        (summation_candidate, built(summation_last), 3, [[0], [1, 2]]),
        *((modular_candidate, chain(2), width, [[0, 1]]) for width in (1, 2, 3, 4, 5)),
        (modular_candidate, built(two_cables), 3, [[0, 1, 2]]),
        (modular_candidate, built(one_shared_row), 4, [[0, 1, 2]]),
        (modular_candidate, built(summation_first), 3, [[0, 1]]),
        (modular_candidate, built(summation_last), 3, [[0, 1]]),
    ],
)
def test_no_behaviour_fails_without_a_bad_event_and_the_bound_adds_up_their_chances(method, source, width, events):
    hardened = method(source, Goal(0.1, 1, width, output_cables=True)).make()
    fails, damaged = failing_damage(source, hardened), all_inputs(hardened.gates)
    rows, hits = damaged.reshape(-1, width, len(fails)), damaged.sum(axis=0)
    bad = np.array([2 * rows[event].any(axis=0).sum(axis=0) >= width for event in events])
    assert fails.any()
    assert not (fails & ~bad.any(axis=0)).any()
    for rate in (1e-5, 0.01, 0.1, 0.4):
        chances = rate**hits * (1 - rate) ** (hardened.gates - hits)
        bound = method(source, Goal(rate, 1, width)).guarantee.failure_bound
        assert chances[fails].sum() < bound
        assert bound == pytest.approx(min(1, (bad * chances).sum()), rel=1e-5, abs=0)


@settings(max_examples=120)
@given(circuits(most_inputs=4, most_steps=10), st.sampled_from(METHODS), st.integers(1, 4), st.booleans())
def test_any_circuit_keeps_its_function_and_has_the_gates_promised(circuit, method, width, output_cables):
    candidate = method(circuit, Goal(0.1, 1, width, output_cables))
    hardened, depth = candidate.make(), flat_metrics(circuit).depth
    assert broken_rule(replace(hardened, guarantee=candidate.guarantee)) is None
    assert (hardened.gates, candidate.guarantee.cable_width) == (candidate.gates, width)
    assert flat_metrics(hardened).depth <= (2 * depth if method is summation_candidate else depth) + 1
    assert truth_table(hardened) == truth_table(circuit)
    assert simulate(hardened, all_inputs(circuit.input_count)).tolist() == truth_table(circuit)


def test_a_wire_that_cancels_adds_no_depth():
    def outputs(builder, x, y):
        deep = builder.gate(builder.gate(x + y, 1) + x, 1)
        many = [builder.gate(x + k * y, 1) for k in range(8)]
        return builder.gate(builder.sum([*many, deep]) - deep, 3)

    source = built(outputs)
    hardened = summation_candidate(source, Goal(0.1, 1, 3)).make()
    assert (flat_metrics(source).depth, flat_metrics(hardened).depth) == (2, 4)
    assert truth_table(hardened) == truth_table(source)


@pytest.mark.parametrize("method", METHODS)
def test_inputs_and_constants_pass_through(method):
    source = built(lambda builder, x, y: [y, 1, 0, x])
    candidate = method(source, Goal(0.4, 1e-9))
    assert (candidate.gates, candidate.guarantee.failure_bound) == (0, 0)
    assert truth_table(candidate.make()) == truth_table(source)


@pytest.mark.parametrize("method", METHODS)
def test_a_reader_in_the_source_is_copied_as_a_gate(method):
    source = method(chain(2), Goal(0.1, 1, 3, output_cables=True)).make()
    candidate = method(source, Goal(0.1, 1, 3))
    hardened = candidate.make()
    assert (hardened.gates, hardened.has_output_cables) == (candidate.gates, False)
    assert truth_table(hardened) == truth_table(source)


@pytest.mark.parametrize(("method", "name"), [(summation_candidate, "summation"), (modular_candidate, "modular")])
def test_the_width_is_the_least_that_meets_the_goal(method, name):
    guarantee = method(chain(5), Goal(0.05, 1e-6)).guarantee
    assert (guarantee.method, guarantee.fault_rate, guarantee.failure_bound <= 1e-6) == (name, 0.05, True)
    for width in range(1, guarantee.cable_width):
        assert method(chain(5), Goal(0.05, 1e-6, width)).guarantee.failure_bound > 1e-6


def test_no_width_will_do_past_the_limits():
    assert summation_candidate(chain(3), Goal(RATE_LIMIT - 0.02, 1e-6))
    assert summation_candidate(chain(3), Goal(RATE_LIMIT, 0.1)) is None
    assert modular_candidate(chain(6), Goal(0.1, 1e-6))
    assert modular_candidate(chain(7), Goal(0.1, 0.1)) is None


@pytest.mark.parametrize("method", METHODS)
def test_too_large_a_circuit_is_costed_but_not_made(method):
    candidate = method(chain(1000), Goal(0.1, 1, 50_000))
    assert candidate.gates > 50_000_000
    with pytest.raises(limen.LimenError, match="nodes, and the limit is"):
        candidate.make()


@pytest.mark.parametrize("model", ["malicious", "flip", "stuck-0", "stuck-1"])
def test_a_wide_parity_saves_loads_and_survives_faults(tmp_path, model):
    source = limen.build("parity", bits=1024, max_depth=3)
    candidate = summation_candidate(source, Goal(0.1, 1e-6))
    limen.save(replace(candidate.make(), guarantee=candidate.guarantee), tmp_path / "parity.limen")
    hardened = limen.load(tmp_path / "parity.limen")
    inputs = np.random.default_rng(0).integers(0, 2, (1024, 200))
    assert hardened.guarantee == candidate.guarantee
    assert (simulate(hardened, inputs) == inputs.sum(axis=0) % 2).all()
    assert limen.faults(hardened, fault_rate=0.1, model=model, trials=100_000).internal_failures <= 2


@pytest.mark.parametrize("method", METHODS)
def test_measured_failures_come_near_a_loose_bound(method):
    candidate = method(chain(3), Goal(0.1, 1, 7))
    least, _ = limen.faults(candidate.make(), fault_rate=0.1, trials=100_000).internal_failure_rate_interval
    assert candidate.guarantee.failure_bound / 100 < least < candidate.guarantee.failure_bound


def test_the_table_of_sizes_is_true():
    page = (Path(__file__).parents[1] / "docs" / "summation.md").read_text("utf-8")
    rows = re.findall(r"^\| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \|$", page, re.MULTILINE)
    assert len(rows) == 5
    for row in rows:
        z, printed, corrected, width, gates = (int(cell.replace(",", "")) for cell in row)
        candidate = summation_candidate(chain(z), Goal(1 / 8, 3 / 8))
        assert printed == int(6 * z * math.log2(z) + 14 * z + 1)
        assert corrected == int(12 * z * math.log2(z) + 27 * z + 1)
        assert (width, gates) == (candidate.guarantee.cable_width, candidate.gates)


def test_the_printed_corollary_first_misses_the_union_bound_at_2546_gates():
    def union_bound(z):
        widths = np.arange(1, int(3 * math.log2(z) + 7) + 1)
        return z * stats.binom.sf((widths - 1) // 2, widths, 1 - (7 / 8) ** 2).min()

    assert next(z for z in itertools.count(1) if union_bound(z) > 3 / 8) == 2546
