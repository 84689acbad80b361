"""Verdicts, against integer arithmetic and against the truth tables of a plain evaluator."""

import random
import time
from dataclasses import replace

import arithmetic
import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import circuits

import limen
from limen.circuit.circuit import Kind
from limen.circuit.origin import with_origin
from limen.proof.deadline import Deadline
from limen.proof.exhaustion import Exhaustion
from limen.proof.extremes import with_plain_extremes
from limen.proof.miter import miter_of
from limen.proof.pairs import Wiring, side_by_side
from limen.proof.references import reference_for
from limen.proof.sampling import compare_by_simulation
from limen.proof.splitting import exhaust_by_cases
from limen.proof.sweeping import Sweeper

ON_NUMBERS = ["compare", "equal", "add", "subtract", "multiply", "divide"]


def made(function, **widths):
    """A circuit whose output is `function(builder, *ports)`."""
    builder = limen.Builder()
    builder.output("out", function(builder, *(builder.input(name, width) for name, width in widths.items())))
    return builder.build()


def nudged(circuit, rng):
    """One gate's threshold is off by one."""
    biases = circuit.biases.copy()
    biases[rng.choice(np.flatnonzero(circuit.kinds == Kind.THRESHOLD))] += rng.choice([-1, 1])
    return replace(circuit, biases=biases)


def is_exactly(builder, bits, value):
    return builder.at_least(builder.sum(bit if value >> i & 1 else 1 - bit for i, bit in enumerate(bits)), len(bits))


def assert_differ(verdict, one, other):
    assert (verdict.verdict, bool(verdict)) == ("different", False)
    ours, theirs = limen.Simulator(one).run(verdict.counterexample), limen.Simulator(other).run(verdict.counterexample)
    assert (
        verdict.differences == {name: (ours[name], theirs[name]) for name in ours if ours[name] != theirs[name]} != {}
    )


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize(
    ("function", "bits"),
    [
        *((function, bits) for function in ON_NUMBERS for bits in [(1, 1), (4, 4), (5, 2), (2, 5)]),
        *((function, bits) for function in ["sum", "sort"] for bits in [(3,), (3, 1, 4), (2,) * 5, (1,) * 11]),
    ],
)
def test_functions_of_numbers(function, bits, signed):
    circuit = limen.build(function, bits=bits, signed=signed)
    arithmetic.assert_computes(reference_for(circuit), function, signed)
    assert limen.verify(circuit)


@pytest.mark.parametrize(
    ("function", "details"),
    [
        ("parity", {}),
        ("popcount", {}),
        ("majority", {}),
        ("majority", {"weights": [3, 1, 4, 1, 5, 9, 2, 7]}),
        ("symmetric", {"counts": [0, 2, 3, 4, 8]}),
        ("symmetric", {"counts": []}),
        ("symmetric", {"counts": [5, 6, 17], "weights": [3, 1, 4, 1, 5, 9, 2, 6]}),
    ],
)
def test_functions_of_counts(function, details):
    circuit = limen.build(function, bits=8, **details)
    arithmetic.assert_computes(reference_for(circuit), function, **details)
    assert limen.verify(circuit).function == function
    assert limen.verify(circuit)


def test_a_table_is_held_against_its_record():
    values = [3, 0, 2, 2, 1, 0, 0, 0]
    circuit = limen.build("table", table=values)
    assert circuit.origin.operands == {"rows": ["11", "0d"]}
    assert limen.verify(circuit)
    verdict = limen.verify(with_origin(circuit, "table", {"rows": ["11", "4d"]}))
    assert (verdict.counterexample, verdict.differences) == ({"a": 6}, {"out": (0, 2)})
    with pytest.raises(limen.LimenError, match="does not record its table"):
        limen.verify(with_origin(circuit, "table", {}))


@pytest.mark.parametrize(
    ("function", "operands"),
    [
        ("add", {"bits": "x"}),
        ("add", {"colour": 1}),
        ("_pick", {"bits": 2}),
        ("table", {"rows": ["z"]}),
        ("add", {"bits": 3}),
    ],
)
def test_a_damaged_record_is_refused(function, operands):
    with pytest.raises(limen.LimenError, match=r"record .* is damaged"):
        limen.verify(with_origin(limen.build("add", bits=2), function, operands))


