"""Every function is right and within its limits, whatever they are, and looser limits never cost gates."""

import re
import shlex

import pytest
from arithmetic import assert_computes
from hypothesis import given, settings
from hypothesis import strategies as st

import limen
from limen.circuit.limits import Limits
from limen.constructions.bisection import least_value
from limen.constructions.planner import planner_for

WIDEST = {"compare": 80, "equal": 80, "add": 70, "subtract": 40, "sum": 8, "multiply": 13, "divide": 7, "sort": 6}
COUNTING = ["parity", "popcount", "majority", "symmetric", "table"]
FUNCTIONS = [*COUNTING, *WIDEST]
LIMITS = {
    "max_depth": [1, 2, 3, 4, 5, 6, 8, 12, 20, 40, 500],
    "max_weight": [1, 2, 3, 4, 8, 15, 64, 256, 2**16, 2**200],
    "max_fan_in": [2, 3, 4, 5, 8, 16, 64, 10**6],
}


@st.composite
def operands(draw, function):
    if function == "table":
        bits = draw(st.integers(1, 5))
        values = st.integers(0, draw(st.sampled_from([0, 1, 1, 7])))
        return {"table": draw(st.lists(values, min_size=2**bits, max_size=2**bits))}
    if function in COUNTING:
        options = {"bits": (most := draw(st.integers(1, 40)))}
        if function in ("majority", "symmetric") and draw(st.booleans()):
            options = {"weights": draw(st.lists(st.integers(1, 9), min_size=1, max_size=7))}
            most = sum(options["weights"])
        return options | ({"counts": draw(st.sets(st.integers(0, most)))} if function == "symmetric" else {})
    count, width = draw(st.integers(1, 6)) if function in ("sum", "sort") else 2, st.integers(1, WIDEST[function])
    widths = draw(width.map(lambda n: [n] * count) | st.lists(width, min_size=count, max_size=count))
    return {"bits": widths, "signed": draw(st.booleans())}


def build_or_none(function, **options):
    try:
        return limen.build(function, **options)
    except limen.LimenError as error:
        assert "out of reach" in str(error) or "no construction" in str(error)
        return None


def check(circuit, function, given_operands, limits):
    assert_computes(circuit, function, **{name: value for name, value in given_operands.items() if name != "bits"})
    metrics = limen.info(circuit)
    figures = {"max_depth": metrics.depth, "max_weight": metrics.max_weight, "max_fan_in": metrics.max_fan_in}
    assert all(figures[name] <= limit for name, limit in limits.items())


@pytest.mark.parametrize("function", FUNCTIONS)
@settings(max_examples=12)
@given(data=st.data())
def test_looser_limits_give_right_circuits_that_are_no_larger(function, data):
    given_operands = data.draw(operands(function))
    limits = {name: data.draw(st.sampled_from(values)) for name, values in LIMITS.items()}
    planner, _ = planner_for(function, given_operands)
    fewest = float("inf")
    for name in data.draw(st.permutations(list(LIMITS))):
        for value in [limits[name], *(value for value in LIMITS[name] if value > limits[name])][::2]:
            found = planner.within(Limits(**(limits := limits | {name: value})))
            gates = found[1].circuit.gates if found else float("inf")
            assert gates <= fewest
            if gates < fewest:
                check(found[1].circuit, function, given_operands, limits)
            fewest = gates


@pytest.mark.parametrize("function", FUNCTIONS)
@settings(max_examples=5)
@given(data=st.data())
def test_the_tightest_weight_and_fan_in_can_always_be_met(function, data):
    given_operands = data.draw(operands(function))
    limits = data.draw(st.sampled_from([{}, {"max_weight": 1}, {"max_fan_in": 2}, {"max_weight": 1, "max_fan_in": 3}]))
    check(limen.build(function, **given_operands, **limits), function, given_operands, limits)


