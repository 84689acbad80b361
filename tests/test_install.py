"""Limen as a stranger gets it: outside the checkout, with no extras, and where nothing can be written."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata, util
from pathlib import Path

import pytest
from conftest import require
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]

# One process for the whole job, since with no cache each would compile for itself.
MAIN_JOB = """
import limen
from limen.cli.main import main

print(limen.__file__)
for command in (
    "build multiply --bits 3 -o plain.limen",
    "harden plain.limen --fault-rate 0.1 --max-failure 1e-6 --outputs cables -o hard.limen",
    "faults hard.limen --fault-rate 0.1 --trials 10000",
    "run hard.limen a=7 b=6",
):
    assert main([*command.split(), "--json"]) == 0
"""


@pytest.fixture(autouse=True)
def backend():
    require(util.find_spec("hatchling"), "hatchling is not installed")


def install(source, site):
    """Beside it go links to what its metadata requires with no extra, and to nothing else."""
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source], check=True, capture_output=True)
    pending, linked = list(metadata.distributions(path=[str(site)])), set()
    while pending:
        for needed in map(Requirement, pending.pop().requires or []):
            if needed.name not in linked and (not needed.marker or needed.marker.evaluate({"extra": ""})):
                linked.add(needed.name)
                pending.append(found := metadata.distribution(needed.name))
                for top in {file.parts[0] for file in found.files} - {"..", *(path.name for path in site.iterdir())}:
                    (site / top).symlink_to(found.locate_file(top))


def python(site, *arguments, **variables):
    """With -S, the environment that runs the tests is out of sight."""
    environment = {"PATH": os.defpath, "PYTHONPATH": str(site), **variables}
    command = [sys.executable, "-S", *arguments]
    result = subprocess.run(command, cwd=site.parent, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def assert_does_the_main_job(site, **variables):
    result = python(site, "-c", MAIN_JOB, **variables)
    place, *reports = result.stdout.splitlines()
    _, hardened, faults, run = map(json.loads, reports)
    assert Path(place).is_relative_to(site)
    assert (hardened["failure_bound"] <= 1e-6, faults["failures"], run) == (True, 0, {"out": 42})
    return result.stderr


def test_a_wheel_installed_where_nothing_can_be_written(tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True, capture_output=True)
    install(*tmp_path.glob("*.whl"), site := tmp_path / "site")
    # Permissions do not stop root, but a file where a folder should be stops anyone.
    for cache in list((site / "limen").rglob("__pycache__")):
        shutil.rmtree(cache)
        cache.touch()
    (notice,) = assert_does_the_main_job(site, HOME=os.devnull).splitlines()
    assert notice.startswith("Compiling")
    assert "NUMBA_CACHE_DIR" in notice


def test_an_install_from_a_git_url_compiles_once(tmp_path):
    require(shutil.which("git") and (ROOT / ".git").exists(), "this is not a git checkout")
    install(f"git+{ROOT.as_uri()}", site := tmp_path / "site")
    assert assert_does_the_main_job(site, HOME=str(tmp_path)).startswith("Compiling")
    again = python(site, site / "bin" / "limen", "run", "hard.limen", "a=5", "b=3", HOME=str(tmp_path))
    assert (again.stdout.split(), again.stderr) == (["out", "15"], "")
