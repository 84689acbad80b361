"""`limen verify` as a user meets it, on real files, and the examples in its page."""

import doctest
import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import limen
from limen.cli.main import main

ROOT = Path(__file__).parents[1]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return lambda command: (main(shlex.split(command)), *capsys.readouterr())


def test_each_verdict_has_its_status(cli):
    for function in ("add", "subtract", "multiply"):
        limen.save(limen.build(function, bits=26), f"{function}.limen")
    for files, status, verdict in [
        ("add.limen", 0, "proved"),
        ("add.limen subtract.limen", 1, "different"),
        ("multiply.limen --time-limit 0.2", 3, "unknown"),
    ]:
        got, out, err = cli(f"verify {files} --json")
        assert (got, json.loads(out)["verdict"], err) == (status, verdict, "")
        assert cli(f"verify {files}")[1].split()[:2] == ["verdict", verdict]


@pytest.mark.parametrize("names", [("a", "b"), ("-a", "b c;$x=1")])
def test_run_accepts_the_counterexample(cli, names):
    for function, ports in ((limen.functions.compare, names), (limen.functions.equal, "xy")):
        builder = limen.Builder()
        numbers = [builder.input(name, 80, signed=True) for name in ports]
        builder.output("out", function(builder, *numbers, signed=True))
        limen.save(builder.build(), f"{function.__name__}.limen")
    _, out, _ = cli("verify compare.limen equal.limen")
    assert "inputs matched by position, outputs matched by name" in out
    assert [cli(line)[1].split() for line in re.findall("^limen (.*)", out, re.MULTILINE)] == [
        ["out", "1"],
        ["out", "0"],
    ]


def test_the_counterexample_as_a_table(cli):
    limen.save(limen.build("parity", bits=20_000), "parity.limen")
    limen.save(limen.build("majority", bits=20_000), "majority.limen")
    assert cli("verify parity.limen majority.limen --counterexample bad.csv")[0] == 1
    assert {cli(f"run {name}.limen --inputs bad.csv")[1] for name in ("parity", "majority")} == {"out\n0\n", "out\n1\n"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("examples/multiplier.bench", "does not record a function"),
        ("examples/multiplier.bench missing.aig", "missing.aig"),
        ("examples/multiplier.bench --counterexample x.limen", "must end in .csv"),
        ("examples/multiplier.bench --counterexample nowhere/x.csv", "no folder"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    status, out, err = cli(f"verify {arguments}")
    assert (status, out, cause in err, err.count("\n")) == (2, "", True, 1)


@pytest.mark.parametrize(
    "files",
    [
        "iscas85/c432.bench th/c432.synth1m.th",
        "iscas85/c17.bench mcnc_blif/C17.blif",
        "epfl/router.aig th/router.synth1m.th",
        "epfl/i2c.aig epfl/i2c.blif",
        "mcnc_pla/bw.pla mcnc_blif/bw.blif",
        "aag/empty.aag aag/empty.aag",
    ],
)
def test_one_function_in_two_formats(corpus, files):
    assert main(["verify", *(str(corpus / file) for file in files.split())]) == 0


@pytest.mark.parametrize("name", ["c880", "c2670", "c7552"])
def test_verdicts_agree_with_abc(corpus, abc, cli, name):
    text = (corpus / "iscas85" / f"{name}.bench").read_text()
    gates = [match.start() for match in re.finditer(r"(?i)= *n?(and|or)\(", text)]
    Path("source.bench").write_text(text)
    subprocess.run([abc, "-c", "read source.bench; strash; dc2; write other.aig"], check=True, capture_output=True)
    assert cli("verify source.bench other.aig")[0] == 0
    for at in gates[:: len(gates) // 3]:
        Path("edited.bench").write_text(text[:at] + "= NOR(" + text[at:].split("(", 1)[1])
        said = subprocess.run([abc, "-c", "cec edited.bench source.bench"], capture_output=True, text=True).stdout
        assert cli("verify edited.bench other.aig")[0] == ("Networks are equivalent" not in said)


def test_ctrl_c_stops_the_solver(tmp_path):
    limen.save(limen.build("multiply", bits=26), tmp_path / "hard.limen")
    script = """
import sys
from limen.cli.main import main
from limen.proof.solver import Cadical195 as Solver
solve = Solver.solve_limited
Solver.solve_limited = lambda *arguments: print(flush=True) or solve(*arguments)
sys.exit(main(["verify", sys.argv[1]]))
"""
    command = [sys.executable, "-c", script, tmp_path / "hard.limen"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)


def test_the_examples_in_the_manual(cli):
    page = ROOT / "docs" / "verify.md"
    commands = re.findall(r"^limen ([^#\n]+)", page.read_text("utf-8"), re.MULTILINE)
    assert {cli(command)[0] for command in commands} == {0}
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)
