"""A program's circuit gives what the same function gives on Python's integers."""

import itertools
import random
import re

import numpy as np
import pytest
from reference import evaluate, flat_metrics

import limen
from limen.circuit.validity import broken_rule
from limen.programs import concat, lookup, popcount, rotate_left, rotate_right, select, sort

SQUARES = [n * n - 20 for n in range(11)]
LIMITS = [{}, {"max_weight": 1}, {"max_fan_in": 2}, {"max_weight": 3, "max_fan_in": 7}]

OPERATIONS = {
    "sums": lambda a, b: [a + b, a - b, -a, 7 - a, 3 * a - 15 * b + 2, (a + b & 7) + (b - a << 1) & 7, abs(a - 3)],
    "products": lambda a, b: [a * b, a * a, a * b - b * b + 1, b**3, a * b & 7],
    "division": lambda a, b: [*divmod(a, select(b, b, 3)), a // (b | 1), 29 % (b | 2)],
    "division by constants": lambda a, b: [*divmod(a, 3), *divmod(a * b, -5), a // 4, a % 4, a // -1, b % 100],
    "comparisons": lambda a, b: [a < b, a <= b, a > b, a >= b, a == b, a != b, a == 5, a + a < b + 3, a > 2, b < 99],
    "logic": lambda a, b: [a & b, a | b, a ^ b, ~a, a & ~b ^ a >> 1, a & -3, (a | b) & (a >> 1 | b >> 1) & a >> 2],
    "shifts": lambda a, b: [a << 2, a >> 1, a >> 9, a << (b & 3), a >> (b & 7), 1 << (b & 3)],
    "rotations": lambda a, b: [rotate_left(a, 1, 4), rotate_right(a, 7, 5), rotate_left(a, b, 3), rotate_left(5, b, 4)],
    "choices": lambda a, b: [select(a > b, a, b), *select(a & b, (a, 1), (-3, b)), concat([a, 1, b], 3)],
    "tables": lambda a, b: [lookup(SQUARES, a % 11), lookup([a, 4, b, -1], b & 3), lookup(SQUARES, ~a & 6 | 1)],
    "counts": lambda a, b: [popcount(a & 15), a.bit_count(), popcount(a - b & 63) & 1, popcount(a * b & 255) >= 3],
    "sorting": lambda a, b: sort([a, 2, b, a ^ b]),
}


def values_of(width, signed):
    return range(-signed << width - 1, 1 << width - signed)


def check(function, bits, signed=(), rows=None, **limits):
    """On every input, unless some are given. The evaluator and the figures owe nothing to the code under test."""
    circuit = limen.program(function, bits=bits, signed=signed, **limits)
    assert broken_rule(circuit) is None
    rows = rows or list(itertools.product(*(values_of(port.width, port.signed) for port in circuit.inputs)))
    wires = [[row[i] >> k & 1 for row in rows] for i, port in enumerate(circuit.inputs) for k in range(port.width)]
    bits_out = evaluate(circuit, np.array(wires)).astype(object)
    columns = [
        sum(
            bits_out[at] * (-1 if port.signed and at == port.positions[-1] else 1) << k
            for k, at in enumerate(port.positions)
        )
        for port in circuit.outputs
    ]
    assert [list(row) for row in zip(*columns, strict=True)] == [list(function(*row)) for row in rows]
    figures = flat_metrics(circuit)
    for name, limit in limits.items():
        assert getattr(figures, "depth" if name == "max_depth" else name) <= limit
    return figures


@pytest.mark.parametrize("limits", LIMITS[:3], ids=str)
@pytest.mark.parametrize("signed", [(), "a", True], ids=str)
@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation(name, signed, limits):
    check(OPERATIONS[name], [4, 3], signed, **limits)


def random_program(seed):
    def function(a, b, c):
        rng, pool = random.Random(seed), [a, b, c]
        for _ in range(6):
            operation = rng.choice(list(OPERATIONS.values()))
            x, y = rng.choice(pool[-3:]), rng.choice([*pool, rng.randrange(-9, 20)])
            results = operation(x + 0, y % 16 - 4)  # a bool becomes an integer
            pool.append(rng.choice(results) % rng.choice([4, 32, 64, 11]) - rng.choice([0, 0, 5]))
        return [*pool[-2:], pool[-3] + a + b]

    return function


def nearest_limits(function, **request):
    with pytest.raises(limen.LimenError, match="out of reach") as caught:
        limen.program(function, **request)
    options = [re.findall(r"--([a-z-]+) (\d+)", option) for option in str(caught.value).split(", or ")]
    return [{name.replace("-", "_"): int(value) for name, value in option} for option in options]


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_at_their_least_depth_and_with_some_to_spare(seed):
    function, limits, signed = random_program(seed), LIMITS[seed % 4], "b" if seed % 3 else ()
    least = nearest_limits(function, bits=[3, 3, 2], signed=signed, max_depth=1, **limits)[0]["max_depth"]
    tight, loose = (check(function, [3, 3, 2], signed, max_depth=depth, **limits) for depth in (least, least + 9))
    assert loose.gates <= tight.gates


@pytest.mark.parametrize("limits", [{}, {"max_weight": 64}, {"max_weight": 8, "max_fan_in": 16}], ids=str)
def test_wide_words(limits):
    def function(a, b):
        return [a + b, a < b, a >= 2**69 + 12345, a == b, (a & 0xFFFFF) * (b >> 55), a % 1000, popcount(a) & 1]

    rng = random.Random(0)
    rows = [(a, rng.choice([a, a + 1, rng.getrandbits(70)])) for a in (rng.getrandbits(70) for _ in range(20))]
    check(function, 70, rows=[*rows, (2**70 - 1, 2**70 - 1), (2**69 + 12345, 0), (2**69 + 12344, 0)], **limits)


def test_each_nearest_limit_works():
    def function(a, b):
        return [(a ^ b) + a > 9]

    limits = {"max_depth": 2, "max_weight": 2}
    options = nearest_limits(function, bits=4, **limits)
    assert [list(option) for option in options] == [["max_depth"], ["max_weight"]]
    for option in options:
        check(function, 4, **limits | option)
    assert nearest_limits(function, bits=4, max_fan_in=1) == [{"max_fan_in": 2}]


def test_weights_pass_the_usual_limit_only_for_a_stated_depth():
    assert limen.info(limen.program(lambda a, b: a >= b, bits=64)).max_weight <= 2**16
    assert limen.program(lambda a, b: a >= b, bits=64, max_depth=1).gates == 1


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("add", lambda a, b: a + b),
        ("subtract", lambda a, b: a - b),
        ("multiply", lambda a, b: a * b),
        ("compare", lambda a, b: a >= b),
        ("equal", lambda a, b: a == b),
    ],
)
@pytest.mark.parametrize("limits", [{"max_depth": 5}, {"max_depth": 30, "max_fan_in": 4}], ids=str)
def test_one_operation_costs_what_build_does(name, function, limits):
    assert limen.program(function, bits=10, **limits).gates <= limen.build(name, bits=10, **limits).gates


