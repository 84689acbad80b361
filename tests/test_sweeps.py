"""Sweeps, rankings, their commands, and the examples in docs/faults.md."""

import doctest
import json
import re
import shlex
import shutil
from fractions import Fraction
from math import comb
from pathlib import Path

import numpy as np
import pytest
from reference import all_inputs, node_values
from scipy import stats
from test_faults import BEHAVIOURS, EXAMPLE, chain

import limen
from limen.circuit.circuit import GATES
from limen.cli.main import main
from limen.measuring import ranking
from limen.measuring.sweeps import bound_at

PAGE = Path(__file__).parents[1] / "docs" / "faults.md"


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLE.parent, tmp_path / "examples")
    shutil.copy(EXAMPLE, tmp_path / "m.bench")
    monkeypatch.chdir(tmp_path)
    return lambda command: (main(shlex.split(command)), *capsys.readouterr())


def test_a_sweep_agrees_with_theory_and_with_single_campaigns():
    plain, triple, hardened = limen.sweep(chain(4), fault_rates=[0.2, 0.05], harden_at=0.05, trials=200_000)
    for point, rate in zip(triple.points, [0.05, 0.2], strict=True):
        spoiled = 1 - (1 - rate) ** 4
        expected = 3 * spoiled**2 - 2 * spoiled**3
        assert stats.binomtest(point.report.internal_failures, 200_000, expected).pvalue > 1e-4
    assert plain.points[1].report == limen.faults(chain(4), fault_rate=0.2, trials=200_000)
    assert [point.failure_bound for point in hardened.points] == [hardened.guarantee.failure_bound, None]
    assert hardened.points[0].report.internal_failures <= 2


def test_a_circuit_with_a_bound_is_swept_as_it_is():
    hardened = limen.harden(limen.load(EXAMPLE), fault_rate=0.1, max_failure=0.01)
    (curve,) = limen.sweep({"mine": hardened}, fault_rates=[0, 0.01, 0.5], trials=100)
    assert (curve.circuit, curve.variant, curve.gates) == ("mine", "hardened", hardened.gates)
    assert [point.report.internal_failures for point in curve.points] == [0, 0, 100]


@pytest.mark.parametrize(("gates", "least"), [(1, 1), (7, 7), (7, 1), (9, 5), (60, 30)])
def test_the_bound_holds_at_lower_rates(gates, least):
    def chance(rate):
        rate = Fraction(rate)
        return sum(comb(gates, k) * rate**k * (1 - rate) ** (gates - k) for k in range(least, gates + 1))

    guarantee = limen.Guarantee("cable", gates, 0.1, float(chance(0.1)) * (1 + 1e-12))
    for rate in (0, 1e-200, 1e-4, 0.03, 0.0999, 0.1):
        assert chance(rate) <= bound_at(guarantee, rate) <= guarantee.failure_bound


def test_points_without_failures_are_not_drawn_as_rates(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, *_, **__: figures.append(figure))
    (curve,) = limen.sweep(chain(2), fault_rates=[1e-9, 0.5], variants=["plain"], trials=1000)
    limen.plot_sweep([curve], tmp_path / "plot.svg")
    drawn = {line.get_marker(): line.get_ydata() for line in figures[0].axes[0].lines if len(line.get_ydata())}
    assert np.isnan(drawn["o"]).tolist() == [True, False]
    assert list(drawn["v"]) == [curve.points[0].report.internal_failure_rate_interval[1]]


def single_fault_errors(circuit, model, internal):
    """For each gate, [output, input vector]: whether it is wrong when that gate alone is damaged."""
    inputs, errors = all_inputs(circuit.input_count), {}
    right, _ = node_values(circuit, inputs)
    for node in np.flatnonzero(np.isin(circuit.kinds, GATES)).tolist():

        def damage(gate, wire, value, node=node):
            return BEHAVIOURS[model](value, right[wire]) if gate == node else value

        values = node_values(circuit, inputs, damage)[not internal]
        errors[node] = np.array([values[output] != right[output] for output in circuit.output_nodes])
    return errors


