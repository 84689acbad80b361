"""Verilog in Icarus and Yosys, BLIF and AIGER in ABC, and the JSON form."""

import json
import random
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from exporting import ODD_NAMES, SAMPLES, heavy, sample, vectors
from hypothesis import given, settings
from reference import simulate, truth_table
from strategies import circuits

import limen


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def in_icarus(circuit, inputs, folder):
    limen.save(circuit, folder / "top.v")
    pins = [
        "{" + ", ".join(f"{bus}[{position}]" for position in reversed(port.positions)) + "}"
        for bus, ports in (("i", circuit.inputs), ("o", circuit.outputs))
        for port in ports
    ]
    steps = [f'i = \'b{"".join(map(str, row[::-1]))}; #1 $display("%b", o);' for row in inputs]
    buses = f"reg [{circuit.input_count - 1}:0] i; wire [{len(circuit.output_nodes) - 1}:0] o;"
    bench = ["module bench;", buses, f"top dut({', '.join(pins)});", "initial begin", *steps, "end endmodule"]
    (folder / "bench.v").write_text("\n".join(bench))
    run(folder, "iverilog", "-g2005", "-o", "bench", "top.v", "bench.v")
    return np.array([[int(bit) for bit in line[::-1]] for line in run(folder, "vvp", "bench").split()])


@pytest.mark.parametrize("name", [*SAMPLES, "heavy"])
def test_verilog_runs_in_icarus(name, tmp_path, icarus):
    circuit = heavy(20_000) if name == "heavy" else sample(name)
    inputs, outputs = vectors(circuit)
    assert np.array_equal(in_icarus(circuit, inputs, tmp_path), outputs)


@settings(max_examples=15)
@given(circuit=circuits(summations=False))
def test_random_circuits_run_in_icarus(circuit, tmp_path, icarus):
    inputs, outputs = vectors(circuit)
    assert np.array_equal(in_icarus(circuit, inputs, tmp_path), outputs)


@pytest.mark.parametrize("name", ["corners", "wire", "odd names"])
def test_yosys_reads_the_verilog_back(name, tmp_path, yosys):
    limen.save(sample(name), tmp_path / "odd {name}.v")
    loaded, (inputs, outputs) = limen.load(tmp_path / "odd {name}.v"), vectors(sample(name))
    assert np.array_equal(simulate(loaded, inputs.T).T, outputs)
    assert [(p.width, p.signed) for p in loaded.inputs] == [(p.width, p.signed) for p in sample(name).inputs]


def test_redundancy_survives_synthesis(tmp_path, yosys):
    limen.save(sample("hardened"), tmp_path / "c.v", name="top")
    run(tmp_path, "yosys", "-q", "-p", "read_verilog c.v; synth -flatten -noabc -top top; write_json c.json")
    cells = json.loads((tmp_path / "c.json").read_text())["modules"]["top"]["cells"]
    assert len(cells) == sample("hardened").gates


MULTIPLIER = "module m(input [4:0] a, b, output [9:0] out); assign out = a * b; endmodule"
PARITY = "module m(input [2:0] a, output out); assign out = ^a; endmodule"


@pytest.mark.parametrize("ending", ["blif", "aig"])
@pytest.mark.parametrize(("name", "text"), [("multiply", MULTIPLIER), ("hardened", PARITY), ("cables", PARITY)])
def test_abc_proves_blif_and_aiger_equal_to_what_yosys_makes(name, text, ending, tmp_path, abc, yosys):
    (tmp_path / "m.v").write_text(text)
    run(tmp_path, "yosys", "-q", "-p", "read_verilog m.v; techmap; opt_clean -purge; write_blif m.blif")
    limen.save(sample(name), tmp_path / f"c.{ending}")
    assert "Networks are equivalent" in run(tmp_path, abc, "-c", f"cec m.blif c.{ending}")


@pytest.mark.parametrize("name", SAMPLES)
def test_abc_reads_the_same_function_from_blif_and_aiger(name, tmp_path, abc):
    inputs, outputs = vectors(sample(name))
    for ending in ("blif", "aig", "aag"):
        limen.save(sample(name), tmp_path / f"c.{ending}")
    log = run(tmp_path, abc, "-c", "cec -n c.blif c.aig; read c.blif; strash; write_aiger abc.aig")
    assert "Networks are equivalent" in log and "non-driven" not in log
    for path in ("abc.aig", "c.blif", "c.aig", "c.aag"):
        assert np.array_equal(simulate(limen.load(tmp_path / path), inputs.T).T, outputs)


@settings(max_examples=30)
@given(circuit=circuits(summations=False, most_steps=6, most_terms=5))
def test_random_circuits_come_back_from_blif_and_aiger(circuit, tmp_path):
    inputs, outputs = vectors(circuit)
    for ending in ("blif", "aig"):
        limen.save(circuit, tmp_path / f"c.{ending}")
        loaded = limen.load(tmp_path / f"c.{ending}")
        assert np.array_equal(simulate(loaded, inputs.T).T, outputs)
        assert (loaded.inputs, loaded.outputs) == (circuit.inputs, circuit.outputs)


