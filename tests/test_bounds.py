"""The bounds against exact arithmetic, against every possible damage, and against measured failures."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from reference import could_fail, every_damage
from scipy import stats
from strategies import SMALL, circuits

import limen
from limen.reliability.cable import Cable
from limen.reliability.fused import Fused
from limen.reliability.shapes import Shape, Survey, Values
from limen.reliability.tails import half_or_more, weighted_tails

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


def gates_for_one(method, shape, rate, gates):
    """In a circuit of so many gates of one shape, with the output votes left out."""
    survey = Survey(limen.Builder().build())
    survey.shapes[shape] = gates
    return method(survey, rate).least_width(1e-6) * method.gates_per_wire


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
    hardened = method(Survey(source), rate).apply(width, output_cables=True)
    damaged = every_damage(hardened)
    hits = damaged.sum(axis=0)
    exact = (rate**hits * (1 - rate) ** (hardened.gates - hits))[could_fail(hardened, damaged)].sum()
    assert exact <= hardened.guarantee.failure_bound + 1e-12 * (exact > 0.99)


def measured(hardened, rate, trials):
    """How often damage could cause an internal failure on any input, whatever the damaged gates do."""
    damaged = np.random.default_rng(0).random((len(hardened.kinds), trials)) < rate
    return int(could_fail(hardened, damaged).sum())


@pytest.mark.parametrize("method", ["fused", "cable"])
@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_measured_failures_over_all_inputs_stay_under_a_loose_bound(read, method, outputs):
    hardened = limen.harden(
        read(".bench", SMALL_NETLIST), fault_rate=0.1, max_failure=0.2, method=method, outputs=outputs
    )
    assert 0.02 < measured(hardened, 0.1, 4000) / 4000 < hardened.guarantee.failure_bound <= 0.2


@pytest.mark.parametrize("method", [Fused, Cable])
def test_too_narrow_a_cable_is_caught(read, method):
    plan = method(Survey(read(".bench", SMALL_NETLIST)), 0.1)
    width = plan.least_width(0.02)
    narrow = plan.apply(width // 4 | 1, output_cables=False)
    assert plan.failure_bound(width - plan.widths.step) > 0.02
    assert 2 * 0.02 < measured(narrow, 0.1, 4000) / 4000 < narrow.guarantee.failure_bound
    assert limen.faults(narrow, fault_rate=0.1).internal_failure_rate_interval[0] > 0.02


@settings(max_examples=40)
@given(
    circuits(SMALL, summations=False, most_inputs=3, most_steps=6, most_terms=4), st.sampled_from(["fused", "cable"])
)
def test_random_circuits_fail_no_more_than_their_bounds(circuit, method):
    try:
        hardened = limen.harden(circuit, fault_rate=0.02, max_failure=0.05, method=method)
    except limen.LimenError:
        assume(False)
    assume(hardened.gates < 600)
    assert stats.binom.sf(measured(hardened, 0.02, 2000) - 1, 2000, hardened.guarantee.failure_bound) > 1e-4