@pytest.mark.parametrize("function", [name for name in FUNCTIONS if name not in ("equal", "divide", "sort")])
@settings(max_examples=6)
@given(data=st.data())
def test_the_default_is_no_larger_than_the_paper_within_its_figures(function, data):
    given_operands = data.draw(operands(function))
    paper = limen.build(function, **given_operands, method="paper", max_depth=data.draw(st.sampled_from([12, 16])))
    check(paper, function, given_operands, {})
    metrics = limen.info(paper)
    figures = {"max_depth": metrics.depth, "max_weight": metrics.max_weight, "max_fan_in": metrics.max_fan_in}
    limits = {name: max(figure, 1) for name, figure in figures.items()}
    assert limen.build(function, **given_operands, **limits).gates <= paper.gates


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("function", WIDEST)
def test_the_smallest_operands(function, signed):
    for widths in ([1, 1], [1, 2], [3, 1], [2, 2]):
        assert_computes(limen.build(function, bits=widths, signed=signed), function, signed)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("multiply", {"bits": 48, "signed": True, "max_depth": 9}),
        ("multiply", {"bits": [61, 25], "max_depth": 9, "max_weight": 100}),
        ("multiply", {"bits": 24, "max_fan_in": 40, "max_depth": 10}),
        ("add", {"bits": [150, 9], "signed": True, "max_depth": 4, "max_weight": 16}),
        ("subtract", {"bits": 100, "max_depth": 3, "max_weight": 2}),
        ("compare", {"bits": 300, "max_depth": 3, "max_weight": 1}),
        ("compare", {"bits": [300, 40], "signed": True, "max_depth": 4, "max_weight": 7}),
        ("divide", {"bits": [24, 12], "signed": True}),
        ("divide", {"bits": 24, "max_depth": 16}),
        ("sort", {"bits": 20, "operands": 11, "signed": True}),
        ("sort", {"bits": 6, "operands": 13, "max_fan_in": 3}),
        ("popcount", {"bits": 1000, "max_fan_in": 50, "max_depth": 9}),
        ("majority", {"bits": 256, "max_fan_in": 7, "max_depth": 40}),
    ],
)
def test_large_operands_on_hard_cases(function, options):
    limits = {name: value for name, value in options.items() if name in LIMITS}
    check(limen.build(function, **options), function, {"signed": options.get("signed", False)}, limits)


@pytest.mark.parametrize(
    ("function", "options", "nearest"),
    [
        ("parity", {"bits": 36, "max_depth": 1}, "--max-depth 2"),
        ("parity", {"bits": 4, "max_fan_in": 1}, "--max-fan-in 2"),
        ("compare", {"bits": 20, "max_depth": 1, "max_weight": 9}, "--max-depth 2, or --max-weight 524288"),
        ("compare", {"bits": 4, "max_depth": 1, "max_fan_in": 3}, "--max-depth 3, or --max-fan-in 8"),
        ("multiply", {"bits": 8, "method": "paper", "max_depth": 4}, "--max-depth 10"),
    ],
)
def test_limits_out_of_reach_name_the_nearest_that_work(function, options, nearest):
    with pytest.raises(limen.LimenError, match=f"the nearest: {re.escape(nearest)}$"):
        limen.build(function, **options)
    for option, value in map(shlex.split, nearest.split(", or ")):
        name = option[2:].replace("-", "_")
        assert build_or_none(function, **options | {name: int(value)})
        assert not build_or_none(function, **options | {name: int(value) - 1})


@given(least=st.integers(1, 2**70) | st.integers(1, 100), start=st.integers(1, 50))
def test_the_search_for_a_least_value(least, start):
    assert least_value(lambda value: value >= least, start, 2**80) == max(least, start)


def test_unstated_limits_are_shallow_and_light_where_that_will_do():
    light, heavy = limen.design("compare", bits=64), limen.design("compare", bits=64, max_depth=1)
    assert (light.limits, light.metrics.max_weight) == (Limits(3, 2**16), 2**16)
    assert (heavy.limits, heavy.circuit.gates) == (Limits(1), 1)


@pytest.mark.parametrize("name", ["max_weight", "max_fan_in"])
def test_an_unstated_depth_does_not_undo_a_looser_limit(name):
    gates = [limen.build("add", bits=20, **{name: limit}).gates for limit in LIMITS[name]]
    assert gates == sorted(gates, reverse=True)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("add", {}, "needs the width"),
        ("add", {"bits": [4, 4, 4]}, "takes one width or 2, not 3"),
        ("parity", {"bits": 4, "signed": True}, "--signed is for compare"),
        ("sort", {"bits": 4, "method": "paper"}, "the paper has no construction for sort"),
        ("add", {"bits": 4, "method": "theorem-1"}, "one of paper, theorem-7, lemma-4"),
        ("multiply", {"bits": 10**6}, "from 1 to 1,024"),
        ("sort", {"bits": 1000}, "at least .* gates"),
        ("table", {"table": [0, 1, 1, 0], "bits": 3}, "needs 8 values"),
        ("symmetric", {"weights": [1, 0], "counts": [1]}, "a weight must be"),
    ],
)
def test_bad_requests(function, options, message):
    with pytest.raises(limen.LimenError, match=message):
        limen.build(function, **options)
