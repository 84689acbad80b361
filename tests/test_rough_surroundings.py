"""Full disks, closed pipes and Ctrl-C, met by a real process."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import limen
from limen.cli.main import main

LIMEN = Path(sys.executable).with_name("limen")
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@pytest.fixture
def folder(tmp_path):
    """Holds a circuit that takes a while to write as `.th`, and an old file in the way."""
    limen.save(limen.build("parity", bits=20_000, max_depth=3), tmp_path / "c.limen")
    (tmp_path / "old.th").write_text("precious")
    return tmp_path


def assert_untouched(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["c.limen", "old.th"]
    assert (folder / "old.th").read_text() == "precious"


@pytest.mark.parametrize("out", ["old.th", "new.limen"])
def test_a_disk_that_fills_during_a_write(folder, out):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    command = [LIMEN, "export", "c.limen", "-o", out]
    environment = BUFFERED | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = subprocess.run(command, cwd=folder, env=environment, preexec_fn=little_room, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (2, b"", f"limen: {out}: File too large\n".encode())
    assert_untouched(folder)


def test_ctrl_c_during_a_write(folder):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [LIMEN, "export", "c.limen", "-o", "old.th"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as process:
        while process.poll() is None and not any(folder.glob("*.partial")):
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")
    assert_untouched(folder)


def test_ctrl_c_inside_a_finaliser_still_stops_the_command(monkeypatch, capsys):
    class Interrupted:
        def __del__(self):
            raise KeyboardInterrupt

    def load(*_, **__):
        Interrupted()
        for _ in range(1000):
            time.sleep(0.01)

    monkeypatch.setattr(limen, "load", load)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert (main(["info", "c.limen"]), capsys.readouterr().err.strip()) == (130, "")
    finally:
        signal.signal(signal.SIGINT, usual)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_standard_output(folder):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [LIMEN, "info", "c.limen"], cwd=folder, env=BUFFERED, stdout=full, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (2, b"limen: No space left on device\n")


@pytest.mark.parametrize("environment", [BUFFERED, BUFFERED | {"PYTHONUNBUFFERED": "1"}], ids=["buffered", "direct"])
def test_a_reader_that_has_gone(folder, environment):
    reader, writer = os.pipe()
    os.close(reader)
    command = [LIMEN, "info", "c.limen"]
    result = subprocess.run(command, cwd=folder, env=environment, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_name_that_the_terminal_cannot_show(tmp_path):
    (tmp_path / "c.bench").write_bytes("INPUT(größe)\nOUTPUT(größe)".encode())
    environment = BUFFERED | {"PYTHONIOENCODING": "ascii"}
    assert rb"gr\xf6\xdfe" in subprocess.check_output([LIMEN, "info", "c.bench"], cwd=tmp_path, env=environment)
