"""The example programs run, and the page on programs works as printed."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def output_of(name, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    return capsys.readouterr().out


@pytest.mark.parametrize(("name", "most_gates"), [("sha3", 135_000), ("sha256", 31_000)])
def test_a_hash_equals_hashlib(name, most_gates, capsys):
    """The example asserts that itself."""
    output = output_of(name, capsys)
    assert "digests equal hashlib's" in output
    assert int(re.search(r"gates=(\d+)", output)[1]) <= most_gates


def test_hardening_keeps_the_classifier_right(capsys):
    output = output_of("classifier", capsys)
    whole, plain, hardened = map(float, re.findall(r"right on ([\d.]+)%", output))
    assert (whole > 85, plain < whole - 5, hardened) == (True, True, whole)


def test_the_page_on_programs():
    results = doctest.testfile(str(ROOT / "docs/programs.md"), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)
