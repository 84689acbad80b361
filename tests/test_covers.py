"""The BLIF, PLA and .truth readers, on files as people write them."""

import random

import pytest
from reference import truth_table

import limen
from limen.circuit.ports import wire_names

HEAD = ".model m\n.inputs a b c\n.outputs y\n"
INVERTER = ".model inv\n.inputs x\n.outputs z\n.names x z\n0 1\n.end\n"


def table_of(function, bits=3):
    return [int(function(*(row >> i & 1 for i in range(bits)))) for row in range(2**bits)]


def nested(levels, copies):
    """Each model is a chain of copies of the one below, down to an inverter."""
    text = ""
    for level in range(levels, 0, -1):
        nets, inner = ["x", *(f"n{k}" for k in range(1, copies)), "z"], f"m{level - 1}" if level > 1 else "inv"
        text += f".model m{level}\n.inputs x\n.outputs z\n"
        text += "".join(f".subckt {inner} x={nets[k]} z={nets[k + 1]}\n" for k in range(copies)) + ".end\n"
    return text + INVERTER


@pytest.mark.parametrize(
    ("body", "function", "gates"),
    [
        (".names a b y\n10 1", lambda a, b, c: a and not b, 1),
        (".names a b y\n00 0", lambda a, b, c: a or b, 1),
        (".names a b c y\n1-- 1\n-0- 1\n--1 1", lambda a, b, c: a or not b or c, 1),
        (".names a b c y\n11- 0\n0-1 0", lambda a, b, c: not (b if a else c), 3),
        (".names a y\n1 1", lambda a, b, c: a, 1),
        (".names a a y\n10 1", lambda a, b, c: 0, 1),
        (".names a b\\\nc y\n1\\\n0 \\\n1 \\\n 1", lambda a, b, c: a and not b and c, 1),
        (".names y", lambda a, b, c: 0, 0),
        (".names y\n1", lambda a, b, c: 1, 0),
        (".names y\n 0", lambda a, b, c: 0, 0),
        (".names a b y\n.end", lambda a, b, c: 0, 0),
        (".names a b y\n11 1\n-- 1", lambda a, b, c: 1, 0),
        (".conn b y", lambda a, b, c: b, 0),
        (".wire_load_slope 0.00\n.default_input_arrival 0 0\n.names c y # copy\n1 1", lambda a, b, c: c, 1),
        (".names a y\n1 1\n.exdc\n.inputs a b\n.outputs y\n.names b y\n1 1\n.end", lambda a, b, c: a, 1),
        (".subckt inv z=y x=z\n.subckt inv x=b z=z\n.subckt inv x=a\n.end\n" + INVERTER, lambda a, b, c: b, 3),
    ],
)
def test_blif_logic(read, body, function, gates):
    circuit = read(".blif", HEAD + body)
    assert (truth_table(circuit), circuit.gates) == ([table_of(function)], gates)


def test_blif_ports_keep_their_names_and_order(read):
    text = ".inputs a[1] 1GAT(0)\n.inputs a[0] idle\n.outputs z a[1] y\n.names y z\n0 1\n.names 1GAT(0) y\n0 1"
    circuit = read(".blif", text)
    assert wire_names(circuit.inputs) == ["a[1]", "1GAT(0)", "a[0]", "idle"]
    assert limen.Simulator(circuit).run({"a": 2, "1GAT(0)": 1, "idle": 0}) == {"z": 1, "a": 1, "y": 0}
    assert wire_names(circuit.outputs) == ["z", "a[1]", "y"]


def test_a_cover_of_many_sources(read):
    nets = " ".join(f"a[{k}]" for k in range(40))
    circuit = read(".blif", f".inputs {nets}\n.outputs y\n.names {nets} y\n{'1' * 40} 1\n{'0' * 40} 1")
    assert limen.Simulator(circuit).run({"a": [0, 1, 2**39, 2**40 - 1]})["y"].tolist() == [1, 0, 0, 1]


def test_deep_chains_of_gates_and_of_models(read):
    chain = ".inputs n0\n.outputs n5001\n" + "".join(f".names n{k} n{k + 1}\n0 1\n" for k in range(5000, -1, -1))
    for text, gates, table in [(chain, 5001, [1, 0]), (nested(3000, 1), 1, [1, 0]), (nested(10, 2), 1024, [0, 1])]:
        circuit = read(".blif", text)
        assert (circuit.gates, truth_table(circuit)) == (gates, [table])


@pytest.mark.parametrize(
    ("body", "tables"),
    [
        ("1- 10\n-1 11", [[0, 1, 1, 1], [0, 0, 1, 1]]),
        (".type f\n10 1-", [[0, 1, 0, 0], [0] * 4]),
        (".type fd\n12 42\n01 ~1", [[0, 1, 0, 1], [0, 0, 1, 0]]),
        (".type fr\n11 10\n00 31\n.e\nanything", [[0, 0, 0, 1], [1, 0, 0, 0]]),
        (".type r\n11 01\n0- 10", [[1, 1, 1, 0], [0, 1, 0, 1]]),
        ("10|01\n|0 1|1 0|", [[0, 0, 1, 0], [0, 1, 0, 0]]),
        ("10 0\n1\n0\n1 1\n0", [[0, 0, 1, 0], [0, 1, 0, 0]]),
        (".phase 01\n-- 10", [[1] * 4, [0] * 4]),
        (".p 0\n.end", [[0] * 4, [0] * 4]),
    ],
)
def test_pla_logic(read, body, tables):
    assert truth_table(read(".pla", ".i 2\n.o 2\n" + body)) == tables


