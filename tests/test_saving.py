"""Writing .limen and .th files, and reading them back."""

import contextlib
import errno
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from reference import all_inputs, evaluate, flat_sums, truth_table
from strategies import circuits

import limen

STORED = Path(__file__).parent / "data"


def round_trip(circuit, path):
    limen.save(circuit, path)
    return limen.load(path)


def hardened(outputs="gates"):
    return limen.harden(limen.build("parity", bits=3), fault_rate=0.05, max_failure=1e-3, outputs=outputs)


@given(circuit=circuits())
def test_a_limen_file_keeps_everything(tmp_path, circuit):
    loaded = round_trip(circuit, tmp_path / "c.limen")
    for name in ("kinds", "starts", "sources", "weights", "biases", "output_nodes"):
        assert getattr(loaded, name).tolist() == getattr(circuit, name).tolist()
    assert (loaded.inputs, loaded.outputs) == (circuit.inputs, circuit.outputs)


@given(circuit=circuits(summations=False))
def test_a_th_file_keeps_the_function_the_ports_and_every_figure(tmp_path, circuit):
    loaded = round_trip(circuit, tmp_path / "c.th")
    assert (truth_table(loaded), limen.info(loaded)) == (truth_table(circuit), limen.info(circuit))
    assert (loaded.inputs, loaded.outputs) == (circuit.inputs, circuit.outputs)


@pytest.mark.parametrize("ending", [".limen", ".th"])
def test_weights_of_thousands_of_digits(tmp_path, ending):
    builder, weight = limen.Builder(), 2**20_000 + 1
    x, y = builder.input("a", 2)
    builder.output("out", builder.at_least(weight * x - (weight - 1) * y, 1))
    loaded = round_trip(builder.build(), tmp_path / f"c{ending}")
    assert (limen.info(loaded).max_weight == weight, truth_table(loaded)) == (True, [[0, 1, 0, 1]])


def test_the_guarantee_stays_in_limen_files_and_the_redundancy_in_both(tmp_path):
    circuit = hardened()
    assert round_trip(circuit, tmp_path / "c.limen").guarantee == circuit.guarantee
    flat = round_trip(circuit, tmp_path / "c.th")
    assert (flat.guarantee, limen.info(flat)) == (None, limen.info(circuit))


def test_output_cables_become_the_outputs_of_a_th_file(tmp_path):
    circuit = hardened("cables")
    flat = round_trip(circuit, tmp_path / "c.th")
    width = len(flat_sums(circuit)[circuit.output_nodes[0]][0])
    assert [(port.name, port.width) for port in flat.outputs] == [("out_cable", width)]
    assert (truth_table(flat), flat.gates) == (truth_table(circuit) * width, circuit.gates)


def test_th_is_laid_out_as_threabc_needs(tmp_path):
    builder = limen.Builder()
    (x,), (y,), (z,) = builder.input("my x"), builder.input(".y"), builder.input("CONST1")
    builder.output("my x", builder.at_least(x + y - 2 * z, 1))
    builder.output("1", 0)
    limen.save(builder.build(), tmp_path / "c.th")
    assert (tmp_path / "c.th").read_text().splitlines()[2:] == [
        ".input my_x _y CONST1_2",
        ".output my_x_2 1",
        *(".threshold 3 my_x_2", "1 1", ".threshold CONST1 1", "-1 0"),
        *(".threshold my_x _y CONST1_2 3", "1 1 -2 1"),
    ]


def test_files_are_compact_and_repeatable(tmp_path):
    for name in "ab":
        limen.save(limen.build("parity", bits=50_000), tmp_path / f"{name}.limen")
    assert (tmp_path / "a.limen").read_bytes() == (tmp_path / "b.limen").read_bytes()
    assert (tmp_path / "a.limen").stat().st_size < 20_000


def test_stored_files_of_version_1_open_whole():
    mixed, cables = limen.load(STORED / "v1-mixed.limen"), limen.load(STORED / "v1-cables.limen")
    a, b = np.meshgrid(range(8), range(2))
    results = limen.Simulator(mixed).run({"a": a, "b": b})
    assert np.array_equal(results["difference"], (a - 5 * b) % 16)
    assert np.array_equal(results["flags"], (a + b >= 4) + 2)
    assert (limen.info(mixed).max_weight, [port.width for port in mixed.inputs]) == (2**82, [3, 1])
    assert np.array_equal(evaluate(cables, all_inputs(3)), [all_inputs(3).sum(axis=0) % 2])
    assert (cables.guarantee.method, cables.guarantee.fault_rate, cables.has_output_cables) == ("cable", 0.05, True)


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in (members | {name: change(members[name])}).items():
            archive.writestr(member, content)
    return path


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("limen.json", lambda old: json.dumps(json.loads(old) | {"version": 2}), "format version 2"),
        ("limen.json", lambda old: json.dumps(json.loads(old) | {"inputs": [[7, 3, 0]]}), "name each input once"),
        ("limen.json", lambda old: json.dumps(json.loads(old) | {"inputs": [["a", 3, 0, "no"]]}), "signed or not"),
        ("limen.json", lambda old: b"[]", "damaged or cut short"),
        ("sources", lambda old: b"\x50" + old[1:], "read only earlier nodes"),
        ("kinds", lambda old: b"\x09" + old[1:], "known kind"),
        ("term_counts", lambda old: old[:-4], "each node needs"),
        ("output_nodes", lambda old: b"\xff" * 4, "each output must be a node"),
    ],
)
def test_an_inconsistent_limen_file_is_refused(tmp_path, name, change, message):
    limen.save(hardened(), tmp_path / "c.limen")
    with pytest.raises(limen.LimenError, match=message):
        limen.load(rewritten(tmp_path / "c.limen", name, change))


def test_a_cut_or_corrupt_limen_file_never_gives_another_circuit(read):
    whole, rng = (STORED / "v1-mixed.limen").read_bytes(), random.Random(0)
    expected = truth_table(read(".limen", whole))
    for place in range(len(whole)):
        with pytest.raises(limen.LimenError):
            read(".limen", whole[:place])
        with contextlib.suppress(limen.LimenError):
            changed = whole[:place] + bytes([whole[place] ^ rng.randint(1, 255)]) + whole[place + 1 :]
            assert truth_table(read(".limen", changed)) == expected


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "c.th"
    path.write_text("precious")
    with pytest.raises(limen.LimenError, match="the limit is 250,000,000"):
        limen.save(limen.build("parity", bits=24_000, method="minnick"), path)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match=r"No space left on device.*c\.th"):
        limen.save(hardened(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "precious")
