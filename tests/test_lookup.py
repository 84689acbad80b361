"""The constructions for symmetric functions and truth tables: every plan is right, its floors hold, and it is small."""

import itertools

import numpy as np
import pytest
from reference import all_inputs, evaluate, simulate

import limen
from limen.circuit.builder import Builder
from limen.circuit.truth import TruthTable
from limen.constructions.lookup.line import inputs_of
from limen.constructions.lookup.plans import symmetric_plans, table_plans
from limen.constructions.paper.symmetric import runs_of
from limen.constructions.plan import AMPLE, Budget, on_wires

ANY = Budget(AMPLE, 2**32, AMPLE)


def noise(*shape, seed=0, density=0.5):
    return np.random.default_rng(seed).random(shape) < density


def tabulated(function, inputs, outputs=1):
    return function(np.arange(2**inputs)).astype(int) >> np.arange(outputs)[:, None] & 1 == 1


def plans_for_table(values, budget):
    return list(table_plans(TruthTable(values, {}, {}), budget))


def plans_for_counts(values, budget):
    return list(symmetric_plans(len(values) - 1, runs_of(np.flatnonzero(values).tolist()), budget))


def built(plan, inputs):
    """The plan's circuit and figures, which must reach its floors."""
    circuit = on_wires(plan.make, [inputs])
    figures = limen.info(circuit)
    assert plan.gates <= figures.gates, plan
    assert plan.fits(Budget(figures.depth, figures.max_weight, figures.max_fan_in)), plan
    return circuit, figures


def smallest(plans, inputs, budget):
    best = None
    for plan in sorted(plans, key=lambda plan: plan.gates):
        if best and plan.gates >= best[1].gates:
            break
        circuit, figures = built(plan, inputs)
        reached = (figures.depth, figures.max_weight, figures.max_fan_in)
        if all(map(int.__le__, reached, budget)) and (not best or figures.gates < best[1].gates):
            best = circuit, figures
    return best


def every_count(bits):
    """One input with each number of ones, which lie in a shuffled order."""
    return (np.random.default_rng(0).permutation(bits)[:, None] < np.arange(bits + 1)).astype(np.uint8)


def table_gates(values, budget):
    circuit, figures = smallest(plans_for_table(values, budget), inputs_of(values), budget)
    assert (simulate(circuit, all_inputs(inputs_of(values))) == values).all()
    return figures.gates


def symmetric_gates(values, budget):
    circuit, figures = smallest(plans_for_counts(values, budget), len(values) - 1, budget)
    assert (simulate(circuit, every_count(len(values) - 1)) == values).all()
    return figures.gates


def check_every_table_plan(values, budget=ANY):
    plans = plans_for_table(values, budget)
    assert plans
    for plan in plans:
        assert (evaluate(built(plan, inputs_of(values))[0], all_inputs(inputs_of(values))) == values).all(), plan


def check_every_symmetric_plan(values, budget=ANY):
    plans = plans_for_counts(values, budget)
    assert plans
    for plan in plans:
        assert (evaluate(built(plan, len(values) - 1)[0], every_count(len(values) - 1)) == values).all(), plan


@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_every_plan_for_every_small_table(inputs):
    for values in itertools.product([False, True], repeat=2**inputs):
        check_every_table_plan(np.array([values]))


@pytest.mark.parametrize("bits", range(1, 6))
def test_every_plan_for_every_small_symmetric_function(bits):
    for values in itertools.product([False, True], repeat=bits + 1):
        check_every_symmetric_plan(np.array(values))


TABLES = {
    "random": noise(1, 2**6),
    "three outputs": noise(3, 2**4),
    "sparse": noise(1, 2**8, density=0.03),
    "dense": noise(1, 2**5, density=0.9),
    "sum": tabulated(lambda x: (x & 3) + (x >> 2), 4, 3),
    "comparison": tabulated(lambda x: (x & 7) >= (x >> 3), 6),
    "count": tabulated(np.bitwise_count, 5, 3),
    "ignored inputs": tabulated(lambda x: (x >> 1 ^ x >> 3 ^ x >> 4 & x >> 6) & 1, 7),
    "trivial outputs": np.array([[0] * 8, [1] * 8, [0, 1] * 4, [1, 0] * 4, *[[0, 1, 1, 0, 1, 0, 0, 0]] * 2], bool),
}


@pytest.mark.parametrize("budget", [ANY, Budget(AMPLE, 1, 2), Budget(3, 4, AMPLE)], ids=str)
@pytest.mark.parametrize("name", TABLES)
def test_every_table_plan(name, budget):
    check_every_table_plan(TABLES[name], budget)


def test_every_staircase_with_pages_lanes_or_a_dictionary():
    values = noise(2, 2**12)
    plans = [plan for plan in plans_for_table(values, ANY) if plan.weight > 2 and plan.gates < 200]
    assert {plan.name for plan in plans} == {"square staircase", "sawtooth staircase", "dictionary staircase"}
    for plan in plans:
        assert (simulate(built(plan, 12)[0], all_inputs(12)) == values).all(), plan


@pytest.mark.parametrize("weight", [1, 3, 2**16])
@pytest.mark.parametrize(
    "values",
    [noise(61), noise(101, seed=1), noise(201, density=0.04), np.arange(91) % 3 == 1, np.resize(noise(7), 80)],
    ids=["60", "100", "sparse", "mod 3", "period 7"],
)
def test_every_symmetric_plan(values, weight):
    check_every_symmetric_plan(values, ANY._replace(weight=weight))


