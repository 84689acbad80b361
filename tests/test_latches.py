"""Latches, refused or cut into ports."""

import json

import pytest
from reference import truth_table
from typer.main import get_command

import limen
from limen.circuit.ports import wire_names
from limen.cli.commands import app

TOGGLES = [  # q[0] becomes t AND NOT q[0], and y shows it
    (".bench", "INPUT(t)\nOUTPUT(y)\nq[0] = dff(d)\nd = AND(t, n)\nn = NOT(q[0])\ny = BUFF(q[0])"),
    (".bench", "q[0] = DFFRSE( d, gnd, gnd, gnd, gnd )\nINPUT(t)\nOUTPUT(y)\nd = LUT 0x2 (t, q[0])\ny = BUFF(q[0])"),
    (".blif", ".latch d q[0] re clk 0\n.inputs t\n.outputs y\n.names t q[0] d\n10 1\n.conn q[0] y"),
    (".aag", "aag 3 1 1 1 1\n2\n4 6 1\n4\n6 5 2\ni0 t\nl0 q[0]\no0 y\n"),
    (".aig", "aig 3 1 1 1 1\n6\n4\n\1\3i0 t\nl0 q[0]\no0 y\n"),
]


@pytest.mark.parametrize(("ending", "content"), TOGGLES)
def test_a_latch_is_refused_or_cut_into_ports_after_the_files_own(read, ending, content):
    with pytest.raises(limen.LimenError, match=r"line \d: the netlist has latches; --cut-latches"):
        read(ending, content)
    circuit = read(ending, content, cut_latches=True)
    assert (wire_names(circuit.inputs), wire_names(circuit.outputs)) == (["t", "q[0]"], ["y", "q_next[0]"])
    assert truth_table(circuit) == [[0, 0, 1, 1], [0, 1, 0, 0]]


def test_each_copy_of_a_model_has_its_own_latch(read):
    text = ".inputs a\n.outputs y\n.subckt ff d=a q=n\n.subckt ff d=n q=y\n.model ff\n.inputs d\n.outputs q\n.latch d q"
    results = limen.Simulator(read(".blif", text, cut_latches=True)).run({"a": 1, "ff#1.q": 0, "ff#2.q": 1})
    assert results == {"y": 1, "ff#1.q_next": 1, "ff#2.q_next": 0}


def test_every_command_that_takes_a_circuit_has_the_option():
    for name, command in get_command(app).commands.items():
        if any("CIRCUIT" in (parameter.metavar or "") for parameter in command.params):
            assert any("--cut-latches" in parameter.opts for parameter in command.params), name


def test_the_command_line_cuts_latches(tmp_path, capsys):
    (path := tmp_path / "toggle.bench").write_text(TOGGLES[0][1])
    app(["run", str(path), "t=1", "q=0", "--cut-latches", "--json"], standalone_mode=False)
    assert json.loads(capsys.readouterr().out) == {"y": 0, "q_next": 1}
