"""The .bench, AIGER and .th readers, on files as people write them."""

import contextlib
import random

import pytest
from reference import truth_table

import limen

AND, OR, XOR = [0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]
HALF_ADDERS = {
    ".bench": "# half adder\nINPUT(x)\nINPUT(y)\nOUTPUT(s)\nOUTPUT(c)\ns = NOR(c, n)\nc = AND(x, y)\nn = NOR(x, y)\n",
    ".aag": "aag 9 2 0 2 3\n4\n2\n6\n18\n6 19 15\n18 4 2\n14 3 5\ni0 x\ni1 y\no0 s\no1 c\nc\nfree \0 text\n",
    ".th": "Half adder\n.model h\n.inputs x y\n.outputs s c\n.threshold g c\n1 1\n.threshold h s\n-1 0\n"
    ".threshold x y g h\n-1 -1 2 0\n.threshold x y x g\n1 1 0 2\n.end\n",
    ".blif": "# half adder\n.model h\n.inputs x \\\n y\n.outputs s c\n.subckt nor a=c b=n y=s\n.names x y c\n11 1\n"
    ".names x y n\n1- 0\n-1 0\n.end\n.model nor\n.inputs a b\n.outputs y\n.names a b y\n00 1\n.end\n",
    ".pla": "# half adder\n.i 2\n.o 2\n.ilb x y\n.ob s c\n.type fd\n.p 3\n10 10\n01 1~\n11 01\n.e\n",
}
BINARY_HALF_ADDER = b"aig 5 2 0 2 3\n10\n6\n\x02\x02\x03\x02\x01\x02i0 x\ni1 y\no0 s\no1 c\nc\n\0\xff"


def ports(listed):
    return {port.name: port.positions for port in listed}


