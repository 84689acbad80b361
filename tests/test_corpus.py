"""Public netlists, against integer arithmetic and against ABC."""

import math
import random
import subprocess

import numpy as np
import pytest
from reference import evaluate, simulate

import limen


@pytest.fixture(scope="module")
def c6288(corpus):
    return limen.load(corpus / "iscas85" / "c6288.bench")


def random_run(circuit, words=40):
    inputs = np.random.default_rng(0).integers(0, 2**64, (circuit.input_count, words), np.uint64)
    return limen.Simulator(circuit).run_packed(inputs)


def test_c6288_multiplies(c6288):
    inputs = np.random.default_rng(0).integers(0, 2, (32, 5000))
    places = 1 << np.arange(16)
    swapped_top = 1 << np.array([*range(30), 31, 30])
    assert np.array_equal(swapped_top @ simulate(c6288, inputs), (places @ inputs[:16]) * (places @ inputs[16:]))
    assert (c6288.gates, limen.info(c6288).depth) == (2416, 124)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("adder", lambda a, b: {"f": (a + b) % 2**128, "cOut": (a + b) >> 128}),
        ("multiplier", lambda a, b: {"f": a * b}),
        ("div", lambda a, b: {"quotient": a // b, "remainder": a % b}),
        ("sqrt", lambda a: {"asqrt": math.isqrt(a)}),
        ("voter", lambda A: {"maj": int(A.bit_count() > 500)}),
    ],
)
def test_epfl_arithmetic(corpus, name, function):
    rng, simulator = random.Random(name), limen.Simulator(limen.load(corpus / "epfl" / f"{name}.aig"))
    for _ in range(100):
        values = {
            port.name: rng.getrandbits(rng.choice([port.width, port.width // 2])) | 1
            for port in simulator.circuit.inputs
        }
        assert simulator.run(values) == function(**values)


@pytest.mark.parametrize("name", ["c17", "c432", "c432_threabc", "c499", "c880", "c2670", "c6288", "c7552"])
def test_bench_files_agree_with_abcs_reading(corpus, abc, tmp_path, name):
    (tmp_path / "in.bench").write_bytes((corpus / "iscas85" / f"{name}.bench").read_bytes())
    script = "read in.bench; strash; &get; &w abc.aig; if -K 4; write_bench abc.bench"
    subprocess.run([abc, "-c", script], cwd=tmp_path, check=True, capture_output=True)
    ours, as_ands, as_tables = (
        random_run(limen.load(tmp_path / file)) for file in ("in.bench", "abc.aig", "abc.bench")
    )
    assert np.array_equal(ours, as_ands)
    assert np.array_equal(ours, as_tables)


@pytest.mark.parametrize(
    ("mapped", "source", "gates", "depth"),
    [
        ("c432.synth1m.th", "iscas85/c432.bench", 57, 9),
        ("ctrl.synth1.th", "epfl/ctrl.aig", 50, 2),
        ("router.synth1m.th", "epfl/router.aig", 35, 5),
    ],
)
def test_threabcs_results_have_its_figures_and_equal_their_sources(corpus, mapped, source, gates, depth):
    circuit = limen.load(corpus / "th" / mapped)
    assert (circuit.gates, limen.info(circuit).depth) == (gates, depth)
    assert np.array_equal(random_run(circuit), random_run(limen.load(corpus / source)))


def test_the_other_files_agree_with_the_reference(corpus):
    small = [corpus / "epfl" / f"{name}.aig" for name in ("bar", "dec", "i2c", "int2float")]
    for path in [*corpus.glob("aag/*"), *corpus.glob("th/*"), *small]:
        circuit = limen.load(path)
        inputs = np.random.default_rng(0).integers(0, 2, (circuit.input_count, 64))
        assert np.array_equal(simulate(circuit, inputs), evaluate(circuit, inputs)), path


@pytest.mark.parametrize("name", ["s27.bench", "s298.bench", "toggle-re.aag"])
def test_sequential_files_are_refused(corpus, name):
    with pytest.raises(limen.LimenError, match=r"line \d+: the netlist has latches"):
        limen.load(corpus / "sequential" / name)


def test_c6288_under_flips_has_its_known_failure_rate(c6288):
    assert round(limen.faults(c6288, model="flip", fault_rate=0.001, trials=10**7).failure_rate, 3) == 0.879


@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_c6288_survives_the_loss_of_every_tenth_gate(c6288, outputs):
    hardened = limen.harden(c6288, fault_rate=0.1, max_failure=1e-6, outputs=outputs)
    assert 50 * hardened.gates <= 4_851_360
    assert np.array_equal(random_run(hardened), random_run(c6288))
    plain, report = (limen.faults(circuit, fault_rate=0.1, trials=10**6, upper=False) for circuit in (c6288, hardened))
    assert plain.internal_failure_rate > 0.999
    assert report.internal_failures <= 5
    if outputs == "cables":
        assert report.failures <= 5
    else:
        assert report.failure_rate == pytest.approx(1 - 0.9**32, abs=0.001)


@pytest.mark.parametrize("name", ["c17", "c432", "c499", "c880", "c2670", "c7552"])
def test_every_iscas_circuit_hardens(corpus, name):
    source = limen.load(corpus / "iscas85" / f"{name}.bench")
    hardened = limen.harden(source, fault_rate=0.1, max_failure=1e-6)
    assert np.array_equal(random_run(hardened), random_run(source))
    for model in ("malicious", "flip", "stuck-0", "stuck-1") if hardened.gates < 50_000 else ["malicious"]:
        assert limen.faults(hardened, fault_rate=0.1, model=model, trials=100_000, upper=False).internal_failures <= 2