def test_plans_take_forms_repeats_and_constants():
    table, counts = noise(2, 2**5), noise(6, seed=3)
    x, y, z = all_inputs(3)
    given = np.array([x, 1 - y, x ^ z, x, 0 * x + 1])
    expected = [table[:, (given << np.arange(5)[:, None]).sum(axis=0)], counts[given.sum(axis=0)]]
    for plans, values in zip([plans_for_table(table, ANY), plans_for_counts(counts, ANY)], expected, strict=True):
        for plan in plans:
            builder = Builder()
            a, b, c = builder.input("a", 3)
            builder.output("out", plan.make(builder, [a, 1 - b, builder.xor(a, c), a, 1]))
            assert (evaluate(builder.build(), all_inputs(3)) == values).all(), plan


@pytest.mark.parametrize("name", ["dense", "three outputs"])
def test_loosening_a_limit_adds_no_gates(name):
    values, sizes = TABLES[name], {}
    for budget in itertools.starmap(Budget, itertools.product([2, 3, AMPLE], [1, 5, 256], [2, 7, AMPLE])):
        if best := smallest(plans_for_table(values, budget), inputs_of(values), budget):
            sizes[budget] = best[1].gates
    assert {Budget(2, 1, AMPLE), Budget(AMPLE, 1, 2)} <= sizes.keys()
    for tight, loose in itertools.product(sizes, repeat=2):
        assert sizes[loose] <= sizes[tight] or not all(map(int.__le__, tight, loose))


def test_a_threshold_function_is_one_gate_with_the_least_weights():
    bits = all_inputs(10)
    values = (np.array([[13, -21, 8, 5, -3, 2, 1, 1, 34, -55]]) * 7 + 1) @ bits >= 40
    _, figures = smallest(plans_for_table(values, ANY), 10, ANY)
    assert (table_gates(values, ANY), figures.max_weight <= 55 * 7 + 1) == (1, True)
    _, figures = smallest(plans_for_table(TABLES["comparison"], ANY), 6, ANY)
    assert (figures.gates, figures.max_weight) == (1, 4)


@pytest.mark.parametrize(
    ("values", "budget", "gates"),
    [
        (noise(101), Budget(3, 256, AMPLE), 11),
        (noise(1025), Budget(3, 256, AMPLE), 35),
        (noise(1025), Budget(3, 16, AMPLE), 110),
        (noise(2**13), Budget(4, 2**16, AMPLE), 96),
        (np.arange(1001) % 3 == 0, Budget(3, 256, AMPLE), 36),
        (np.arange(1001) % 3 == 0, Budget(AMPLE, 1024, AMPLE), 10),
        (np.arange(37) % 2 == 1, Budget(3, 256, AMPLE), 8),
        (np.arange(3001) == 5, Budget(2, 8, AMPLE), 2),
        (np.arange(3001) == 2995, Budget(2, 8, AMPLE), 2),
    ],
)
def test_sizes_of_symmetric_functions(values, budget, gates):
    assert symmetric_gates(values, budget) <= gates


def test_depth_2_takes_a_gate_for_each_run_or_for_each_space_between_runs():
    values = noise(1025)
    rises, falls = (np.count_nonzero(np.diff(values.astype(int)) == way) for way in (1, -1))
    assert symmetric_gates(values, Budget(2, 256, AMPLE)) == min(rises, falls) + 1


@pytest.mark.parametrize(
    ("values", "budget", "gates"),
    [
        (noise(1, 2**4), ANY, 3),
        (noise(1, 2**6), ANY, 7),
        (noise(8, 2**8), ANY, 73),
        (noise(1, 2**10), Budget(2, 1, AMPLE), 192),
        (noise(1, 2**10), Budget(AMPLE, 1, 2), 460),
        (noise(1, 2**12), Budget(6, 1, 16), 280),
        (noise(1, 2**16), Budget(3, 1, AMPLE), 513),
        (noise(1, 2**16), Budget(3, 64, AMPLE), 420),
        (noise(1, 2**16), Budget(3, 2**16, AMPLE), 265),
        (noise(1, 2**16), Budget(4, 2**16, AMPLE), 237),
        (tabulated(lambda x: np.bitwise_count(x) & 1, 12), ANY, 4),
        (tabulated(lambda x: x & 63 == x >> 6, 12), Budget(2, 1, AMPLE), 13),
        (tabulated(lambda x: (x & 63) + (x >> 6), 12, 7), Budget(AMPLE, 2, 3), 38),
        (TABLES["trivial outputs"], ANY, 3),
    ],
)
def test_sizes_of_tables(values, budget, gates):
    assert table_gates(values, budget) <= gates


@pytest.mark.parametrize(("depth", "gates"), [(3, 1052), (4, 835)])
def test_size_of_a_table_of_20_inputs(depth, gates):
    values, budget = noise(1, 2**20), Budget(depth, 2**16, AMPLE)
    most_promising = min(plans_for_table(values, budget), key=lambda plan: plan.gates)
    circuit, figures = smallest([most_promising], 20, budget)
    assert (simulate(circuit, all_inputs(20)) == values).all()
    assert figures.gates <= gates
