"""Matrices, PyTorch, ONNX and NIR, each run in the library that takes it."""

import json
import re
import subprocess
import sys

import nir
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from exporting import ODD_NAMES, SAMPLES, heavy, sample, vectors
from hypothesis import given, settings
from scipy.sparse import csr_array
from snntorch.import_nir import import_from_nir
from strategies import SMALL, circuits

import limen
from limen.cli.main import main

FORMS = ["compact", "layered", "relu"]


def in_matrices(circuit, inputs, encoding="01", sparse=False):
    values = inputs.T if encoding == "01" else 2 * inputs.T - 1
    for weights, bias in limen.to_matrices(circuit, encoding, sparse):
        sums = weights @ values + bias[:, None]
        values = (sums >= 0).astype(int) if encoding == "01" else np.sign(sums)
    return values.T if encoding == "01" else (values.T + 1) / 2


def in_torch(circuit, inputs, form):
    return limen.to_torch(circuit, form)(torch.tensor(inputs, dtype=torch.float32)).numpy()


def in_onnxruntime(circuit, inputs, form):
    model = limen.to_onnx(circuit, form)
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return session.run(["outputs"], {"inputs": inputs.astype(np.float32)})[0]


def check_everywhere(circuit):
    inputs, outputs = vectors(circuit)
    for form in FORMS:
        assert np.array_equal(in_torch(circuit, inputs, form), outputs)
        assert np.array_equal(in_onnxruntime(circuit, inputs, form), outputs)
    for encoding, sparse in (("01", True), ("pm1", True)):
        assert np.array_equal(in_matrices(circuit, inputs, encoding, sparse), outputs)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("dense", [True, False])
def test_samples(name, dense, monkeypatch):
    if not dense:
        monkeypatch.setattr("limen.exports.stages.MAX_DENSE_ENTRIES", 0)
    check_everywhere(sample(name))


@settings(max_examples=25)
@given(circuits(SMALL))
def test_random_circuits(circuit):
    check_everywhere(circuit)


@pytest.mark.parametrize(("bits", "number"), [(10, torch.float32), (11, torch.float64), (24, torch.float64)])
def test_float32_is_used_only_where_tf32_is_exact_too(bits, number):
    assert {p.dtype for p in limen.to_torch(heavy(bits)).parameters()} == {number}
    check_everywhere(heavy(bits))


def test_int64_takes_over_from_float64():
    inputs, outputs = vectors(heavy(58))
    assert np.array_equal(in_matrices(heavy(58), inputs, "pm1"), outputs)
    for form in ("compact", "layered"):
        assert np.array_equal(in_onnxruntime(heavy(58), inputs, form), outputs)


@pytest.mark.parametrize(
    "export",
    [limen.to_matrices, limen.to_nir, limen.to_onnx, limen.to_torch, lambda circuit: limen.to_torch(circuit, "relu")],
)
def test_a_refusal_names_a_weight_that_will_do(export):
    for bits in (62, 63, 2000):
        with pytest.raises(limen.LimenError, match="not exact in"):
            export(heavy(bits))
    with pytest.raises(limen.LimenError) as refusal:
        export(limen.build("compare", bits=80, max_depth=1, max_weight=2**80))
    weight = int(re.search(r"--max-weight (\d+)$", str(refusal.value))[1])
    assert export(limen.build("compare", bits=80, max_weight=weight))


def test_the_layered_forms_are_plain_perceptrons():
    circuit = sample("multiply")
    layers, steps, relus = limen.layered(circuit), limen.to_torch(circuit, "layered"), limen.to_torch(circuit, "relu")
    assert [type(part).__name__ for part in steps] == ["Linear", "Step"] * layers.depth
    assert tuple(linear.out_features for linear in steps[::2]) == layers.widths
    assert [type(part) for part in relus] == [torch.nn.Linear, torch.nn.ReLU] * layers.depth + [torch.nn.Linear]
    assert {node.op_type for node in limen.to_onnx(circuit, "relu").graph.node} == {"MatMul", "Add", "Relu"}


@pytest.mark.parametrize("form", FORMS)
def test_modules_take_any_batch_and_type(form):
    inputs, outputs = map(torch.tensor, vectors(sample("multiply")))
    module = limen.to_torch(sample("multiply"), form)
    assert torch.equal(module(inputs[0]), outputs[0].long())
    assert torch.equal(module(inputs.bool().reshape(4, 16, -1)), outputs.bool().reshape(4, 16, -1))
    assert module(inputs[:0]).shape == outputs[:0].shape


def test_the_compact_form_keeps_every_copy_and_shares_their_sums():
    circuit = limen.harden(limen.build("add", bits=4), fault_rate=0.1, max_failure=1e-6, method="cable")
    stages = limen.to_torch(circuit).stages
    assert sum(len(s.bias) for s in stages if type(s.activation).__name__ == "Step") == circuit.gates
    assert sum(len(stage.weight) for stage in stages) < limen.info(circuit).wires / 10


