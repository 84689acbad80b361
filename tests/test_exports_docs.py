"""The examples on the pages about exports, pictures and the JSON form work as printed."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from reference import truth_table

from limen.cli.main import main

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("page", ["exports.md", "drawing.md"])
def test_examples(page, tmp_path, monkeypatch, graphviz):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^limen ([^#>\n]+)", (DOCS / page).read_text("utf-8"), re.MULTILINE)
    assert {main(shlex.split(command)) for command in commands} == {0}
    results = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_json_example(read):
    example = re.search(r"```json\n(.*?)```", (DOCS / "formats.md").read_text("utf-8"), re.DOTALL)[1]
    assert truth_table(read(".json", example)) == [[0, 1, 1, 0]]
