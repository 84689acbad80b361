"""Every reader against ABC on the public corpus, and against mangled files."""

import contextlib
import random
import subprocess

import numpy as np
import pytest
from test_latches import TOGGLES
from test_netlists import BINARY_HALF_ADDER, HALF_ADDERS

import limen
from limen.circuit.ports import wire_names

BEYOND_ABC = {"cps.pla", "dekoder.pla"}


def outputs_on_random_inputs(circuit):
    inputs = np.random.default_rng(0).integers(0, 2**64, (circuit.input_count, 256), np.uint64)
    return limen.Simulator(circuit).run_packed(inputs)


def assert_agrees_with_abc(abc, folder, path, content):
    (folder / path.name).write_bytes(content)
    reader = "read_truth -xf" if path.suffix == ".truth" else "read"
    script = f"{reader} {path.name}; strash; comb; write_aiger -s reference.aig"
    (folder / "reference.aig").unlink(missing_ok=True)
    subprocess.run([abc, "-c", script], cwd=folder, check=True, capture_output=True)
    ours, theirs = limen.load(path, cut_latches=True), limen.load(folder / "reference.aig")
    assert np.array_equal(outputs_on_random_inputs(ours), outputs_on_random_inputs(theirs)), path
    if path.suffix in (".blif", ".v") and path.parent.name != "sequential":
        assert wire_names(ours.inputs) == wire_names(theirs.inputs), path
        assert wire_names(ours.outputs) == wire_names(theirs.outputs), path


@pytest.mark.parametrize("ending", [".bench", ".blif", ".pla", ".truth", ".v", ".aig"])
def test_the_corpus_agrees_with_abc(corpus, abc, tmp_path, request, ending):
    if ending == ".v":
        request.getfixturevalue("yosys")
    paths = [path for path in corpus.glob(f"*/*{ending}") if path.name not in BEYOND_ABC]
    assert paths
    for path in paths:
        assert_agrees_with_abc(abc, tmp_path, path, path.read_bytes())


@pytest.mark.parametrize(("name", "inputs", "outputs"), [("cps.pla", 24, 109), ("dekoder.pla", 4, 7)])
def test_the_tables_that_abc_cannot_read_agree_once_tidied(corpus, abc, tmp_path, name, inputs, outputs):
    path, width = corpus / "mcnc_pla" / name, inputs + outputs
    values = "".join("".join(line.split()) for line in path.read_text().splitlines() if not line.startswith("."))
    cubes = "".join(
        f"{values[k : k + inputs]} {values[k + inputs : k + width]}\n" for k in range(0, len(values), width)
    )
    assert_agrees_with_abc(abc, tmp_path, path, f".i {inputs}\n.o {outputs}\n{cubes}.e\n".encode())


def test_the_rest_of_the_corpus_loads(corpus):
    for path in [*corpus.glob("*/*.aag"), *corpus.glob("*/*.th")]:
        limen.load(path, cut_latches=True)


@pytest.mark.parametrize(
    ("ending", "content"), [*HALF_ADDERS.items(), *TOGGLES, (".aig", BINARY_HALF_ADDER), (".truth", "0110\n1000\n")]
)
def test_shuffled_cut_and_inflated_files_give_a_small_circuit_or_a_refusal(read, ending, content):
    rng, original = random.Random(ending), content.encode() if isinstance(content, str) else content
    extras = [b"", b"\\", b"#", b"=", b"0", b"-", b"\xff", b"99999999", b"9" * 5000]
    for _ in range(400):
        lines = [line.split(b" ") for line in original.split(b"\n")]
        for _ in range(rng.randint(1, 3)):
            words, others = rng.choice(lines), rng.choice(lines)
            place = rng.randrange(len(words) + 1)
            match rng.randrange(4):
                case 0:
                    lines.insert(rng.randrange(len(lines)), list(others))
                case 1:
                    words.clear()
                case kind:
                    words[place : place + rng.randint(0, 1)] = [rng.choice(extras if kind == 2 else [*others, b""])]
        data = b"\n".join(map(b" ".join, lines))
        with contextlib.suppress(limen.LimenError):
            circuit = read(ending, data[: rng.choice([None, rng.randint(0, len(data))])], cut_latches=True)
            assert limen.info(circuit).gates < 100
