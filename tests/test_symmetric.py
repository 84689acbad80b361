import itertools
import random

import numpy as np
import pytest
from reference import all_inputs, simulate, truth_table

import limen

METHODS = ["muroga", "minnick", "theorem-1"]


def figures(circuit):
    metrics = limen.info(circuit)
    return metrics.depth, metrics.gates, metrics.max_weight


@pytest.mark.parametrize("bits", range(1, 7))
def test_every_small_symmetric_function_is_right_and_paper_is_the_smallest(bits):
    ones = all_inputs(bits).sum(axis=0)
    for values in itertools.product([0, 1], repeat=bits + 1):
        counts = np.flatnonzero(values)
        built = [limen.build("symmetric", bits=bits, counts=counts, method=method) for method in METHODS]
        assert [truth_table(circuit) for circuit in built] == [[np.take(values, ones).tolist()]] * 3
        assert limen.build("symmetric", bits=bits, counts=counts, method="paper").gates == min(c.gates for c in built)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("bits", "density"), [(100, 0.1), (257, 0.5), (1024, 0.5), (300, 0.95)])
def test_large_symmetric_functions_are_right_at_every_count(method, bits, density):
    rng = np.random.default_rng(bits)
    values = rng.random(bits + 1) < density
    inputs = rng.permuted(np.arange(bits)[:, None] < np.arange(bits + 1), axis=0)
    circuit = limen.build("symmetric", bits=bits, counts=np.flatnonzero(values), method=method)
    assert np.array_equal(simulate(circuit, inputs), [values])


@pytest.mark.parametrize("bits", [1, 2, 11, 36, 1000])
def test_parity_and_majority_are_right_at_every_count(bits):
    values = [sum(1 << i for i in random.Random(k).sample(range(bits), k)) for k in range(bits + 1)]
    parity, majority = (limen.Simulator(limen.build(name, bits=bits)) for name in ("parity", "majority"))
    assert parity.run({"a": values})["out"].tolist() == [k % 2 for k in range(bits + 1)]
    assert majority.run({"a": values})["out"].tolist() == [2 * k >= bits for k in range(bits + 1)]


@pytest.mark.parametrize(
    ("bits", "method", "expected"),
    [
        (11, "minnick", (2, 6, 2)),
        (11, "theorem-1", (3, 7, 4)),
        (36, "muroga", (2, 37, 1)),
        (36, "minnick", (2, 19, 2)),
        (36, "theorem-1", (3, 12, 6)),
        (1024, "minnick", (2, 513, 2)),
        (1024, "theorem-1", (3, 64, 32)),
    ],
)
def test_parity_has_the_papers_corrected_sizes(bits, method, expected):
    assert figures(limen.build("parity", bits=bits, method=method)) == expected


def test_majority_is_one_gate():
    assert figures(limen.build("majority", bits=101)) == (1, 1, 1)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, (3, 12, 6)),
        ({"max_depth": 2}, (2, 19, 2)),
        ({"max_weight": 1}, (2, 37, 1)),
        ({"max_fan_in": 36}, (2, 37, 1)),
    ],
)
def test_limits_pick_the_construction(limits, expected):
    assert figures(limen.build("parity", bits=36, method="paper", **limits)) == expected


def test_weights_stay_within_16_bits_unless_more_are_allowed():
    options = {"bits": 70_000, "counts": [1, 69_999], "method": "paper"}
    default, heavy = (limen.build("symmetric", **options, max_weight=weight) for weight in (None, 10**6))
    assert (figures(default), figures(heavy)) == ((2, 5, 1), (2, 3, 69_998))
