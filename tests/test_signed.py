"""Ports in two's complement, against Python's integers."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import limen
from limen.cli.main import main

STORED = Path(__file__).parent / "data" / "v1-signed.limen"
WIDTHS = [1, 2, 8, 63, 64, 65, 127, 128, 129, 1000]


def casts(width):
    """Each input's own bits, read the other way, and the signed input's complement."""
    builder = limen.Builder()
    a, b = builder.input("a", width, signed=True), builder.input("b", width)
    builder.output("a_unsigned", a)
    builder.output("b_signed", b, signed=True)
    builder.output("not_a", [1 - bit for bit in a], signed=True)
    return builder.build()


def expected(width, a):
    return {"a_unsigned": a % 2**width, "b_signed": a, "not_a": -a - 1}


@pytest.mark.parametrize("width", WIDTHS)
def test_integers_and_lists_of_any_width_are_exact(width):
    simulator, rng, half = limen.Simulator(casts(width)), random.Random(width), 2 ** (width - 1)
    values = [-half, -1, 0, half - 1, *(rng.randrange(-half, half) for _ in range(20))]
    for a in values:
        results = simulator.run({"a": a, "b": a % 2**width})
        assert (results, set(map(type, results.values()))) == (expected(width, a), {int})
    columns = simulator.run({"a": values, "b": [a % 2**width for a in values]})
    for name, column in columns.items():
        assert column.tolist() == [expected(width, a)[name] for a in values]
    assert columns["not_a"].dtype == (np.int64 if width <= 64 else object)


@pytest.mark.parametrize("width", [8, 64, 65])
@pytest.mark.parametrize("dtype", [np.int8, ">i4", np.int64, object])
def test_arrays_of_any_integer_type_are_read_and_left_alone(width, dtype):
    values = np.arange(-128, 128).astype(dtype).reshape(16, 16).T
    before = values.tolist()
    results = limen.Simulator(casts(width)).run({"a": values, "b": 0})
    assert (results["not_a"].tolist(), values.tolist()) == ((~values).tolist(), before)


@pytest.mark.parametrize("width", [64, 65])
def test_mixed_and_empty_lists_are_not_read_as_floats(width):
    simulator, large = limen.Simulator(casts(width)), 2 ** (width - 1) - 1
    for values in ([large, -1], [np.uint64(large), np.int64(-large // 4)], []):
        assert simulator.run({"a": values, "b": 0})["not_a"].tolist() == [~int(a) for a in values]


@pytest.mark.parametrize(
    ("width", "value", "message"),
    [
        (1, 1, "the 1-bit signed port a takes -1 to 0, not 1"),
        (4, 8, "takes -8 to 7, not 8"),
        (4, [0, -9], "takes -8 to 7, not -9"),
        (64, [-1, 2**63], f"takes {-(2**63)} to {2**63 - 1}, not {2**63}"),
        (64, np.array([2**64 - 1], np.uint64), f"not {2**64 - 1}"),
        (65, -(2**64) - 1, r"takes -2\^64 to 2\^64 - 1, not -"),
        (4, -1.0, "takes an integer"),
    ],
)
def test_a_value_out_of_range_is_refused_with_the_range(width, value, message):
    with pytest.raises(limen.LimenError, match=message):
        limen.Simulator(casts(width)).run({"a": value, "b": 0})


@pytest.mark.parametrize("outputs", ["gates", "cables"])
def test_hardening_and_limen_files_keep_signs(tmp_path, outputs):
    limen.save(limen.harden(casts(3), fault_rate=0.01, max_failure=0.01, outputs=outputs), tmp_path / "c.limen")
    assert limen.Simulator(limen.load(tmp_path / "c.limen")).run({"a": -3, "b": 5}) == expected(3, -3)


def test_a_th_file_keeps_the_bits_and_not_the_signs(tmp_path):
    limen.save(casts(3), tmp_path / "c.th")
    results = limen.Simulator(limen.load(tmp_path / "c.th")).run({"a": 5, "b": 5})
    assert results == {name: value % 8 for name, value in expected(3, -3).items()}


def test_the_stored_file_opens_with_its_signs():
    assert limen.Simulator(limen.load(STORED)).run({"a": -3, "b": 13}) == expected(4, -3)


def test_the_command_line_reads_and_prints_negative_numbers(tmp_path, capsys):
    def output(*arguments):
        assert main([arguments[0], str(STORED), *arguments[1:]]) == 0
        return capsys.readouterr().out

    assert json.loads(output("run", "a=-3", "b=13", "--json")) == expected(4, -3)
    (tmp_path / "t.csv").write_text("a;b\n-8;8\n+7;7\n-0x2;14\n")
    table = output("run", "--inputs", str(tmp_path / "t.csv"))
    assert table == "a_unsigned,b_signed,not_a\n8,-8,7\n7,7,-8\n14,-2,1\n"
    assert "a (4 bits, signed), b (4 bits)" in output("info")
    fields = json.loads(output("info", "--json"))
    assert fields["inputs"] == {"a": 4, "b": 4}
    assert fields["signed"] == {"inputs": ["a"], "outputs": ["b_signed", "not_a"]}