@pytest.mark.parametrize("signed", [False, True])
def test_a_wide_product_gains_from_karatsuba(signed):
    rng, values = random.Random(0), values_of(24, signed)
    rows = [(values[0], values[0]), (values[-1], values[-1]), *((rng.choice(values),) * 2 for _ in range(9))]
    figures = check(lambda a, b: [a * b], 24, signed, [*rows, (values[0], values[-1])], max_depth=8)
    assert figures.gates == limen.build("multiply", bits=24, signed=signed, max_depth=8).gates


def test_masks_made_from_one_bit_are_free():
    assert check(lambda a: [-(a & 1) & 0xB7, 0xEDB8 * (a >> 1), 5 - 5 * (1 - (a & 1))], 2).gates == 0


def test_a_chain_of_additions_is_one_sum():
    def masked(words):
        total = 0
        for word in words:
            total = (total + word) & 0xFF
        return total

    whole = limen.build("sum", bits=8, operands=20, max_depth=4).gates
    assert limen.program(lambda words: sum(words), bits={"words": [8] * 20}, max_depth=4).gates == whole
    assert limen.program(masked, bits={"words": [8] * 20}, max_depth=4).gates < whole


def test_a_weighted_vote_is_one_gate():
    assert check(lambda a, b, c: [3 * a - 2 * b + popcount(c) >= 4], 3).gates == 1


