"""The examples in the README and the manual work as printed, and the manual keeps up with the product."""

import ast
import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

import limen
from limen.cli.commands import app
from limen.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
MANUAL = "\n".join(PAGES.values())


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "vectors.csv").write_text("a,b\n3,5\n")
    monkeypatch.chdir(tmp_path)


def assert_python_examples_pass(page):
    results = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/compile.md"])
def test_python_examples(page):
    assert_python_examples_pass(page)


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_command_examples(page):
    commands = re.findall(r"^limen ([^#>\n]+)", PAGES[ROOT / page], re.MULTILINE)
    assert {main(shlex.split(command)) for command in commands} == {0}


def test_the_tutorial(capsys, graphviz):
    sessions = re.findall(r"^\$ limen (.+)\n((?:[^$`].*\n)*)", PAGES[ROOT / "docs/tutorial.md"], re.MULTILINE)
    for command, shown in sessions:
        status, printed = main(shlex.split(command)), "".join(capsys.readouterr())
        assert status == (2 if shown.startswith("limen:") else 0), command
        assert set(shown.splitlines()) <= set(printed.splitlines()), command
    assert_python_examples_pass("docs/tutorial.md")


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", PAGES[page], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)


def test_every_option_and_call_is_documented():
    commands = typer.main.get_command(app).commands
    options = {option.opts[0] for command in commands.values() for option in command.params if option.opts[0][0] == "-"}
    calls = {name for name in limen.__all__ if name.islower()}
    assert {name for name in {*commands, *options, *calls} if not re.search(rf"[`. ]{name}[`( ]", MANUAL)} == set()


def test_each_folder_imports_only_what_the_architecture_lists():
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", PAGES[ROOT / "docs/architecture.md"], re.MULTILINE)
    listed = {folder: set(re.findall(r"`(\w+)`", imports)) for folder, imports in rows}
    folders = {path.parent.name: path.parent for path in (ROOT / "src/limen").glob("*/__init__.py")}
    assert listed.keys() == folders.keys()
    above = set()
    for name, imports in listed.items():
        nodes = (node for file in folders[name].rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes())))
        modules = (node.module for node in nodes if isinstance(node, ast.ImportFrom))
        found = {module.split(".")[1] for module in modules if module.startswith("limen.")} & folders.keys()
        assert found - {name, "circuit"} <= (above if name == "cli" else imports) <= above, name
        above.add(name)


def test_results_show_as_tables_in_a_notebook():
    design = limen.design("parity", bits=3)
    for result in (design, limen.faults(design.circuit, fault_rate=0.1, trials=64), limen.verify(design.circuit)):
        assert f"<b>{type(result).__name__}</b>" in result._repr_html_()
