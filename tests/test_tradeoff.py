import json

import pytest

import limen
from limen.cli.main import main


def test_no_point_of_the_frontier_is_beaten_and_each_can_be_built():
    found = limen.tradeoff("add", bits=12, max_depth=6)
    figures = [(m.depth, m.gates, m.max_weight, m.wires) for m in (point.metrics for point in found.frontier)]
    assert not any(a != b and all(x <= y for x, y in zip(a, b, strict=True)) for a in figures for b in figures)
    assert {1, 16} <= {weight for _, _, weight, _ in figures}
    for depth, gates, weight, _ in figures:
        assert limen.build("add", bits=12, max_depth=depth, max_weight=weight).gates <= gates
    assert [(point.construction, point.metrics.gates) for point in found.paper] == [
        ("theorem-7", 2 * 12**2 + 2 * 12 + 1)
    ]


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_command_prints_and_plots(tmp_path, capsys, ending, start):
    plot = tmp_path / f"plot.{ending}"
    assert main(["tradeoff", "parity", "--bits", "36", "--max-weight", "256", "--json", "-o", str(plot)]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(row["depth"], row["gates"]) for row in report["frontier"]][:3] == [(2, 19), (3, 8), (4, 7)]
    assert ("theorem-1", 12) in [(row["construction"], row["gates"]) for row in report["paper"]]
    assert plot.read_bytes().startswith(start)


def test_a_plot_of_unknown_kind_is_refused_before_the_work(tmp_path, capsys):
    assert main(["tradeoff", "multiply", "--bits", "1000", "-o", str(tmp_path / "plot.bmp")]) == 2
    assert ".png, .svg, .pdf" in capsys.readouterr().err


def test_build_reads_a_table_and_says_what_it_chose(tmp_path, capsys):
    table, circuit = tmp_path / "adder.csv", tmp_path / "adder.limen"
    table.write_text("x;y;total\n" + "".join(f"{x};{y};{x + y}\n" for x in range(4) for y in range(8)))
    assert main(["build", "table", str(table), "-o", str(circuit)]) == 0
    assert "depth 3 (chosen), weight 65,536 (chosen), any fan-in" in capsys.readouterr().out
    assert limen.Simulator(limen.load(circuit)).run({"x": 3, "y": 6}) == {"total": 9}


@pytest.mark.parametrize("bits", ["1,024", "8,,8", "eight"])
def test_widths_that_cannot_be_read(capsys, bits):
    assert main(["build", "add", "--bits", bits]) == 2
    assert "--bits" in capsys.readouterr().err