@pytest.mark.parametrize(("model", "internal"), [("malicious", False), ("stuck-0", True)])
def test_a_ranking_agrees_with_trying_every_gate_on_every_input(model, internal):
    circuit = limen.load(EXAMPLE)
    errors = single_fault_errors(circuit, model, internal)
    exact = {node: wrong.any(axis=0).mean() for node, wrong in errors.items()}
    everything, best = (limen.rank(circuit, top=top, model=model, internal=internal) for top in (1000, 10))
    assert sorted(gate.node for gate in everything) == list(exact)
    for gate in everything:
        assert stats.binomtest(gate.decisive, gate.trials, exact[gate.node]).pvalue > 1e-6
        assert gate.wrong_outputs * gate.importance == pytest.approx(errors[gate.node].sum(axis=0).mean(), abs=0.05)
    assert min(exact[gate.node] for gate in best) >= sorted(exact.values())[-10] - 0.02
    assert best == limen.rank(circuit, top=10, model=model, internal=internal, threads=3)


def test_among_other_faults_a_voter_matters_when_the_rest_are_split():
    builder = limen.Builder()
    (wire,) = builder.input("a")
    builder.output("vote", builder.gate(builder.sum(builder.gate(wire, 1) for _ in range(3)), 2))
    vote, *copies = limen.rank(builder.build(), fault_rate=0.2, trials=100_000)
    assert (vote.layer, vote.outputs) == (2, ("vote",))
    assert vote.importance == pytest.approx(1 - 3 * 0.2**2 + 2 * 0.2**3, abs=0.01)
    assert [(gate.layer, gate.outputs) for gate in copies] == [(1, ())] * 3
    assert [gate.importance for gate in copies] == pytest.approx([2 * 0.2 * 0.8 * 0.8] * 3, abs=0.01)


def test_a_summation_gate_is_named_by_its_bits():
    builder = limen.Builder()
    builder.output("count", builder.summation(builder.sum(builder.input("a", 3)), 2))
    (gate,) = limen.rank(builder.build())
    assert (gate.layer, gate.outputs, gate.wrong_outputs) == (1, ("count[0]", "count[1]"), 2)


def test_circuits_without_gates_and_with_too_many(monkeypatch):
    assert limen.rank(chain(0)) == []
    assert limen.faults(chain(0), fault_rate=0.5, any_input=True).upper.failures == 0
    monkeypatch.setattr(ranking, "MAX_GATES", 2)
    with pytest.raises(limen.LimenError, match="at most 2 gates, not 3"):
        limen.rank(chain(3))


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("faults m.bench --fault-rate 0.1 --trials 99", {"failure_rate", "upper", "any_input", "output_floor"}),
        ("sweep m.bench examples/multiplier.bench --fault-rates 0.01,0.1 --trials 99 -o p.svg", {"curves", "file"}),
        ("rank m.bench --top 2", {"ranking", "model", "fault_rate", "internal", "seed"}),
        (f"merge {Path(__file__).parent}/data/v1-results.jsonl", {"totals", "file"}),
    ],
)
def test_json_is_one_object(cli, command, keys):
    status, out, err = cli(f"{command} --json")
    assert (status, err) == (0, "")
    assert keys <= json.loads(out).keys()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("faults m.bench --fault-rate 0.1 --model flip --upper", "goes with the malicious model"),
        ("faults m.bench --fault-rate 0.1 --stop-failures 0", "failures to stop at must be"),
        ("faults m.bench --fault-rate 0.1 --results nowhere/r.jsonl", "nowhere/r.jsonl: No such file"),
        ("faults m.bench --fault-rate 0.1 --results m.bench", "line 1: this is not a row"),
        ("faults m.bench --fault-rate 0.1 --results examples", "Is a directory"),
        ("sweep m.bench --fault-rates 0.1,,", "takes numbers"),
        ("sweep m.bench --fault-rates 0.1,nan", "from 0 to 1, not nan"),
        ("sweep m.bench --variants double", "one of plain, triple, hardened"),
        ("sweep m.bench --variants hardened --harden-at 0.7", "m.bench, hardened: "),
        ("sweep m.bench -o plot.gif", "draws files that end in"),
        ("sweep m.bench --variants plain --fault-rates 0 -o p.png", "needs a fault rate above 0"),
        ("rank m.bench --top 0", "top must be"),
        ("rank m.bench --fault-rate 0.6", "from 0 to 0.5"),
        ("rank m.bench --trials 1e12", "the trials of each gate must be"),
        ("merge absent.jsonl", "absent.jsonl: No such file"),
    ],
)
def test_bad_input_gets_one_line(cli, command, message):
    status, out, err = cli(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_manuals_examples(cli):
    """The cluster's example is left to the test that starts one."""
    for command in re.findall(r"^limen (?!.*--scheduler)([^#\n]+)", PAGE.read_text("utf-8"), re.MULTILINE):
        assert cli(command)[0] == 0, command
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)
