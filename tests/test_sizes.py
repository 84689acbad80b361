"""The sizes that Limen has reached, each on a circuit that is checked on hard cases."""

import numpy as np
import pytest
from arithmetic import assert_computes

import limen

ANY = 2**1000
# function, bits, weight limit, and for each depth (the least size known before Limen, Limen's)
SIZES = [
    ("parity", 36, 256, {2: (19, 19), 3: (8, 8), 4: (7, 7)}),
    ("parity", 1024, 256, {2: (513, 513), 3: (45, 45), 4: (23, 23)}),
    ("compare", 64, 256, {2: (14, 14), 3: (13, 13), 4: (12, 12), 5: (11, 11), 6: (10, 10), 8: (8, 8)}),
    ("compare", 1024, 256, {3: (236, 234), 4: (236, 233), 5: (231, 231), 6: (228, 228), 8: (224, 224)}),
    ("add", 64, 256, {3: (150, 146), 4: (123, 111), 5: (109, 97), 6: (98, 91), 8: (90, 85)}),
    ("add", 256, 256, {3: (1182, 1072), 4: (578, 547), 5: (451, 441), 6: (402, 397), 8: (376, 367)}),
    ("sum", 64, 2**16, {3: (1920, 1501), 4: (834, 675), 5: (444, 395), 6: (344, 303), 8: (243, 226)}),
    ("multiply", 16, 2**16, {4: (465, 389), 5: (382, 354), 6: (355, 334), 8: (324, 299)}),
    ("multiply", 32, 2**16, {4: (1728, 1582), 5: (1465, 1342), 6: (1286, 1164), 8: (1207, 982)}),
    ("multiply", 32, ANY, {3: (2080, 2078), 4: (1418, 1370), 5: (1255, 1199), 6: (1204, 1035), 8: (1163, 945)}),
    ("multiply", 64, 2**16, {4: (6597, 6122), 5: (5537, 5087), 6: (4809, 4278), 8: (4541, 3464)}),
]


@pytest.mark.parametrize(
    ("function", "bits", "weight", "depth", "ceiling", "reached"),
    [(function, bits, weight, depth, *sizes) for function, bits, weight, row in SIZES for depth, sizes in row.items()],
    ids=lambda value: "any" if value == ANY else None,
)
def test_sizes(function, bits, weight, depth, ceiling, reached):
    design = limen.design(function, bits=bits, max_depth=depth, max_weight=weight)
    metrics = limen.info(design.circuit)
    assert metrics.gates == reached <= ceiling
    assert metrics.depth <= depth and metrics.max_weight <= weight
    if metrics.wires < 250_000:
        assert_computes(design.circuit, function)


@pytest.mark.parametrize(("depth", "gates"), [(3, 1414), (4, 237)])
def test_parity_of_a_million_bits(depth, gates):
    assert limen.build("parity", bits=10**6, max_depth=depth, max_weight=2**16).gates == gates


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_symmetric_function(seed):
    values = np.random.default_rng(seed).integers(2, size=1025)
    counts, changes = set(np.flatnonzero(values).tolist()), np.diff(values).tolist()
    at_depth_2 = min(changes.count(1), changes.count(-1)) + 1  # about 256, give or take 8
    for depth, ceiling in ((2, at_depth_2), (3, 36)):
        circuit = limen.build("symmetric", bits=1024, counts=counts, max_depth=depth, max_weight=256)
        assert circuit.gates <= ceiling
        assert_computes(circuit, "symmetric", counts=counts)