def test_saved_modules_load_without_limen(tmp_path, monkeypatch):
    for form in ("compact", "relu"):
        limen.save(sample("corners"), tmp_path / f"{form}.pt2", form=form)
    monkeypatch.setattr("limen.exports.stages.MAX_DENSE_ENTRIES", 0)
    limen.save(sample("corners"), tmp_path / "sparse.pt2", form="layered")
    np.savez(tmp_path / "vectors.npz", *vectors(sample("corners")))
    script = """if True:
        import sys; sys.modules["limen"] = None
        import glob, numpy, torch
        inputs, outputs = (torch.tensor(array).float() for array in numpy.load("vectors.npz").values())
        for path in glob.glob("*.pt2"):
            module = torch.export.load(path).module()
            print(*(torch.equal(module(inputs[:n]), outputs[:n]) for n in (1, 16)))
    """
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.split() == ["True"] * 6, run.stderr


@pytest.mark.parametrize("name", SAMPLES)
def test_nir_runs_in_snntorch_with_no_memory_of_the_step_before(name, tmp_path):
    limen.save(sample(name), tmp_path / "c.nir")
    network, (inputs, outputs), state = import_from_nir(nir.read(tmp_path / "c.nir")), vectors(sample(name)), None
    for order in (slice(None), slice(None, None, -1), slice(None)):
        spikes, state = network(torch.tensor(inputs[order].copy()).float(), state)
        assert np.array_equal(spikes.detach().numpy(), outputs[order])


@pytest.mark.parametrize("sparse", [False, True])
def test_npz_files_hold_the_matrices(tmp_path, sparse):
    limen.save(sample("multiply"), tmp_path / "c.npz", encoding="pm1", sparse=sparse)
    layers = limen.to_matrices(sample("multiply"), "pm1")
    with np.load(tmp_path / "c.npz") as file:
        assert (file["depth"], file["encoding"]) == (len(layers), "pm1")
        for i, (weights, bias) in enumerate(layers):
            parts = tuple(file[f"{part}_{i}"] for part in ("data", "indices", "indptr") if sparse)
            stored = csr_array(parts, file[f"shape_{i}"]).toarray() if sparse else file[f"weights_{i}"]
            assert np.array_equal(stored, weights) and np.array_equal(file[f"bias_{i}"], bias)


def test_odd_port_names_stay_text(tmp_path):
    for ending in ("npz", "onnx", "nir", "pt2"):
        limen.save(sample("odd names"), tmp_path / f"c.{ending}")
    with np.load(tmp_path / "c.npz") as file:
        found = [str(file["inputs"]), nir.read(tmp_path / "c.nir").metadata["inputs"]]
    found += [entry.value for entry in onnx.load(tmp_path / "c.onnx").metadata_props]
    torch.export.load(tmp_path / "c.pt2", extra_files=(extras := {"outputs": ""}))
    assert [json.loads(text) for text in [*found, extras["outputs"]]] == [ODD_NAMES] * 5


def test_what_is_too_large_is_refused_but_counted():
    builder = limen.Builder()
    builder.output("out", builder.input("a", 9_000))
    wide = builder.build()
    for export in (limen.to_matrices, limen.to_nir):
        with pytest.raises(limen.LimenError, match="dense layers would have"):
            export(wide)
    flat = limen.build("parity", bits=10_000, method="minnick")
    with pytest.raises(limen.LimenError, match="wires, which is the limit"):
        limen.to_matrices(flat, sparse=True)
    inputs, outputs = vectors(flat)
    assert np.array_equal(in_onnxruntime(flat, inputs, "compact"), outputs)
    assert limen.layered(flat).neurons >= flat.gates


@pytest.mark.parametrize(("ending", "extra"), [("pt2", "torch"), ("onnx", "onnx"), ("nir", "nir")])
def test_a_missing_extra_gives_its_command(ending, extra, monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, extra, None)
    assert main(["build", "add", "--bits", "2", "-o", str(tmp_path / f"c.{ending}")]) == 2
    assert f"pip install 'limen[{extra}]'" in capsys.readouterr().err
    with pytest.raises(limen.LimenError, match="pip install"):
        getattr(limen, f"to_{extra}")(sample("wire"))


def test_the_command_passes_options_on_and_says_what_the_bound_covers(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    limen.save(sample("hardened"), "c.limen")
    for options, covered in (([], True), (["--form", "relu"], False)):
        assert main(["export", "c.limen", "-o", "c.onnx", "--json", *options]) == 0
        assert json.loads(capsys.readouterr().out)["covered_by_bound"] == covered
    assert onnx.load("c.onnx") == limen.to_onnx(sample("hardened"), "relu")
    for options in (["x.v", "--form", "relu"], ["x.onnx", "--form", "deep"], ["x.npz", "--encoding", "+-"]):
        assert main(["export", "c.limen", "-o", *options]) == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.limen", "c.onnx"]
