"""The depth-size paper's constructions against integer arithmetic, and their plans against what gets built."""

import itertools
import random

import numpy as np
import pytest
from reference import all_inputs, simulate, truth_table

import limen
from limen.circuit.truth import TruthTable
from limen.constructions.paper import plans
from limen.constructions.paper.addition import lemma_4, theorem_7
from limen.constructions.paper.comparison import single_gate, theorem_6
from limen.constructions.paper.sums import corollary_2, lemma_3, multiple_sum, multiply, theorem_4
from limen.constructions.paper.symmetric import minnick, muroga, runs_of, telescope, theorem_1
from limen.constructions.paper.tables import corollary_1


def build(make, *widths):
    builder = limen.Builder()
    builder.output("out", make(builder, *(builder.input(f"x{i}", width) for i, width in enumerate(widths))))
    return builder.build()


def build_columns(plan, heights):
    def make(builder, wires):
        unused = iter(wires)
        return plan.make(builder, [list(itertools.islice(unused, height)) for height in heights])

    return build(make, max(sum(heights), 1))


def all_outputs(circuit):
    """The output as a number, on every input in order."""
    return (2 ** np.arange(circuit.outputs[0].width) @ truth_table(circuit)).tolist()


def outputs(circuit, cases):
    values = {f"x{i}": np.array(column, object) for i, column in enumerate(zip(*cases, strict=True))}
    return limen.Simulator(circuit).run(values)["out"].tolist()


def all_pairs(width):
    return [(a, b) for b in range(2**width) for a in range(2**width)]


def long_carries(width):
    """Pairs whose carry runs between any two places, or just fails to, and random ones."""
    rng, ones = random.Random(width), 2**width - 1
    cases = [(0, 0), (ones, ones)]
    for low in range(width):
        for high in (width, rng.randint(low + 1, width)):
            a = rng.getrandbits(width) | 1 << low
            b = (a ^ (2**high - 2**low)) & ones
            cases += [(a, b), (a, b | 1 << low), (2**high - 2**low, 1 << low), (a, rng.getrandbits(width))]
    return cases


def every_count(bits):
    rng = random.Random(bits)
    return [(sum(1 << i for i in rng.sample(range(bits), count)),) for count in range(bits + 1)]


def table_of(values):
    return TruthTable(np.array(values, bool), {"a": len(values[0]).bit_length() - 1}, {"out": len(values)})


def figures(circuit):
    metrics = limen.info(circuit)
    return metrics.depth, metrics.gates, metrics.max_weight


def slack(plan, circuit):
    """How far the circuit's gates, depth, weight and fan-in lie above the plan's floors."""
    built = limen.info(circuit)
    return (
        built.gates - plan.gates,
        built.depth - plan.depth,
        built.max_weight - plan.weight,
        built.max_fan_in - plan.fan_in,
    )


def build_exactly(plan, *widths):
    circuit = build(plan.make, *widths)
    inverter = {(1, 1, 1, 1)} if widths == (1,) else set()  # NOT of an input is free until it is an output
    assert slack(plan, circuit) in {(0, 0, 0, 0), *inverter}, plan
    return circuit


def test_lemma_1_takes_the_value_of_the_interval():
    starts, values = [1, 3, 4], [5, -2, 7, 0]

    def make(builder, bits):
        steps = [builder.at_least(builder.sum(bits), start) for start in starts]
        return builder.summation(telescope(builder, steps, values), 4)

    expected = [values[sum(x.bit_count() >= start for start in starts)] % 16 for x in range(32)]
    assert all_outputs(build(make, 5)) == expected


@pytest.mark.parametrize("bits", range(1, 7))
def test_every_small_symmetric_function(bits):
    for values in itertools.product([0, 1], repeat=bits + 1):
        for plan in plans.symmetric_plans(bits, runs_of(np.flatnonzero(values).tolist())):
            assert all_outputs(build_exactly(plan, bits)) == [values[x.bit_count()] for x in range(2**bits)]


@pytest.mark.parametrize(("bits", "density"), [(100, 0.1), (257, 0.5), (300, 0.95)])
def test_large_symmetric_functions_at_every_count(bits, density):
    values = np.random.default_rng(bits).random(bits + 1) < density
    for plan in plans.symmetric_plans(bits, runs_of(np.flatnonzero(values).tolist())):
        assert outputs(build_exactly(plan, bits), every_count(bits)) == values.tolist()


@pytest.mark.parametrize("seed", range(30))
def test_functions_of_a_weighted_sum_with_negative_weights(seed):
    rng = random.Random(seed)
    weights, constant = [rng.randint(-9, 9) for _ in range(rng.randint(1, 6))], rng.randint(-5, 5)
    ones = {value for value in range(-70, 70) if rng.random() < 0.5}  # some lie beyond the sum's range
    totals = (weights @ all_inputs(len(weights)) + constant).tolist()

    def outputs_of(construction, *arguments):
        def make(builder, bits):
            total = builder.sum(weight * bit for weight, bit in zip(weights, bits, strict=True)) + constant
            return construction(builder, [total], *arguments)

        return all_outputs(build(make, len(weights)))

    for construction in muroga, minnick, theorem_1:
        assert outputs_of(construction, runs_of(ones)) == [total in ones for total in totals]
    for place, layers in itertools.product(range(8), [1, 2, 4]):
        assert outputs_of(lemma_3, place, layers) == [total >> place & 1 for total in totals]