def test_an_output_that_is_an_input_keeps_its_name(read, tmp_path):
    circuit = read(".bench", "INPUT(a)\nINPUT(b)\nOUTPUT(b)\nOUTPUT(y)\ny = AND(a, b)\n")
    for ending in ("blif", "aig"):
        limen.save(circuit, tmp_path / f"c.{ending}")
        assert limen.load(tmp_path / f"c.{ending}").outputs == circuit.outputs


@pytest.mark.parametrize("weights", [[1], [1, 1], [3, 2, 2, 1, -1, -1]])
def test_copies_share_no_logic(weights, tmp_path):
    builder = limen.Builder()
    total = builder.sum(w * wire for w, wire in zip(weights, builder.input("a", len(weights)), strict=True))
    builder.output("out", [builder.gate(total, 2 - (len(weights) == 1)) for _ in range(3)])
    for ending in ("blif", "aag"):
        limen.save(builder.build(), tmp_path / f"c.{ending}")
        loaded = limen.load(tmp_path / f"c.{ending}")
        cones = [{node} for node in loaded.output_nodes.tolist()]
        for node in reversed(range(len(loaded.kinds))):
            for cone in cones:
                cone.update(loaded.terms(node) if node in cone else ())
        assert not any(map(loaded.terms, set.intersection(*cones)))
        assert len(set(loaded.output_nodes)) == 3


def test_too_much_redundant_logic_is_refused(tmp_path):
    circuit = limen.harden(limen.build("multiply", bits=8), fault_rate=0.1, max_failure=1e-6, method="cable")
    with pytest.raises(limen.LimenError, match="the limit is 5,000,000"):
        limen.save(circuit, tmp_path / "c.aig")


def same(one, other):
    arrays = ("kinds", "starts", "sources", "weights", "biases", "output_nodes")
    return all(getattr(one, name).tolist() == getattr(other, name).tolist() for name in arrays) and all(
        getattr(one, name) == getattr(other, name) for name in ("inputs", "outputs", "guarantee", "origin")
    )


def json_of(circuit, folder):
    limen.save(circuit, folder / "c.json")
    return (folder / "c.json").read_text("ascii")


@settings(max_examples=30)
@given(circuit=circuits())
def test_json_keeps_everything_even_through_a_reader_of_doubles(circuit, tmp_path, read):
    doubles = json.loads(json_of(circuit, tmp_path), parse_int=lambda text: int(float(text)))
    assert same(read(".json", json.dumps(doubles)), circuit)


@pytest.mark.parametrize("name", [*SAMPLES, "heavy"])
def test_json_keeps_ports_bounds_and_origins(name, tmp_path, read):
    circuit = heavy(20_000) if name == "heavy" else sample(name)
    assert same(read(".json", json_of(circuit, tmp_path)), circuit)


def test_an_edited_json_file_loses_its_bound(tmp_path, read):
    content = json.loads(json_of(sample("hardened"), tmp_path))
    content["nodes"][-1]["bias"] += 1
    assert read(".json", json.dumps(content)).guarantee is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"limen"', '"yosys"', "not a circuit in Limen's JSON form"),
        ('"version": 1', '"version": 2', "format version 2"),
        ('"threshold"', '"and"', "node 4: its kind must be one of"),
        ('[0, 1, 2], "w', '[0, 1, 3], "w', 'node 3: "sources" takes whole numbers'),
        ('[0, 1, 2], "w', '[0, 1], "w', "node 3: it needs one weight for each source"),
        ("[5, -4, 3]", "[5.5, -4, 3]", "node 3: each weight and the bias must be a whole number"),
        ("[5, -4, 3]", "[5, -4, 3", "line 13: this is not JSON"),
        ('"name": "a"', '"name": "\\ud800"', "not Unicode text"),
    ],
)
def test_bad_json_is_refused_with_its_place(old, new, message, tmp_path, read):
    with pytest.raises(limen.LimenError, match=re.escape(message)):
        read(".json", json_of(heavy(2), tmp_path).replace(old, new))


def test_mangled_json_loads_whole_or_is_refused(tmp_path, read):
    text = json_of(replace(sample("summation"), origin=sample("multiply").origin), tmp_path)
    tokens, rng, refused = list(re.finditer(r'"[^"]*"|-?\d+|\[[^][]*\]|null|false', text)), random.Random(0), 0
    for _ in range(300):
        token = rng.choice(tokens)
        new = rng.choice(["null", "true", "-1", "0", "3", "1e999", "9" * 30, '"x"', '"bit"', "[]", "[[]]", "{}", ""])
        try:
            assert len(truth_table(read(".json", text[: token.start()] + new + text[token.end() :]))) == 3
        except limen.LimenError:
            refused += 1
    assert 150 < refused < 300


@pytest.mark.parametrize("ending", ["th", "blif", "aig", "aag"])
def test_odd_port_names_stay_names(ending, tmp_path):
    limen.save(sample("odd names"), tmp_path / f"c.{ending}")
    loaded = limen.load(tmp_path / f"c.{ending}")
    assert len(loaded.inputs) == len(loaded.outputs) == len(ODD_NAMES)
    assert {"module", "1GAT(0)", "é✓", "<script>&amp;"} <= {port.name for port in loaded.inputs}