@pytest.mark.parametrize(
    ("function", "request_", "method"),
    [
        ("parity", {"bits": 3000}, "sum"),
        ("symmetric", {"weights": [7, 11, 100] * 20, "counts": [18, 500, 501]}, "sum"),
        ("multiply", {"bits": 10}, "exhaustive"),
        ("add", {"bits": 64}, "sat"),
        ("add", {"bits": 24, "method": "paper"}, "sat"),
        ("compare", {"bits": 128, "signed": True}, "sat"),
    ],
)
def test_the_method_suits_the_circuit_and_finds_edited_gates(function, request_, method):
    circuit, rng = limen.build(function, **request_), random.Random(0)
    verdict = limen.verify(circuit)
    assert (verdict.verdict, verdict.method) == ("proved", method)
    edits = [nudged(circuit, rng) for _ in range(6)]
    wrong = [(verdict, edited) for edited in edits if not (verdict := limen.verify(edited))]
    assert wrong
    for verdict, edited in wrong:
        assert_differ(verdict, edited, circuit)


@settings(max_examples=120)
@given(circuits(), st.randoms(use_true_random=False))
def test_each_method_agrees_with_truth_tables(circuit, rng):
    other = limen.to_threshold(circuit) if max(map(abs, circuit.weights), default=0) < 50 else circuit
    other = nudged(other, rng) if Kind.THRESHOLD in other.kinds else other
    differs = np.not_equal(reference.truth_table(circuit), reference.truth_table(other)).any(axis=0)
    miter = miter_of(side_by_side([Wiring.straight(circuit), Wiring.straight(other)]))
    for vector in (Exhaustion(miter, 1).run(Deadline()), Sweeper(miter, circuit.inputs).run(Deadline())):
        assert differs[sum(bit << i for i, bit in enumerate(vector))] if vector is not None else not differs.any()
    assert bool(limen.verify(circuit, other)) == (not differs.any())


@pytest.mark.parametrize("seed", range(6))
def test_tests_of_a_shared_sums_extremes_become_plain_gates(seed):
    def every_threshold(builder, a):
        rng = random.Random(seed)
        inner = builder.sum(rng.choice([-2, -1, 1, 3]) * bit for bit in a[:9])
        outer = builder.sum([rng.choice([-2, 1]) * inner, *(rng.choice([-2, 2]) * bit for bit in a[2:])])
        sums = [inner, outer, 5 * inner - a[0] - 2 * a[9], a[3] - 3 * outer + 40 * inner]
        ends = [(total, [*range(total.low, total.low + 7), *range(total.high - 6, total.high + 1)]) for total in sums]
        return [builder.at_least(total, threshold) for total, thresholds in ends for threshold in thresholds]

    circuit = made(every_threshold, a=10)
    plain = with_plain_extremes(circuit)
    assert plain.gates > circuit.gates
    assert reference.truth_table(plain) == reference.truth_table(circuit)


def test_the_solver_alone_agrees_with_trying_every_input(monkeypatch):
    monkeypatch.setattr("limen.proof.sweeping._FIRST_BATCHES", 0)
    one, other = (limen.build("divide", bits=5, max_fan_in=fan_in) for fan_in in (None, 4))
    rng, answers = random.Random(1), set()
    for _ in range(25):
        miter = miter_of(side_by_side([Wiring.straight(nudged(one, rng)), Wiring.straight(other)]))
        answers.add(is_equal := Exhaustion(miter, 1).run(Deadline()) is None)
        assert (Sweeper(miter, one.inputs).run(Deadline()) is None) == is_equal
        assert (exhaust_by_cases(Exhaustion(miter, 1), Deadline(), None) is None) == is_equal
    assert answers == {False, True}


