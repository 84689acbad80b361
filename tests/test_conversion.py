"""Theorems 5.1 and 5.2 on every input, and the export that uses them."""

import json
import math
import random
import time
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from reference import flat_metrics, truth_table
from strategies import circuits

import limen
from limen.circuit.circuit import Kind
from limen.circuit.draft import Draft
from limen.circuit.validity import broken_rule
from limen.cli.main import main
from limen.conversion.summation import to_summation
from limen.conversion.threshold import to_threshold
from limen.reliability.candidates import Goal
from limen.reliability.summation import summation_candidate


def one_summation(weights, bias, positions):
    builder = limen.Builder()
    total = builder.sum(w * x for w, x in zip(weights, builder.input("a", len(weights)), strict=True)) + bias
    bits = builder.summation(total, max(positions) + 1)
    builder.output("out", [bits[position] for position in positions])
    return builder.build()


def hardened_adder(output_cables=False):
    source = limen.build("add", bits=2, max_depth=3)
    candidate = summation_candidate(source, Goal(0.01, 1, 3, output_cables))
    return source, replace(candidate.make(), guarantee=candidate.guarantee)


@settings(max_examples=80)
@given(circuits())
def test_to_summation_keeps_the_function_the_gates_and_the_depth(circuit):
    converted = to_summation(circuit)
    assert broken_rule(converted) is None
    assert Kind.THRESHOLD not in converted.kinds
    assert (converted.inputs, converted.outputs) == (circuit.inputs, circuit.outputs)
    assert flat_metrics(converted) == flat_metrics(circuit)
    assert truth_table(converted) == truth_table(circuit)


@settings(max_examples=120)
@given(circuits())
def test_to_threshold_keeps_the_function_within_three_times_the_depth(circuit):
    converted = to_threshold(circuit)
    assert broken_rule(converted) is None
    assert not np.isin(converted.kinds, (Kind.SUMMATION, Kind.BIT)).any()
    assert (converted.inputs, converted.outputs) == (circuit.inputs, circuit.outputs)
    assert flat_metrics(converted).depth <= 3 * flat_metrics(circuit).depth
    assert truth_table(converted) == truth_table(circuit)


@settings(max_examples=40)
@given(circuits(summations=False))
def test_a_round_trip_changes_no_figure(circuit):
    assert flat_metrics(to_threshold(to_summation(circuit))) == flat_metrics(circuit)


@pytest.mark.parametrize("seed", range(60))
def test_each_bit_takes_three_layers_and_few_gates_whatever_the_weights(seed):
    rng = random.Random(seed)
    count, length = rng.randint(1, 9), rng.choice([1, 2, 5, 70])
    weights = [rng.choice([1, 1, -1]) * rng.randint(1, 2**length) << rng.choice([0, 0, 3, 9]) for _ in range(count)]
    bias, positions = rng.randint(-(4**length), 4**length), rng.sample(range(length + 16), 12)
    converted = to_threshold(one_summation(weights, bias, positions))
    sums = [bias + sum(w for i, w in enumerate(weights) if x >> i & 1) for x in range(2**count)]
    assert truth_table(converted) == [[total >> position & 1 for total in sums] for position in positions]
    assert flat_metrics(converted).depth <= 3
    assert converted.gates <= len(positions) * math.sqrt(2 * count + 4)
    for position in positions:
        assert flat_metrics(to_threshold(one_summation(weights, bias, [position]))).max_weight <= count + 2 << position


def test_a_long_count_is_stored_once():
    converted = to_threshold(one_summation([1] * 5000, 0, range(13)))
    assert len(converted.sources) < 5000 + 3 * converted.gates
    assert limen.Simulator(converted).run({"a": 2**4321 - 1}) == {"out": 4321}


def test_a_bit_that_nothing_reads_costs_nothing_and_a_far_one_is_the_sign():
    shape, draft = one_summation([1, 1, 1], 0, [0]), Draft()
    first = draft.add(Kind.INPUT, {}, copies=3)
    gate = draft.add(Kind.SUMMATION, dict.fromkeys(range(first, first + 3), 1), -2)
    *_, far = (draft.add(Kind.BIT, {gate: 1}, position) for position in (0, 1, 10**30))
    converted = to_threshold(draft.finish(shape.inputs, shape.outputs, [2 * far]))
    assert (converted.gates, truth_table(converted)) == (1, [[1, 1, 1, 0, 1, 0, 0, 0]])


def test_too_large_a_conversion_is_refused_quickly():
    rng = random.Random(0)
    circuit = one_summation([rng.getrandbits(4000) for _ in range(4000)], 0, range(4000))
    start = time.process_time()
    with pytest.raises(limen.LimenError, match="stored terms, and the limit is"):
        to_threshold(circuit)
    assert time.process_time() - start < 2


@pytest.mark.parametrize("output_cables", [False, True])
def test_copies_stay_apart_and_the_bound_is_dropped(output_cables):
    source, hardened = hardened_adder(output_cables)
    summed, thresholded = to_summation(hardened), to_threshold(hardened)
    assert summed.gates == hardened.gates
    assert thresholded.gates == np.isin(hardened.kinds, (Kind.THRESHOLD, Kind.BIT)).sum()  # a gate for each majority
    for converted in (summed, thresholded):
        assert (converted.guarantee, converted.has_output_cables) == (None, output_cables)
        assert truth_table(converted) == truth_table(source)


def test_a_th_file_gets_threshold_gates(tmp_path):
    circuit = one_summation([3, -5, 2**80, 7], 1, [0, 1, 2, 80, 90])
    limen.save(circuit, tmp_path / "sum.th")
    assert truth_table(limen.load(tmp_path / "sum.th")) == truth_table(circuit)


@pytest.fixture
def export(tmp_path, capsys):
    """Runs the command, and gives its exit status and all that it printed."""

    def run(circuit, name, *options):
        limen.save(circuit, tmp_path / "source.limen")
        status = main(["export", str(tmp_path / "source.limen"), "-o", str(tmp_path / name), *options])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    "arguments", [["out.th"], ["out.limen", "--gates", "threshold"], ["out.limen", "--gates", "summation"]]
)
def test_export_says_that_a_converted_circuit_has_no_bound(export, tmp_path, arguments):
    source, hardened = hardened_adder()
    status, text = export(hardened, *arguments)
    assert status == 0
    assert "not covered by the bound" in " ".join(text.split())
    assert "proven bound" not in text
    fields, written = json.loads(export(hardened, *arguments, "--json")[1]), limen.load(tmp_path / arguments[0])
    assert (fields["converted"], fields["covered_by_bound"], "failure_bound" in fields) == (True, False, False)
    assert vars(limen.info(written)).items() <= fields.items()
    assert (written.guarantee, truth_table(written)) == (None, truth_table(source))


def test_export_keeps_the_bound_when_nothing_is_converted(export, tmp_path):
    _, hardened = hardened_adder()
    fields = json.loads(export(hardened, "out.limen", "--json")[1])
    assert (fields["converted"], fields["covered_by_bound"]) == (False, True)
    assert limen.load(tmp_path / "out.limen").guarantee == hardened.guarantee


@pytest.mark.parametrize(
    ("gates", "message"), [("summation", "holds threshold gates only"), ("nand", "one of threshold, summation")]
)
def test_export_refuses_gates_that_it_cannot_write(export, tmp_path, gates, message):
    status, text = export(hardened_adder()[0], "out.th", "--gates", gates)
    assert (status, message in text, (tmp_path / "out.th").exists()) == (2, True, False)
