"""The constructions for symmetric functions and truth tables: every plan is right, its floors hold, and it is small."""

import itertools

import numpy as np
import pytest
from reference import all_inputs, evaluate, simulate

import limen
from limen.circuit.builder import Builder
from limen.circuit.truth import TruthTable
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


def inputs_of(values):
    return values.shape[1].bit_length() - 1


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


@pytest.mark.parametrize("bits", range(1, 7))
def test_every_plan_for_every_small_symmetric_function(bits):
    for values in itertools.product([False, True], repeat=bits + 1):
        check_every_symmetric_plan(np.array(values))


TABLES = {
    "random": noise(1, 2**7),
    "three outputs": noise(3, 2**6),
    "sparse": noise(2, 2**8, density=0.03),
    "dense": noise(1, 2**6, density=0.9),
    "sum": tabulated(lambda x: (x & 7) + (x >> 3), 6, 4),
    "comparison": tabulated(lambda x: (x & 7) >= (x >> 3), 6),
    "count": tabulated(np.bitwise_count, 5, 3),
    "ignored inputs": tabulated(lambda x: (x >> 1 ^ x >> 3 ^ x >> 4 & x >> 6) & 1, 7),
    "trivial outputs": np.array([[0] * 8, [1] * 8, [0, 1] * 4, [1, 0] * 4, *[[0, 1, 1, 0, 1, 0, 0, 0]] * 2], bool),
}


@pytest.mark.parametrize("budget", [ANY, Budget(AMPLE, 1, 2), Budget(3, 4, AMPLE)], ids=str)
@pytest.mark.parametrize("name", TABLES)
def test_every_table_plan(name, budget):
    check_every_table_plan(TABLES[name], budget)


@pytest.mark.parametrize("outputs", [1, 2])
def test_every_staircase_with_pages_lanes_or_a_dictionary(outputs):
    values = noise(outputs, 2**12)
    plans = [plan for plan in plans_for_table(values, ANY) if plan.weight > 2 and plan.depth > 2]
    assert {plan.name for plan in plans} == {"square", "steepsawtooth", "dictionary"}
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
    table, counts = noise(2, 2**7), noise(8, seed=3)
    x, y, z = all_inputs(3)
    given = np.array([x, 1 - y, x ^ z, x, 0 * x, 0 * x + 1, y])
    expected = [table[:, (given << np.arange(7)[:, None]).sum(axis=0)], counts[given.sum(axis=0)]]
    for plans, values in zip([plans_for_table(table, ANY), plans_for_counts(counts, ANY)], expected, strict=True):
        for plan in plans:
            builder = Builder()
            a, b, c = builder.input("a", 3)
            builder.output("out", plan.make(builder, [a, 1 - b, builder.xor(a, c), a, 0, 1, b]))
            assert (evaluate(builder.build(), all_inputs(3)) == values).all(), plan


@pytest.mark.parametrize("name", ["random", "three outputs", "sum"])
def test_loosening_a_limit_adds_no_gates(name):
    values, sizes = TABLES[name], {}
    for budget in itertools.starmap(Budget, itertools.product([2, 3, AMPLE], [1, 5, 256], [2, 9, AMPLE])):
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
