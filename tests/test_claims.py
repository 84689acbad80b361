"""`limen paper`, the checks behind its verdicts, and the page that shows it."""

import doctest
import itertools
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import limen.claims
from limen.circuit.metrics import Metrics
from limen.claims.counting import chance_of_runs, gates_needed
from limen.claims.covers import least_cover
from limen.claims.growth import growth
from limen.cli.claims import paper
from limen.constructions.paper.symmetric import runs_of

PAGE = Path(__file__).parents[1] / "docs" / "paper.md"


@pytest.fixture(scope="module")
def sections():
    return limen.claims.paper_claims()


@pytest.fixture
def printed(sections, monkeypatch, capsys):
    """Runs the command on measurements that are taken only once."""
    monkeypatch.setattr(limen.claims, "paper_claims", lambda: sections)

    def run(**options):
        paper(**options)
        return capsys.readouterr().out

    return run


def test_only_the_uncorrected_remark_fails(sections):
    assert [section.title for section in sections if not section.holds] == ["Remark 1, as printed"]


def test_the_page_ends_with_what_the_command_prints(printed):
    text, page = printed(), PAGE.read_text("utf-8")
    assert page[page.index(text.splitlines()[0]) :] == text


def test_the_pages_example_runs():
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)


def test_json_has_every_section_in_full(printed, sections):
    listed = json.loads(printed(as_json=True))["sections"]
    assert [section["rows"] for section in listed] == [list(map(list, section.rows)) for section in sections]
    for section in listed:
        assert list(section) == ["title", "claim", "columns", "rows", "holds"]
        assert {len(row) for row in section["rows"]} == {len(section["columns"])}


def test_the_command_loads_nothing_heavy_until_it_runs():
    code = "import sys, limen.cli.claims; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("depth", "power", "holds"), [(3, 2, True), (2, 2, False), (3, 1.9, False)])
def test_a_growth_claim_fails_on_too_low_a_depth_or_order(depth, power, holds):
    built = {n: Metrics(gates=2 * n * n + n, depth=3, max_weight=1, max_fan_in=n, wires=0) for n in (16, 64, 256)}
    assert growth("", "", built, depth, lambda n: n**power).holds == holds


@pytest.mark.parametrize("bits", range(1, 9))
def test_the_chance_of_runs_matches_a_count_of_all_functions(bits):
    functions = itertools.product([0, 1], repeat=bits + 1)
    tally = Counter(len(runs_of(np.flatnonzero(values))) for values in functions)
    assert all(chance_of_runs(bits, runs) == tally[runs] / 2 ** (bits + 1) for runs in range(bits + 2))


def test_the_counting_bound_is_the_first_size_with_enough_circuits():
    assert 8**2 + 9**2 + 10**2 <= 2**8 - 10 < 8**2 + 9**2 + 10**2 + 11**2
    assert gates_needed(8) == 4


def test_least_covers_match_a_search_over_every_function_of_three_bits():
    cubes = {sum(1 << x for x in range(8) if x & care == value & care) for care in range(8) for value in range(8)}
    fewest = {0: 0}
    for size in range(1, 5):
        fewest = {ones | cube: size for ones in fewest for cube in cubes} | fewest
    assert [least_cover(ones >> np.arange(8) & 1 == 1) for ones in range(256)] == [fewest[ones] for ones in range(256)]