def test_xors_stay_forms_and_share_their_parities():
    def function(a, b, c, d):
        shared = a[0] ^ a[1] ^ a[2] ^ a[3] ^ a[4]
        return [(shared ^ b) & c, (shared ^ c) & d]

    figures = limen.info(limen.program(function, bits=[5, 1, 1, 1]))
    assert (figures.gates, figures.depth) == (2 + 2 * 2, 3)


def test_a_numpy_matrix_multiplies_a_list_of_words():
    check(lambda a, b: np.array([[1, -2], [3, 5]]) @ [a, b] + 1, 3)


def test_slices():
    circuit = limen.program(
        lambda a: [a[0], a[-1], a[2:5], a[5:], a[:12], a[::-1], a[20], sum(a), len(a), (-a)[4:12]], bits=8
    )
    assert [port.width for port in circuit.outputs] == [1, 1, 3, 3, 12, 8, 1, 4, 4, 8]
    results = limen.Simulator(circuit).run({"a": 0b10110100})
    assert list(results.values()) == [0, 1, 0b101, 0b101, 0b10110100, 0b00101101, 0, 4, 8, -0b10110100 >> 4 & 255]


def test_dividing_by_a_word_that_is_zero():
    circuit = limen.program(lambda a, b: divmod(a, b), bits=4)
    assert limen.Simulator(circuit).run({"a": 9, "b": 0}) == {"out0": 15, "out1": 9}


def test_ports():
    def function(row, grid, *, bias, scale=3):
        return {"total": np.int64(scale) * sum(row) + bias, "copy": grid}

    circuit = limen.program(function, bits={"row": [2, 3], "grid": [[1], [4]], "bias": 2}, signed=["bias"])
    values = {"row0": 3, "row1": 7, "grid0_0": 1, "grid1_0": 9, "bias": -2}
    assert [port.name for port in circuit.inputs] == list(values)
    assert limen.Simulator(circuit).run(values) == {"total": 28, "copy0_0": 1, "copy1_0": 9}


def test_a_long_chain_needs_no_recursion():
    def function(a):
        x = a
        for i in range(3000):
            x = x ^ x >> 1 & a if i % 2 else x + a & 3
        return [x]

    check(function, 2)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda a: 1 if a > 3 else 0, {}, r"`if`.*write select\(condition, if_true, if_false\)"),
        (lambda a: max(a, 3), {}, "write select"),
        (lambda a: SQUARES[a], {}, r"write lookup\(table, word\)"),
        (lambda a: {1: 2}[a], {}, "write lookup"),
        (lambda a: a / 2, {}, "divide them with //"),
        (lambda a: a * 0.5, {}, "words and integers, not with float"),
        (lambda a: a // 0, {}, "divides by 0"),
        (lambda a: a << a - 3, {}, "must not be negative"),
        (lambda a: a << 10**12, {}, "at most 65,536 bits"),
        (lambda a: a + 1, {"bits": 20_000}, "a term of a sum must be .* to 16,384"),
        (lambda a: a // 3, {"bits": 8000}, "bits that a sum or a product adds up"),
        (lambda a: a[3:3], {}, "must hold a bit"),
        (lambda a: popcount(~a), {}, "never negative"),
        (lambda a: lookup(SQUARES, a), {}, "must stay from 0 to 10"),
        (lambda a: None, {}, "must be a word or an integer, not NoneType"),
        (lambda a: [], {}, "at least one word"),
        (lambda a: a, {"bits": 0}, "the width of a must be"),
        (lambda a: a, {"bits": [4, 4]}, "one width for each of the parameters"),
        (lambda a: a, {"bits": {"b": 4}}, "bits names 'b'"),
        (lambda a, b: a, {"bits": {"b": 4}}, "must give a width for a"),
        (lambda a: a, {"signed": ["b"]}, "signed names 'b'"),
        (lambda a: a, {"max_depth": 0}, "max depth must be"),
        (5, {}, "must be a function"),
    ],
)
def test_misuse_is_named(function, options, message):
    with pytest.raises(limen.LimenError, match=message):
        limen.program(function, **{"bits": 4} | options)


def test_a_word_stays_in_its_program():
    kept = []
    limen.program(lambda a: kept.append(a) or a, bits=2)
    with pytest.raises(limen.LimenError, match="not from another"):
        limen.program(lambda a: a + kept[0], bits=2)