@pytest.mark.parametrize("bits", [*range(1, 19), 31, 32, 33, 64, 200])
def test_parity_and_popcount_at_every_count(bits):
    cases = [(x,) for x in range(2**bits)] if bits <= 10 else every_count(bits)
    for plan in plans.parity_plans(bits):
        assert outputs(build_exactly(plan, bits), cases) == [x.bit_count() % 2 for (x,) in cases]
    for plan in plans.popcount_plans(bits):
        circuit = build_exactly(plan, bits)
        assert outputs(circuit, cases) == [x.bit_count() for (x,) in cases]
        assert circuit.outputs[0].width == bits.bit_length()


@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_every_small_table(inputs):
    for values in itertools.product([0, 1], repeat=2**inputs):
        for plan in plans.table_plans(table_of([values])):
            assert all_outputs(build_exactly(plan, inputs)) == list(values)


@pytest.mark.parametrize("inputs", range(1, 8))
def test_tables_whose_outputs_share_gates(inputs):
    first, second = np.random.default_rng(inputs).random((2, 2**inputs)) < 0.5
    rows = np.arange(2**inputs)
    values = [first, second, first, ~first, first ^ (rows == rows[-2]), rows < 0, rows >= 0, rows > 2, rows <= 2]
    for plan in plans.table_plans(table_of(values)):
        circuit = build(plan.make, inputs)
        assert np.array_equal(truth_table(circuit), values)
        assert min(slack(plan, circuit)) >= 0


def test_corollary_1_on_a_large_table():
    values = np.random.default_rng(0).random(2**12) < 0.5
    circuit = build(lambda builder, bits: corollary_1(builder, bits, values), 12)
    assert np.array_equal(simulate(circuit, all_inputs(12)), [values])
    plan = plans.table_plans(table_of([values]))[-1]
    assert (plan.name, slack(plan, circuit)) == ("corollary-1", (0, 0, 0, 0))
    assert figures(circuit) == (3, 93, 2048)


@pytest.mark.parametrize("width", [1, 2, 3, 4, 5, 7, 8, 13, 33])
def test_comparison_and_addition(width):
    cases = all_pairs(width) if width <= 5 else long_carries(width)
    for plan in plans.addition_plans(width):
        circuit = build_exactly(plan, width, width)
        assert (outputs(circuit, cases), circuit.outputs[0].width) == ([a + b for a, b in cases], width + 1)
    cases = [(a, b ^ (2**width - 1)) for a, b in cases]  # a long carry becomes a long tie
    for plan in plans.comparison_plans(width):
        assert outputs(build_exactly(plan, width, width), cases) == [a >= b for a, b in cases]


def test_lemma_4_floors_are_exact_at_every_width():
    for width in range(1, 41):
        build_exactly(plans.addition_plans(width)[-1], width, width)


@pytest.mark.parametrize("seed", range(60))
def test_columns_of_any_heights(seed):
    rng = random.Random(seed)
    choices = rng.choice([[0, 1], [0, 1, 2, 3], [2], [3], [1, 4, 5], [0, 0, 6, 9], [17, 10], [0, 1, 40]])
    heights = rng.choices(choices, k=rng.randint(1, 14))
    width, wires = rng.randint(1, len(heights) + 7), max(sum(heights), 1)
    densities = np.linspace(0, 1, 300)
    inputs = all_inputs(wires) if wires <= 12 else np.random.default_rng(seed).random((wires, 300)) <= densities
    totals = np.repeat(2 ** np.arange(len(heights)), heights) @ inputs[: sum(heights)]
    for plan in plans.column_plans(heights, width):
        circuit = build_columns(plan, heights)
        assert np.array_equal(simulate(circuit, inputs), totals >> np.arange(width)[:, None] & 1)
        gates, depth, weight, fan_in = slack(plan, circuit)
        assert (gates, weight, min(depth, fan_in) >= 0) == (0, 0, True)


@pytest.mark.parametrize(("count", "width"), [(1, 1), (1, 5), (2, 1), (3, 4), (5, 7), (9, 9), (17, 12), (33, 10)])
@pytest.mark.parametrize("layers", [1, 3])
def test_multiple_sums_next_to_a_power_of_two(count, width, layers):
    rng, ones = random.Random(count), 2**width - 1
    cases = [[ones] * full + [0] * (count - full) for full in range(count + 1)]
    for _ in range(100):
        others = [rng.getrandbits(width) | rng.getrandbits(width) for _ in range(count - 1)]
        cases += [[*others, (offset - sum(others)) & ones] for offset in (-1, 0)]
    circuit = build(lambda builder, *numbers: multiple_sum(builder, numbers, layers), *[width] * count)
    assert outputs(circuit, cases) == [sum(case) for case in cases]


