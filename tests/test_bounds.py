"""The bounds against exact arithmetic, against every possible damage, and against measured failures."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from reference import all_inputs, could_fail, every_damage, flat_sums, node_values, truth_table
from scipy import stats
from strategies import SMALL, circuits

import limen
from limen.circuit.circuit import Kind
from limen.reliability.cable import Cable
from limen.reliability.candidates import MAX_CABLE_WIDTH, Goal
from limen.reliability.fused import Fused
from limen.reliability.shapes import Shape, Survey, Values
from limen.reliability.tails import half_or_more, weighted_tails
from limen.reliability.widths import Sizing

AND_OF_2 = Shape(((1, 2),), Values(-2, 0, 0))
SMALL_NETLIST = """INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\nOUTPUT(z)
p = NAND(a, b)\nq = NOR(b, c)\nr = OR(p, q)\ny = NAND(r, p)\nz = XOR(r, c)"""


def exact_masses(count, chance):
    return [math.comb(count, k) * chance**k * (1 - chance) ** (count - k) for k in range(count + 1)]


@pytest.mark.parametrize(
    ("count", "chance"), [(1, 0.1), (64, 0.1), (161, 0.271), (999, 0.25), (75, 1e-3), (900, 2**-10)]
)
def test_a_vote_is_bounded_tightly_from_above(count, chance):
    exact = sum(exact_masses(count, Fraction(chance))[(count + 1) // 2 :])
    assert exact < half_or_more(count, chance) < exact * Fraction(1.00001) + Fraction(2e-200)


@pytest.mark.parametrize(
    "groups", [[(1, 40)], [(1, 30), (2, 15)], [(2, 9), (3, 12), (7, 5)], [(1, 6), (10**30, 3)], []]
)
@pytest.mark.parametrize("chance", [1e-7, 0.1])
@pytest.mark.parametrize("length", [2, 17, 70])
def test_weighted_tails_are_bounded_tightly_from_above(groups, chance, length):
    sums = Counter({0: 1})
    for weight, count in groups:
        before, sums = sums, Counter()
        for hits, mass in enumerate(exact_masses(count, Fraction(chance))):
            sums.update({total + weight * hits: mass * earlier for total, earlier in before.items()})
    for need, bound in enumerate(weighted_tails(groups, chance, length)):
        exact = sum(mass for total, mass in sums.items() if total >= need)
        assert exact < bound < exact * Fraction(1.00001) + Fraction(2e-200)


def gates_for_one(method, shape, rate, gates, max_failure=1e-6, votes=0):
    """In a circuit of so many gates of one shape."""
    survey = Survey(limen.Builder().build())
    survey.shapes[shape], survey.output_gates = gates, [0] * votes
    widths = Sizing(survey, method(survey, rate).risk, method.choices, Goal(rate, max_failure)).uniform(
        True, MAX_CABLE_WIDTH
    )
    return widths.vote * (2 if method is Cable else 1)


@pytest.mark.parametrize(
    ("fan_in", "rate", "cable", "fused"),
    [
        (2, 0.001, 18, 8),
        (2, 0.01, 34, 14),
        (2, 0.1, 322, 64),
        (3, 0.1, 738, 102),
        (5, 0.1, 19030, 282),
        (2, 0.25, 0, 738),
    ],
)
def test_and_gates_cost_what_is_known(fan_in, rate, cable, fused):
    shape = Shape(((1, fan_in),), Values(-fan_in, 0, 0))
    assert gates_for_one(Fused, shape, rate, 2416) == fused
    assert not cable or gates_for_one(Cable, shape, rate, 2416) == cable


def test_a_majoritys_six_patterns_count_as_three_events():
    risk = Fused(Survey(limen.Builder().build()), 0.1).risk(Shape(((1, 3),), Values(-2, 0, 0)), 101)
    assert risk == pytest.approx(3 * stats.binom.sf(50, 202, 0.1), rel=1e-5)


def one_gate(weights, input_weights, threshold):
    """A gate that reads a buffer for each of `weights`, and an input for each of `input_weights`."""
    builder = limen.Builder()
    wires = builder.input("a", len(weights) + len(input_weights))
    wires[: len(weights)] = [builder.gate(wire, 1) for wire in wires[: len(weights)]]
    total = builder.sum(weight * wire for weight, wire in zip(weights + input_weights, wires, strict=True))
    builder.output("out", builder.gate(total, threshold))
    return builder.build()


@settings(max_examples=250)
@given(st.data())
def test_the_bound_covers_every_damage_to_one_gate_and_its_cables(data):
    method, width, cables = data.draw(
        st.sampled_from([(Fused, 2, 5), (Fused, 3, 3), (Fused, 4, 2), (Fused, 6, 1), (Cable, 3, 1), (Cable, 1, 3)])
    )
    weight = (SMALL | st.integers(-900, 900)).filter(bool)
    weights, direct = data.draw(st.lists(weight, min_size=1, max_size=cables)), data.draw(st.lists(weight, max_size=2))
    low, high = sum(min(w, 0) for w in weights + direct), sum(max(w, 0) for w in weights + direct)
    rate = data.draw(st.sampled_from([1e-4, 0.01, 0.05]))
    source = one_gate(weights, direct, data.draw(st.integers(low, high + 1)))
    candidate = method(Survey(source), rate).candidate(Goal(rate, 1.0, width, True), False, MAX_CABLE_WIDTH)
    exact = exact_chance(candidate.make(), rate)
    assert exact <= candidate.guarantee.failure_bound + 1e-12 * (exact > 0.99)


def exact_chance(hardened, rate):
    damaged = every_damage(hardened)
    hits = damaged.sum(axis=0)
    return (rate**hits * (1 - rate) ** (hardened.gates - hits))[could_fail(hardened, damaged)].sum()


@settings(max_examples=150)
@given(circuits(SMALL, summations=False, most_inputs=3, most_steps=5, most_terms=3), st.data())
def test_the_bound_covers_every_damage_where_cables_differ_in_width(circuit, data):
    rate, method = data.draw(st.sampled_from([0.002, 0.02])), data.draw(st.sampled_from([Fused, Cable]))
    goal = Goal(rate, rate * data.draw(st.sampled_from([0.1, 0.5, 2])), None, data.draw(st.booleans()))
    candidate = method(Survey(circuit), rate).candidate(goal, True, 15)
    if candidate and candidate.gates <= 15:
        hardened = candidate.make()
        assert (hardened.gates, truth_table(hardened)) == (candidate.gates, truth_table(circuit))
        assert exact_chance(hardened, rate) <= candidate.guarantee.failure_bound <= goal.max_failure


def test_the_bound_is_sound_and_tight_on_cables_of_two_widths():
    builder = limen.Builder()
    a = builder.input("a", 3)
    shared, other = builder.gate(a[0], 1), builder.gate(a[1], 1)
    narrow = builder.gate(a[2], 1)
    builder.output("out", [builder.gate(shared + other, 2), builder.gate(narrow + a[0], 2)])
    candidate = Fused(Survey(builder.build()), 0.02).candidate(Goal(0.02, 0.004), True, 20)
    hardened = candidate.make()
    assert [len(nodes) for nodes, kind, *_ in hardened.runs() if kind == Kind.THRESHOLD] == [5, 5, 3, 1, 1]
    assert 0.99 * candidate.guarantee.failure_bound < exact_chance(hardened, 0.02) <= candidate.guarantee.failure_bound


def failing_damage(hardened):
    """Each set of damaged gates under which some behaviour of theirs, on some input, makes an output's vote wrong."""
    gates = np.flatnonzero(hardened.kinds == Kind.THRESHOLD).tolist()
    # Each gate is whole, stuck at 0 or stuck at 1. A behaviour may vary with the input, so each input is tried apart.
    states = np.array(list(itertools.product([-1, 0, 1], repeat=len(gates))), np.int8).T
    failing = set()
    for inputs, right in zip(all_inputs(hardened.input_count).T, truth_table(hardened)[0], strict=True):

        def damage(gate, wire, value):
            return np.where((state := states[gates.index(gate)]) < 0, value, state)

        _, seen = node_values(hardened, np.repeat(inputs[:, None], states.shape[1], axis=1), damage)
        failing |= set(map(tuple, (states[:, seen[hardened.output_nodes[0]] != right] >= 0).T.tolist()))
    return failing