@pytest.mark.parametrize("ending", HALF_ADDERS)
@pytest.mark.parametrize(
    "save_as",
    [
        str,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip(),
        lambda text: "\n" + text.replace("\n", " \n\n\t"),
        lambda text: text.replace(" ", "\t "),
        str.upper,
        str.lower,
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(read, ending, save_as):
    circuit = read(ending, save_as(HALF_ADDERS[ending]))
    assert truth_table(circuit) == [XOR, AND]
    assert [port.name.lower() for port in circuit.inputs + circuit.outputs] == ["x", "y", "s", "c"]


def test_binary_aiger(read):
    circuit = read(".AIG", BINARY_HALF_ADDER)
    assert (truth_table(circuit), circuit.gates, ports(circuit.outputs)) == ([XOR, AND], 3, {"s": (0,), "c": (1,)})


def test_binary_aiger_with_newline_bytes_and_long_numbers(read):
    circuit = read(".aig", b"aig 101 100 0 1 1\n203\n\n\xbd\x01")  # 202 = 192 AND 3
    results = limen.Simulator(circuit).run({f"i{k}": 0 for k in range(100)} | {"i0": [0, 1, 0, 1], "i95": [0, 0, 1, 1]})
    assert results["o0"].tolist() == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("gate", "function", "gates"),
    [
        ("AND(a, b, c, d, e)", lambda *bits: all(bits), 1),
        ("nand(a,b,a)", lambda a, b, *_: not (a and b), 1),
        ("Or ( a , e )", lambda a, *rest: a or rest[-1], 1),
        ("NOR(a, b, c);", lambda a, b, c, *_: not (a or b or c), 1),
        ("BUFF(a)", lambda a, *_: a, 1),
        ("NOT(a)  # inverter", lambda a, *_: not a, 1),
        ("XOR(a, b)", lambda a, b, *_: a ^ b, 2),
        ("XOR(a, a, b)", lambda a, b, *_: b, 2),
        ("XNOR(a)", lambda a, *_: not a, 1),
        ("XNOR(a, b, c, d, e)", lambda *bits: 1 - sum(bits) % 2, 4),
        ("AND(a, vdd)", lambda a, *_: a, 1),
        ("OR(a, GND)", lambda a, *_: a, 1),
        ("vdd", lambda *_: 1, 0),
        ("LUT 0x2 ( a, b )", lambda a, b, *_: a and not b, 1),
        ("LUT 0xe ( a, b )", lambda a, b, *_: a or b, 1),
        ("LUT 0xd8 (a, b, c)", lambda a, b, c, *_: b if a else c, 5),
        ("LUT 0xf (a, b)", lambda *_: 1, 0),
    ],
)
def test_bench_gates(read, gate, function, gates):
    circuit = read(".bench", "".join(f"INPUT({name})\n" for name in "abcde") + f"OUTPUT(y)\ny = {gate}")
    assert truth_table(circuit) == [[function(*(row >> i & 1 for i in range(5))) for row in range(32)]]
    assert circuit.gates == gates


def test_names_form_ports_and_the_flat_order_is_the_files(read):
    inputs = ["a[1]", "1GAT(0)", "a[0]", "gap[0]", "gap[2]", "b", "b[0]", "high[4]", "high[3]"]
    text = "".join(f"INPUT({name})\n" for name in inputs) + "OUTPUT(a[1])\nOUTPUT(y)\nOUTPUT(y)\ny = NOT(1GAT(0))"
    circuit = read(".bench", text)
    expected = {"a": (2, 0), "1GAT(0)": (1,), "gap[0]": (3,), "gap[2]": (4,), "b": (5,), "b[0]": (6,), "high": (8, 7)}
    assert ports(circuit.inputs) == expected
    assert limen.Simulator(circuit).run(dict.fromkeys(expected, 0) | {"a": 2}) == {"a": 1, "y": 1, "y_2": 1}


def test_a_netlist_is_taken_gate_for_gate(read):
    circuit = read(".bench", "INPUT(a)\nINPUT(b)\nOUTPUT(z)\nx = NOT(a)\ny = NOT(a)\nz = OR(x, y)\nidle = BUFF(z)")
    assert limen.info(circuit) == limen.Metrics(gates=4, depth=2, max_weight=1, max_fan_in=2, wires=5)


def test_a_deep_chain_written_backwards(read):
    gates = "".join(f"n{k} = NOT(n{k - 1})\n" for k in range(20_001, 0, -1))
    circuit = read(".bench", f"INPUT(n0)\nOUTPUT(n20001)\n{gates}")
    assert (limen.info(circuit).depth, limen.Simulator(circuit).run({"n0": 0})) == (20_001, {"n20001": 1})


@pytest.mark.parametrize("ending", [".aag", ".aig"])
def test_aiger_outputs_that_are_inputs_or_constants(read, ending):
    circuit = read(ending, f"{ending[1:]} 1 1 0 4 0\n" + "2\n" * (ending == ".aag") + "0\n1\n2\n3\n")
    assert (truth_table(circuit), circuit.gates) == ([[0, 0], [1, 1], [0, 1], [1, 0]], 1)


def test_th_wrappers_are_not_gates(read):
    text = ".input looks like a statement\n.input a b\n.output x y z w\n"
    text += ".threshold CONST1 x\n-1 0\n.threshold a y\n5 3\n.threshold g z\n-1 0\n"
    circuit = read(".th", text + ".threshold z CONST1 a w\n1 2 -1 3\n.threshold a b g\n1 1 1\n")
    assert (truth_table(circuit), circuit.gates) == ([[0] * 4, [0, 1, 0, 1], [1, 0, 0, 0], [1, 0, 0, 0]], 2)


@pytest.mark.parametrize(
    ("ending", "content", "message"),
    [
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = AND(a, y)\ny = NOT(x)", "line 4: these nets form a cycle: 'x', 'y'"),
        (".bench", "OUTPUT(x)\nx = NOT(x)", "line 2: these nets form a cycle: 'x'"),
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = AND(a, b)", "line 3: net 'b' is read but never driven"),
        (".bench", "INPUT(a)\nOUTPUT(x)", "line 2: net 'x' is read but never driven"),
        (".bench", "INPUT(a)\nOUTPUT(a)\na = vdd", "line 3: net 'a' is already driven on line 1"),
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = AND(a,", "line 3: expected INPUT"),
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = AND(a,, a)", "line 3: expected the name of one net"),
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = NOT(a, a)", "line 3: there is no 'NOT' gate of 2 sources"),
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = LUT 0xff (a)", "line 3: there is no 'LUT 0xff' gate"),
        (".bench", "INPUT(a)\nOUTPUT(x)\nx = DFF(a)", "line 3: the netlist has latches"),
        (".bench", "", "no OUTPUT line"),
        (".aag", "", "line 1: expected the header"),
        (".aag", "aag 3 2 0 1 1\n2\n4\n6\n", "line 4: the file ends where the header promises an AND"),
        (".aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2\n", "line 5: expected an AND, as 3 literals"),
        (".aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 9\n", "line 5: the header allows literals up to 7, not 9"),
        (".aag", "aag 3 2 0 1 1\n2\n4\n6\n7 2 4\n", "line 5: the literal of an AND must be even"),
        (".aag", "aag 3 1 0 1 1\n2\n6\n6 2 4\n", "line 4: net '4' is read but never driven"),
        (".aag", "aag 1 1 0 1 0\n2\n2\no1 y\n", "line 4: expected the name of an input or output"),
        (".aag", "aag 1 0 1 0 0\n2 3\n", "line 1: the netlist has latches"),
        (".aag", "aag 1 1 0 0 0 1\n2\n2\n", "line 1: the header lists properties"),
        (".aig", "aig 999999999 1 0 1 999999998\n2\n", "line 1: the header claims more than a file of 32 bytes"),
        (".aig", "aig 999999999 999999999 0 0 0\n", "line 1: a circuit has at most 4,000,000 inputs"),
        (".aig", "aig 9 2 0 1 1\n6\n\2\2", "line 1: the header's M is 9, but I . L . A is 3"),
        (".aig", BINARY_HALF_ADDER[:23], "byte 23: the file ends where the header promises an AND"),
        (".aig", "aig 3 2 0 1 1\n6\n\2\5", "byte 16: an AND must read earlier literals"),
        (
            ".th",
            "t\n.input a\n.output y\n.threshold a a y\n1 1",
            "line 5: expected 2 weights and a threshold, but found 2",
        ),
        (".th", "t\n.input a\n.output y\n.threshold a y", "line 4: expected 1 weights and a threshold, but found 0"),
        (".th", "t\n.input a\n.output y\n.threshold a y\n0.5 1", "line 5: '0.5' is not a whole number"),
        (".th", "t\n.input a\n.output a\n.names a y", "line 4: expected .model, .input"),
        (".th", ".input a\n.output a", "no .input line after the first line"),
        (".edif", "(edif x)", "Limen reads files that end in .limen, .*.bench, .*, .sv, not '.edif'"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place_and_cause(read, ending, content, message):
    with pytest.raises(limen.LimenError, match=f"circuit{ending}: .*{message}"):
        read(ending, content)


@pytest.mark.parametrize(
    ("ending", "content"), [*HALF_ADDERS.items(), (".aig", BINARY_HALF_ADDER), (".truth", "0110\n1000\n")]
)
def test_a_mangled_file_is_refused_or_runs(read, ending, content):
    rng, outcomes = random.Random(ending), set()
    for _ in range(400):
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(data))
            data[place : place + rng.randint(0, 3)] = rng.choice([b"", b"\n", b" ", b"9", b"0", b"\xb2", "²".encode()])
        with contextlib.suppress(limen.LimenError):
            outcomes.add(limen.Simulator(read(ending, bytes(data))).circuit.gates)
    assert outcomes


def test_binary_ands_that_read_one_source_twice(read):
    """x AND x, x AND NOT x, and NOT x AND NOT x."""
    circuit = read(".aig", b"aig 4 1 0 3 3\n4\n6\n8\n\2\0\3\1\5\0")
    assert limen.Simulator(circuit).run_bits([[0], [1]]).tolist() == [[0, 0, 1], [1, 0, 0]]
    assert (limen.info(circuit).wires, limen.info(circuit).max_weight) == (2, 2)
