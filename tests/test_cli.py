import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from limen.cli.main import main

EXAMPLE = Path(__file__).parents[1] / "examples" / "multiplier.bench"
FIGURES = {"gates", "depth", "max_weight", "max_fan_in", "wires"}


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds m.bench, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    Path("m.bench").write_bytes(EXAMPLE.read_bytes())
    return lambda command: (main(shlex.split(command)), *capsys.readouterr())


@pytest.fixture
def report(cli):
    def run(command):
        status, out, err = cli(f"{command} --json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return run


def test_the_main_job(report):
    hardened = report("harden m.bench --fault-rate 0.1 --max-failure 1e-6 --outputs cables -o h.limen")
    assert hardened.keys() >= FIGURES | {"method", "failure_bound", "output_floor"}
    assert report("info h.limen").items() <= hardened.items()
    assert report("run h.limen a=13 b=0xb") == {"product": 143}
    before, after = (report(f"faults {file} --fault-rate 0.1 --trials 1e5 --seed 3") for file in ("m.bench", "h.limen"))
    assert (after["trials"], after["failures"], after["seed"]) == (100_000, 0, 3)
    assert 0.9 < before["failure_rate_interval"][0] < before["failure_rate"] < before["failure_rate_interval"][1]


def test_harden_prints_the_bound_the_cost_and_the_floor(cli, report):
    command = "harden m.bench --fault-rate 0.1 --max-failure 1e-6"
    exact, (_, out, _) = report(command), cli(command)
    shown = float(out.split("proven bound")[1].split()[0])
    assert exact["failure_bound"] <= shown < 1.01 * exact["failure_bound"]
    assert f"{exact['gates']:,} (from {exact['source']['gates']})" in out
    assert "57% of runs damage an output gate" in out
    assert os.listdir() == ["m.bench"]  # noqa: PTH208


def test_build_export_and_run_a_table(cli, report):
    assert report("build symmetric --bits 6 --counts '0, 2-3' -o s.limen").keys() >= FIGURES
    assert report("export s.limen -o s.th")["file"] == "s.th"
    Path("in.csv").write_text("A\n0\n1\n0b101\n63\n")
    assert cli("run s.th --inputs in.csv") == (0, "out\n1\n0\n1\n0\n", "")
    assert report("run s.th --inputs in.csv") == {"out": [1, 0, 1, 0]}
    assert cli("run s.th a=7") == (0, "out  1\n", "")


def test_info_counts_the_layers_that_export_writes(report):
    report("export m.bench -o m.npz")
    figures = report("info m.bench --layered")
    with np.load("m.npz") as file:
        widths = [len(file[f"bias_{layer}"]) for layer in range(file["depth"])]
    assert (figures["layered_neurons"], figures["layered_depth"]) == (sum(widths), len(widths))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("info missing.bench", "missing.bench: No such file or directory"),
        ("info bad.bench", "bad.bench: line 1: expected INPUT(a)"),
        ("info bad.limen", "bad.limen: this is not a .limen file"),
        ("info 'new\nline.th'", "No such file"),
        ("run m.bench a=16 b=1", "the 4-bit port a takes 0 to 15, not 16"),
        ("run m.bench a=-1 b=1", "not -1"),
        ("run m.bench a=x b=1", "port a: 'x' is not a whole number"),
        ("run m.bench a=1 a=2", "port a is given twice"),
        ("run m.bench 3 5", "expected PORT=VALUE"),
        ("run m.bench a=1", "have no value: b"),
        ("run m.bench a=1 --inputs t.csv", "not both"),
        ("harden m.bench --fault-rate 0.5 --max-failure 0.1", "above 0 and below 0.5, not 0.5"),
        ("harden m.bench --fault-rate nan --max-failure 0.1", "not nan"),
        ("harden m.bench --fault-rate 0.4 --max-failure 0.1", "needs a fault rate below 0.333"),
        ("harden m.bench --fault-rate 0.1 --max-failure 0", "the max failure must be"),
        ("harden m.bench --fault-rate 0.1 --max-failure 0.1 --method tmr", "one of fused, cable"),
        ("harden m.bench --fault-rate 0.1", "give a bound to prove"),
        ("faults m.bench --fault-rate 1.5", "from 0 to 1, not 1.5"),
        ("faults m.bench --fault-rate ten", "Invalid value for '--fault-rate'"),
        ("faults m.bench --fault-rate 0.1 --trials 0", "trials must be a whole number from 1"),
        ("faults m.bench --fault-rate 0.1 --trials 1.5", "'1.5' is not a whole number"),
        ("faults m.bench --fault-rate 0.1 --threads 0", "threads must be"),
        ("faults m.bench --fault-rate 0.1 --seed -1", "the seed must be"),
        ("faults m.bench --fault-rate 0.1 --model rust", "one of malicious, flip, stuck-0, stuck-1"),
        ("build parity --bits 0", "bits must be a whole number from 1"),
        ("build parity --bits 1000000000000", "to 4,000,000"),
        ("build symmetric --bits 4", "needs the counts"),
        ("build symmetric --bits 4 --counts 2-99999999999", "a count must be a whole number from 0 to 4, not 5"),
        ("build parity --bits 9 --max-depth 1", "--max-depth 2"),
        ("export m.bench -o m.xyz", "Limen writes files that end in"),
        ("export m.bench -o nowhere/m.th", "there is no folder nowhere"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, command, message):
    for name in ("bad.bench", "bad.limen"):
        Path(name).write_text("nonsense\n")
    status, out, err = cli(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_help_loads_no_numerical_library():
    code = "import sys; from limen.cli.main import main; main([]); print({'numpy', 'numba'} & set(sys.modules))"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "harden" in out
    assert out.endswith("set()\n")


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_no_traceback():
    terminal, its_end = pty.openpty()
    command = [Path(sys.executable).with_name("limen"), "faults", EXAMPLE, "--fault-rate", "0.1", "--trials", "1e14"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=its_end, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(its_end)
        shown = b""
        while b"0%" not in shown:
            shown += os.read(terminal, 4096)
        process.send_signal(2)
        assert (process.wait(timeout=60), process.stdout.read()) == (130, b"")
    assert b"Traceback" not in shown + os.read(terminal, 65536)
    os.close(terminal)