def test_a_fused_and_fails_exactly_on_its_bad_events():
    hardened = limen.harden(one_gate([1, 1], [], 2), fault_rate=0.05, width=3, method="fused", outputs="cables")
    (threshold,) = {
        -bias
        for (weights, bias), kind in zip(flat_sums(hardened), hardened.kinds, strict=True)
        if len(weights) == 6 and kind == Kind.THRESHOLD
    }

    def is_bad(damaged):
        first, second, own = np.reshape(damaged, (3, 3)).sum(axis=1)
        return 6 - first - second < threshold or 3 + max(first, second) >= threshold or own >= 2

    assert failing_damage(hardened) == set(filter(is_bad, itertools.product([False, True], repeat=9)))


def test_a_cable_fails_only_if_half_of_some_gates_copies_are_spoiled():
    hardened = limen.harden(one_gate([-1], [1], 1), fault_rate=0.05, width=3, method="cable", outputs="cables")

    def is_bad(damaged):
        first_copies, first_voters, copies, voters = np.reshape(damaged, (4, 3))
        return max(first_copies.sum(), (first_voters | copies).sum(), voters.sum()) >= 2

    failing = failing_damage(hardened)
    assert len(failing) > 2**11 and all(map(is_bad, failing))


@pytest.mark.parametrize(("rate", "formula"), [(0.1, (63, 145)), (1 / 12, (48, 76))])
def test_the_docs_set_our_sizes_beside_corollaries_4_2_and_4_3(rate, formula):
    page, shape = (Path(__file__).parents[1] / "docs" / "reliability.md").read_text("utf-8"), AND_OF_2
    for z in (10, 1000, 100_000):
        printed = math.ceil(formula[0] * z * math.log2(z) + formula[1] * z + 1)
        cable, fused = (z * gates_for_one(method, shape, rate, z, 0.5 - rate, 1) + 1 for method in (Cable, Fused))
        assert f"| {z:,} | {printed:,} | {cable:,} | {fused:,} |" in page