def test_pla_outputs_share_cubes_and_names_form_ports(read):
    circuit = read(".pla", ".i 3\n.o 2\n.ilb a[1] b\n a[0]\n11- 11\n-01 10\n0-0 01")
    assert circuit.gates == 5
    assert (wire_names(circuit.inputs), wire_names(circuit.outputs)) == (["a[1]", "b", "a[0]"], ["o0", "o1"])


@pytest.mark.parametrize("bits", range(1, 8))
def test_a_truth_file_starts_at_the_all_ones_input(read, bits):
    rng = random.Random(bits)
    tables = [[int(rng.random() < share) for _ in range(2**bits)] for share in (0, 0.1, 0.5, 0.5, 0.9, 1)]
    tables += [[1 - value for value in tables[2]], table_of(lambda a, *_: a, bits), table_of(lambda a, *_: 1 - a, bits)]
    circuit = read(".truth", "\ufeff" + "\r\n".join("".join(map(str, table[::-1])) for table in tables))
    assert truth_table(circuit) == tables
    assert [(port.name, port.width) for port in circuit.inputs + circuit.outputs] == [("a", bits), ("out", 9)]


def test_a_regular_truth_table_takes_few_gates(read):
    assert read(".truth", "".join(str(row.bit_count() % 2) for row in range(2**16))).gates == 2 * 15


@pytest.mark.parametrize(
    ("ending", "content", "message"),
    [
        (".blif", HEAD + ".names a x y\n11 1\n.names y x\n1 1", "line 6: these nets form a cycle: 'y', 'x'"),
        (".blif", HEAD + ".names a x y\n11 1", "line 4: net 'x' is read but never driven"),
        (".blif", HEAD, "line 3: net 'y' is read but never driven"),
        (".blif", HEAD + ".names y\n.names y\n1", "line 5: net 'y' is already driven on line 4"),
        (".blif", HEAD + ".names a b y\n111 1", "line 5: expected a row of 2 of 0, 1 and -, then 0 or 1"),
        (".blif", HEAD + ".names a b y\n11", "line 5: expected a row of 2"),
        (".blif", HEAD + ".names a b y\n11 1\n00 0", "line 6: the rows of a cover must all end in 1, or all in 0"),
        (".blif", HEAD + "11 1", "line 4: expected .model, .inputs"),
        (".blif", HEAD + ".name a y", "line 4: expected .model, .inputs"),
        (".blif", HEAD + ".names a \\", "line 4: the file ends in the middle of a continued line"),
        (".blif", HEAD + ".names a b y\n", "line 4: the file ends with neither the rows of this cover nor .end"),
        (".blif", HEAD + ".end\n.names y", "line 5: expected .model after .end"),
        (".blif", HEAD + ".gate nand2 A=a B=b O=y", "line 4: .gate stands for logic that is not in this file"),
        (".blif", HEAD + ".subckt inv x=a z=y", "line 4: there is no model 'inv'"),
        (".blif", HEAD + ".subckt inv x=a q=y\n" + INVERTER, "line 4: expected PORT=NET, .* not 'q=y'"),
        (".blif", HEAD + ".subckt inv z=y\n" + INVERTER, "line 8: net 'inv#1.x' is read but never driven"),
        (".blif", HEAD + ".subckt m a=a y=y", "line 4: these models form a cycle: 'm'"),
        (".blif", HEAD + ".subckt n\n.model n\n.subckt o\n.model o\n.subckt m", "line .: these models form a cycle"),
        (".blif", INVERTER * 2, "line 7: there is already a model 'inv'"),
        pytest.param(".blif", nested(60, 2), r"line \d+: the copies of models come to over", id="2^60 gates"),
        (".blif", "", "the first model has no .outputs"),
        (".pla", ".i 2\n.o 1\n1 1\n11 1", "line 3: expected a cube of 2 inputs and 1 outputs, not '1 1'"),
        (".pla", ".i 2\n.o 2\n101 1", "line 3: expected a cube of 2 inputs and 2 outputs"),
        (".pla", ".i 2\n.o 2\n11 1", "line 3: expected a cube of 2 inputs and 2 outputs"),
        (".pla", ".i 2\n.o 1\n1~ 1", "line 3: an input of a cube must be 0, 1, - or 2, not '~'"),
        (".pla", ".i 2\n.o 1\n1x 1", "line 3: expected a cube, .ilb"),
        (".pla", ".i 2\n.o 1\n.type esop", "line 3: expected a cube, .ilb"),
        (".pla", ".i 3\n.o 1\n.ilb a\n111 1", "line 3: expected 3 names, not 1"),
        (".pla", ".i 2\n.o 1\n.p 2\n11 1", "line 3: the header claims 2 cubes, but the file has 1"),
        (".pla", ".i 2\n.o 3000000", "line 2: the header claims 3,000,000 wires"),
        (".pla", "11 1", "line 1: expected .i and .o"),
        (".pla", "", "there is no .i line"),
        (".truth", "0110\n100", "line 2: expected 4 values"),
        (".truth", "011", "line 1: a table needs 2, 4, 8"),
        (".truth", "01x0", "line 1: character 3 must be 0 or 1"),
        (".truth", "\n", "the file is empty"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place_and_cause(read, ending, content, message):
    with pytest.raises(limen.LimenError, match=f"circuit{ending}: {message}"):
        read(ending, content)
