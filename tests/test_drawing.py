"""Pictures, read back from their SVG, and tables for notebooks."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from exporting import ODD_NAMES, SAMPLES, heavy, sample
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import flat_sums, node_values
from strategies import circuits

import limen
from limen.circuit.circuit import Kind
from limen.circuit.flat import flatten
from limen.cli.main import main
from limen.views import lighting
from limen.views.summary import summary_figure
from limen.views.wiring import wiring

SVG = {"": "http://www.w3.org/2000/svg"}


def shapes(picture, kind):
    """(title, text, is yellow) of each node or edge."""
    groups = ElementTree.fromstring(picture._repr_svg_()).iterfind(f".//g[@class='{kind}']", SVG)
    return [
        (
            group.findtext("title", namespaces=SVG),
            "".join(text.text for text in group.iterfind("text", SVG)).replace("\N{MINUS SIGN}", "-"),
            any(part.get("fill") == "#ffd75e" for part in group),
        )
        for group in groups
    ]


def test_a_half_adder_shows_its_weights_thresholds_and_values(read, graphviz):
    lines = ["", ".input a b", ".output s c", ".threshold a b c", "1 1 2", ".threshold a b c s", "1 1 -2 1"]
    circuit = read(".th", "\n".join(lines))
    assert sorted(text for _, text, _ in shapes(limen.draw(circuit), "node")) == ["a", "b", "c", "s", "≥ 1", "≥ 2"]
    assert [text for _, text, _ in shapes(limen.draw(circuit), "edge") if text] == ["-2"]
    lit = {text: is_yellow for _, text, is_yellow in shapes(limen.draw(circuit, inputs={"a": 1, "b": 1}), "node")}
    assert lit == {"a = 1": True, "b = 1": True, "2 ≥ 2": True, "0 < 1": False, "s = 0": False, "c = 1": True}


@settings(max_examples=50)
@given(circuits(), st.integers(0, 63))
def test_the_drawn_wires_and_values_are_the_circuit_s(circuit, number):
    drawn, flat = wiring(circuit), flat_sums(circuit)
    for node in np.flatnonzero(~np.isin(circuit.kinds, (Kind.INPUT, Kind.FORM))).tolist():
        terms, bias = drawn[node]
        while shared := {source: drawn[source] for source in terms if source < 0}:
            terms, bias = flatten(terms, bias, shared)
        assert (terms, bias) == flat[node]
    bits = number >> np.arange(circuit.input_count)[:, None] & 1
    values = lighting.node_values(circuit, {"a": number % 2**circuit.input_count})
    assert values == [value[0] for value in node_values(circuit, bits)[1]]


@pytest.mark.parametrize("name", [*SAMPLES, "heavy"])
def test_every_gate_is_drawn(name, graphviz):
    circuit = heavy(20_000) if name == "heavy" else sample(name)
    picture = limen.draw(circuit, inputs={port.name: 1 for port in circuit.inputs}, summary=False)
    titles = {title for title, _, _ in shapes(picture, "node")}
    assert titles >= set(map(str, np.flatnonzero(circuit.kinds != Kind.FORM)))


def test_odd_port_names_stay_text(graphviz):
    texts = {text for _, text, _ in shapes(limen.draw(sample("odd names")), "node")}
    assert texts >= set(filter(str.isprintable, ODD_NAMES))
    builder = limen.Builder()
    builder.output("y", builder.input("<script>&amp;"))
    assert "<script>&amp;" in ElementTree.fromstring(builder.build()._repr_html_()).itertext()


def test_a_summary_has_a_bar_for_each_layer():
    circuit = limen.build("parity", bits=300, method="minnick")
    assert limen.draw(circuit).is_summary
    gates, wires, fan_in, _ = summary_figure(circuit, lighting.node_values(circuit, {"a": 2**21 - 1})).axes
    assert [bar.get_height() for bar in gates.patches] == [150, 1, 10, 1]
    assert [bar.get_height() for bar in [*wires.patches, *fan_in.patches]] == [150 * 300, 450, 300, 450]
    with pytest.raises(limen.LimenError, match="at most 300 gates"):
        limen.draw(circuit, summary=False)


def test_the_command(tmp_path, capsys, monkeypatch, graphviz):
    monkeypatch.chdir(tmp_path)
    limen.save(limen.build("add", bits=2), "c.limen")
    for options, start in ((["a=1", "b=2", "-o", "c.png"], b"\x89PNG"), (["--summary", "-o", "c.pdf"], b"%PDF")):
        assert main(["draw", "c.limen", "--json", *options]) == 0
        assert json.loads(capsys.readouterr().out) == {"summary": "--summary" in options, "file": options[-1]}
        assert (tmp_path / options[-1]).read_bytes().startswith(start)
    monkeypatch.setenv("PATH", "")
    for options, message in (
        (["a=1", "-o", "x.svg"], "each of the input ports a, b"),
        (["a=4", "b=0", "-o", "x.svg"], "takes 0 to 3"),
        (["-o", "x.gif"], "end in .png"),
        (["-o", "x.svg"], "apt-get install graphviz"),
    ):
        assert main(["draw", "c.limen", *options]) == 2
        assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("x.*"))


def test_notebook_tables_show_the_figures_and_never_a_smaller_bound():
    def rows(result):
        table = ElementTree.fromstring(result._repr_html_())
        return {row.findtext("th"): row.findtext("td") for row in table.iter("tr")}

    circuit = sample("hardened")
    assert rows(circuit).items() >= {"inputs": "a (3 bits)", "gates": str(circuit.gates)}.items()
    assert rows(limen.Guarantee("cable", 3, 0.1, 0.012301))["failure bound"] == "0.0124"
    assert rows(limen.info(heavy(20_000)))["max weight"] == "under 2^20001"
    assert rows(limen.layered(circuit))["neurons"] == str(limen.layered(circuit).neurons)