@pytest.mark.parametrize("secret", [0, 0x9E3779B97F, 2**40 - 1])
def test_a_fault_on_one_input_of_2_to_the_40_is_found(secret):
    def faulty(builder, a, b):
        bits = limen.functions.multiply(builder, a, b)
        return [*bits[:17], builder.xor(bits[17], is_exactly(builder, a + b, secret)), *bits[18:]]

    verdict = limen.verify(made(faulty, a=20, b=20), made(limen.functions.multiply, a=20, b=20))
    assert verdict.counterexample == {"a": secret % 2**20, "b": secret >> 20}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("secret", [0, 2**17 + 2, 0x5A5A5A5, 2**27 - 1])
def test_trying_every_input_misses_none(secret, threads):
    needle, hay = made(lambda builder, _, a: is_exactly(builder, a, secret), _=30, a=27), made(lambda *_: 0, _=30, a=27)
    verdict = limen.verify(needle, hay, threads=threads)
    assert verdict.counterexample == {"_": 0, "a": secret}
    miter = miter_of(side_by_side([Wiring.straight(needle), Wiring.straight(hay)]))
    whole, expected = Exhaustion(miter, threads), [0] * 30 + [secret >> i & 1 for i in range(27)]
    assert whole.run(Deadline()) == exhaust_by_cases(whole, Deadline(), None) == expected


def test_only_values_that_a_sum_can_take_count():
    weights = [-10, 15, 6] * 12

    def at_least(threshold):
        return made(
            lambda builder, a: builder.at_least(builder.sum(map(limen.Form.__mul__, a, weights)), threshold), a=36
        )

    assert limen.verify(at_least(-119), at_least(-114)).method == "sum"  # the least values are -120 and -114
    assert limen.verify(at_least(-119), at_least(-114))
    assert_differ(limen.verify(at_least(-119), at_least(-113)), at_least(-119), at_least(-113))


def test_a_second_sum_is_not_taken_for_the_first():
    def skewed(builder, a):
        return builder.at_least(builder.sum(a[:20]) + builder.sum(a[20:]) + a[7], 20)

    def halved(builder, a):
        return builder.at_least(builder.sum(a[:20]) + builder.sum(a[20:]), 20)

    majority = limen.build("majority", bits=40)
    assert limen.verify(majority, made(halved, a=40)).method == "sum"
    assert_differ(limen.verify(majority, made(skewed, a=40)), majority, made(skewed, a=40))


@pytest.mark.parametrize("options", [{}, {"method": "summation"}, {"method": "cable", "outputs": "cables"}])
def test_a_hardened_circuit_equals_its_source(options):
    source = limen.build("add", bits=24)
    assert limen.verify(limen.harden(source, fault_rate=0.01, max_failure=1e-3, **options), source)


def test_the_time_limit_stops_the_solver():
    circuit, start = limen.build("multiply", bits=26), time.process_time()
    verdict = limen.verify(circuit, time_limit=1)
    assert (verdict.verdict, verdict.method, verdict.counterexample, bool(verdict)) == ("unknown", None, None, False)
    assert time.process_time() - start < 30  # without a limit it would never end


@pytest.mark.parametrize("limit", [0, -1, float("nan")])
def test_a_bad_time_limit_is_refused(limit):
    with pytest.raises(limen.LimenError, match="time limit"):
        limen.verify(limen.build("add", bits=2), time_limit=limit)


def test_ports_match_by_name_or_else_by_position():
    def minus(builder, a, b):
        return limen.functions.subtract(builder, a, b)

    ours, swapped = made(minus, a=3, b=5), made(lambda builder, b, a: minus(builder, a, b), b=5, a=3)
    assert limen.verify(ours, swapped).matched_by == {"inputs": "name", "outputs": "name"}
    assert limen.verify(ours, swapped)
    assert limen.verify(ours, made(minus, x=3, y=5)).matched_by == {"inputs": "position", "outputs": "name"}
    assert limen.verify(ours, made(minus, x=3, y=5))
    verdict = limen.verify(ours, other := made(minus, y=5, x=3))
    assert limen.Simulator(other).run(verdict.other_counterexample)["out"] == verdict.differences["out"][1]
    with pytest.raises(limen.LimenError, match="as many input wires, not 8 and 9"):
        limen.verify(ours, made(minus, a=4, b=5))