@pytest.mark.parametrize("width", [1, 2, 3, 4, 5, 11, 32])
@pytest.mark.parametrize("layers", [1, 2])
def test_products_next_to_a_power_of_two(width, layers):
    rng, ones = random.Random(width), 2**width - 1
    cases = all_pairs(width) if width <= 5 else long_carries(width)
    for power in range(2 * width):
        a = rng.randint(min(2**power // ones + 1, ones), min(2**power + 1, ones))
        cases += [(a, min(2**power // a + above, ones)) for above in (0, 1)]
    circuit = build(lambda builder, a, b: multiply(builder, a, b, layers), width, width)
    assert outputs(circuit, cases) == [a * b for a, b in cases]


@pytest.mark.parametrize("seed", range(25))
def test_operands_may_be_forms_repeats_and_constants(seed):
    rng = random.Random(seed)
    width, layers = rng.randint(1, 5), rng.randint(1, 3)
    picks = [rng.choices(range(8), k=width) for _ in "ab"]
    table, ones = np.array(rng.choices([False, True], k=2**width)), {0, 2, 3, 6, 8}

    def pool(x, y, z, xor):
        return [0 * x, 0 * x + 1, x, y, z, 1 - x, xor, 1 - xor]

    def outputs_of(construction):
        def make(builder, wires):
            bits = [0, 1, *pool(*wires, builder.xor(wires[0], wires[1]))[2:]]
            return construction(builder, *([bits[i] for i in pick] for pick in picks))

        return all_outputs(build(make, 3))

    x, y, z = all_inputs(3)
    operands = np.array(pool(x, y, z, x ^ y))[picks]
    (a, b), count = 2 ** np.arange(width) @ operands, operands.sum(axis=(0, 1))
    for construction, expected in [
        (single_gate, a >= b),
        (theorem_6, a >= b),
        (theorem_7, a + b),
        (lemma_4, a + b),
        (lambda builder, p, q: multiply(builder, p, q, layers), a * b),
        (lambda builder, p, q: theorem_4(builder, [p + q, [], q + p], 7, layers), 5 * count),
        (lambda builder, p, q: corollary_2(builder, [p + q], 4, layers), count),
        (lambda builder, p, q: corollary_1(builder, p, table), table[a]),
        (lambda builder, p, q: theorem_1(builder, p + q, runs_of(ones)), np.isin(count, list(ones))),
        (lambda builder, p, q: minnick(builder, p + q, runs_of(ones)), np.isin(count, list(ones))),
    ]:
        assert outputs_of(construction) == expected.tolist()


def test_lemma_3_needs_a_layer():
    with pytest.raises(limen.LimenError, match="the number of layers must be a whole number of at least 1, not 0"):
        build(lambda builder, bits: lemma_3(builder, bits, 0, 0), 4)


@pytest.mark.parametrize(
    ("family", "widths", "name", "expected"),
    [
        (plans.parity_plans, [11], "minnick", (2, 6, 2)),
        (plans.parity_plans, [11], "theorem-1", (3, 7, 4)),
        (plans.parity_plans, [36], "muroga", (2, 37, 1)),
        (plans.parity_plans, [36], "minnick", (2, 19, 2)),
        (plans.parity_plans, [36], "theorem-1", (3, 12, 6)),
        (plans.parity_plans, [1024], "minnick", (2, 513, 2)),
        (plans.parity_plans, [1024], "theorem-1", (3, 64, 32)),
        (plans.comparison_plans, [64, 64], "theorem-6", (3, 191, 1)),
        (plans.comparison_plans, [1024, 1024], "theorem-6", (3, 3071, 1)),
        (plans.addition_plans, [64, 64], "theorem-7", (3, 8321, 1)),
        (plans.addition_plans, [64, 64], "lemma-4", (7, 881, 1)),
        (plans.addition_plans, [256, 256], "lemma-4", (7, 4077, 1)),
    ],
)
def test_corrected_sizes(family, widths, name, expected):
    (plan,) = (plan for plan in family(widths[0]) if plan.name == name)
    assert figures(build_exactly(plan, *widths)) == expected


@pytest.mark.parametrize(("layers", "sum_gates", "product_gates"), [(1, 4367, 2633), (2, 1802, 2167), (3, 1504, 2091)])
def test_corrected_sizes_of_theorem_4(layers, sum_gates, product_gates):
    plan = plans.column_plans([64] * 64, 70)[layers - 1]
    total, product = build_columns(plan, [64] * 64), build(lambda *operands: multiply(*operands, layers), 32, 32)
    assert (figures(total), slack(plan, total)) == ((layers + 8, sum_gates, 2048), (0, 0, 0, 0))
    assert figures(product) == (layers + 9, product_gates, 512)


def test_plans_for_a_million_bits_need_no_building():
    bits = 10**6
    assert [plan.gates for plan in plans.parity_plans(bits)[:3]] == [bits + 1, bits // 2 + 1, 2000]
    assert plans.popcount_plans(bits)[-1].gates == bits.bit_length()
    assert [plan.depth for plan in (*plans.comparison_plans(bits), *plans.addition_plans(bits))] == [1, 3, 3, 7]
