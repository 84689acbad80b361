"""The examples in the README and the manual work as printed."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from limen.cli.main import main

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "vectors.csv").write_text("a,b\n3,5\n")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page):
    results = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_command_examples(page):
    commands = re.findall(r"^limen ([^#>\n]+)", (ROOT / page).read_text("utf-8"), re.MULTILINE)
    assert {main(shlex.split(command)) for command in commands} == {0}