def test_names_match_in_any_order_and_grouping(read):
    ours = read(".bench", "INPUT(a[0])\nINPUT(c)\nINPUT(a[1])\nOUTPUT(y)\nOUTPUT(z)\ny=AND(a[0],c)\nz=NOT(a[1])")
    theirs = "INPUT(c)\nINPUT(a[1])\nINPUT(a[0])\nOUTPUT(z)\nOUTPUT(y)\ny=%s(a[0],c)\nz=NOT(a[1])"
    assert limen.verify(ours, read(".bench", theirs % "AND"))
    verdict = limen.verify(ours, other := read(".bench", theirs % "OR"))
    assert_differ(verdict, ours, other)
    assert verdict.other_counterexample == verdict.counterexample
    builder = limen.Builder()
    (high,), (c,), (low,) = (builder.input(name) for name in ("a[1]", "c", "a[0]"))
    builder.output("y", builder.at_least(low + c, 2))
    builder.output("z", 1 - high)
    assert limen.verify(ours, builder.build())


@pytest.mark.parametrize(
    ("kind", "allowed"),
    [("f", "0001"), ("fd", "00--"), ("fr", "0--1"), ("fdr", "00--"), ("r", "0111"), ("dr", "01--")],
)
def test_dont_cares(read, kind, allowed):
    """`allowed` has the value for the inputs 00, 01, 10 and 11, where the last is listed both as 1 and as open."""
    table = read(".pla", f".i 2\n.o 1\n.type {kind}\n00 0\n1- -\n11 1\n")
    for function in range(16):
        values = f"{function:04b}"
        other = read(".pla", ".i 2\n.o 1\n" + "".join(f"{x:02b} {value}\n" for x, value in enumerate(values)))
        fits = all(wanted in ("-", value) for wanted, value in zip(allowed, values, strict=True))
        assert bool(limen.verify(table, other)) == bool(limen.verify(other, table)) == fits


def test_dont_cares_follow_their_ports(read):
    table = read(".pla", ".i 2\n.o 2\n.ilb a b\n.ob y z\n10 -1\n")
    other = ".i 2\n.o 2\n.ilb b a\n.ob z y\n01 11\n"
    assert limen.verify(read(".pla", other), table).dont_cares
    assert limen.verify(read(".pla", other), table)
    assert limen.verify(read(".pla", other.replace("01 11", "01 01")), table).differences == {"z": (0, 1)}


def test_comparing_by_simulation_says_what_it_covered():
    small = compare_by_simulation(limen.build("add", bits=4), limen.build("add", bits=4, max_fan_in=3))
    assert (small.vectors, small.is_exhaustive, small.counterexample) == (256, True, None)
    large = compare_by_simulation(limen.build("add", bits=40), limen.build("add", bits=40, max_fan_in=3))
    assert (large.vectors > 10**5, large.is_exhaustive, large.counterexample) == (True, False, None)


@pytest.mark.parametrize(
    "rare",
    [
        lambda builder, a, b: limen.functions.equal(builder, a, b),
        lambda builder, a, b: limen.functions.equal(builder, a, [1 - bit for bit in b]),
        lambda builder, a, b: builder.at_least(builder.sum(a + b), 197),
        lambda builder, a, b: is_exactly(builder, a + b, 1 << 77),
    ],
)
def test_structured_vectors_reach_what_random_ones_never_would(rare):
    circuit = made(rare, a=100, b=100)
    vector = compare_by_simulation(circuit, made(lambda *_: 0, a=100, b=100)).counterexample
    assert reference.evaluate(circuit, np.array(vector)[:, None]).tolist() == [[1]]


def test_a_built_circuit_keeps_its_function_through_compiling_and_hardening():
    circuit = limen.compile(limen.build("multiply", bits=3), max_fan_in=4, effort=0.05)
    verdict = limen.verify(limen.harden(circuit, fault_rate=0.01, max_failure=0.01))
    assert (verdict.verdict, verdict.function) == ("proved", "multiply")