def measured(hardened, rate, trials):
    """How often damage could cause an internal failure on any input, whatever the damaged gates do."""
    damaged = np.random.default_rng(0).random((len(hardened.kinds), trials)) < rate
    return int(could_fail(hardened, damaged).sum())


@pytest.mark.parametrize("method", ["fused", "cable", None])
@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_measured_failures_over_all_inputs_stay_under_a_loose_bound(read, method, outputs):
    hardened = limen.harden(
        read(".bench", SMALL_NETLIST), fault_rate=0.1, max_failure=0.2, method=method, outputs=outputs
    )
    assert 0.02 < measured(hardened, 0.1, 4000) / 4000 < hardened.guarantee.failure_bound <= 0.2


@pytest.mark.parametrize("method", ["fused", "cable"])
def test_too_narrow_a_cable_is_caught(read, method):
    harden = partial(limen.harden, read(".bench", SMALL_NETLIST), fault_rate=0.1, method=method)
    width = harden(max_failure=0.02).guarantee.cable_width
    narrow = harden(width=width // 4 | 1)
    assert harden(width=width - 2).guarantee.failure_bound > 0.02
    assert 2 * 0.02 < measured(narrow, 0.1, 4000) / 4000 < narrow.guarantee.failure_bound
    assert limen.faults(narrow, fault_rate=0.1).internal_failure_rate_interval[0] > 0.02


@settings(max_examples=40)
@given(
    circuits(SMALL, summations=False, most_inputs=3, most_steps=6, most_terms=4),
    st.sampled_from(["fused", "cable", None]),
)
def test_random_circuits_fail_no_more_than_their_bounds(circuit, method):
    try:
        hardened = limen.harden(circuit, fault_rate=0.02, max_failure=0.05, method=method)
    except limen.LimenError:
        assume(False)
    assume(hardened.gates < 600)
    assert stats.binom.sf(measured(hardened, 0.02, 2000) - 1, 2000, hardened.guarantee.failure_bound) > 1e-4
