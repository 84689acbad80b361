"""Truth tables from files and from Python, against integer arithmetic and against ABC."""

import itertools
import random
import subprocess

import numpy as np
import pytest
from reference import truth_table

import limen
from limen.circuit.truth import tabulate
from limen.formats.truth import read_truth_table


@pytest.fixture
def table(tmp_path):
    def read(text, name="t.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_truth_table(tmp_path / name)

    return read


def outputs(table):
    """All the output wires as one number, for each input."""
    return [sum(int(bit) << j for j, bit in enumerate(column)) for column in table.values.T]


@pytest.mark.parametrize("name", ["ex00", "ex08", "ex10", "ex16", "ex41"])
def test_truth_files_mean_what_they_do_to_abc(corpus, abc, tmp_path, name):
    path = corpus / "iwls2022" / f"{name}.truth"
    script = f"read_truth -xf {path}; strash; write_aiger {tmp_path / 'c.aig'}"
    subprocess.run([abc, "-q", script], check=True, capture_output=True, cwd=tmp_path)
    circuit, found = limen.load(tmp_path / "c.aig"), read_truth_table(path)
    assert found.values.tolist() == truth_table(circuit)
    assert (found.inputs, found.outputs) == ({"a": circuit.input_count}, {"out": len(circuit.output_nodes)})


@pytest.mark.parametrize("name", ["t.truth", "T.TRUTH", "t.txt"])
def test_output_lines_start_at_the_all_ones_input(table, name):
    assert outputs(table("\ufeff\r\n0010 \r\n\r\n1100", name)) == [0, 1, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n",
        "\ufeffMy gate;;\r\n;;\r\nx;y;z\r\n1;1;0\r\n\r\n0;0;0\r\n1;0;1\r\n0;1;0",
        "2 bit gate, v 1\nx\ty\tz\n0\t0\t0\n0\t1\t0\n1\t0\t1\n1\t1\t0\n",
        "  x y | z\n  ----+--\n  0 0 | 0\n  0 1 | 0\n  1 0 | 1\n  1 1 | 0\n",
        "| x | y | z |\n|:-:|---|---|\n| 0 | 0 | 0 |\n| 0 | 1 | 0 |\n| 1 | 0 | 1 |\n| 1 | 1 | 0 |\n",
        ',"x","y",,"z",\n,FALSE,FALSE,,FALSE,\n,FALSE,TRUE,,FALSE\n,True,False,,True,,\n,true,true,,false,\n',
        "# x y z\n0.0 0.0 0.0e+00\n0.0 1.0 0.0e+00\n1.0 0.0 1.0e+00\n1.0 1.0 0.0e+00\n",
    ],
)
def test_rows_as_people_write_them(table, text):
    found = table(text)
    assert (found.inputs, found.outputs, outputs(found)) == ({"x": 1, "y": 1}, {"z": 1}, [0, 1, 0, 0])


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0,1\n0,1,1,0\n1,0,1,1\n1,1,0,0",
        "The next number\n\n0 0 0 1\n0 1 1 0\n1 0 1 1\n1 1 0 0",
        "00 01\n01 10\n10 11\n11 00",
        "3|0\n0x2|0b11\n1|2\n0|1",
        "a,out\n0,1\n1,2\n2,3\n3,0",
        "a[1],a[0],out[0],out[1]\n0,0,1,0\n0,1,0,1\n1,0,1,1\n1,1,0,0",
    ],
)
def test_columns_make_up_numbers(table, text):
    found = table(text, "t.txt")
    assert (found.inputs, found.outputs, outputs(found)) == ({"a": 2}, {"out": 2}, [1, 2, 3, 0])


def test_several_integer_columns_in_any_order_of_rows(table):
    rows = [f"{a},{b},{a * b},{int(a > b)},{3**90 * a}" for a, b in itertools.product(range(8), range(4))]
    random.Random(0).shuffle(rows)
    found = table("\n".join(["a,b,product,is greater,wide", *rows]))
    assert list(found.inputs.items()) == [("a", 3), ("b", 2)]
    assert list(found.outputs.items()) == [("product", 5), ("is greater", 1), ("wide", (3**90 * 7).bit_length())]
    assert outputs(found) == [a * b + 32 * (a > b) + 64 * 3**90 * a for b in range(4) for a in range(8)]


def test_names_in_a_table_of_bars_may_hold_commas(table):
    assert table("|x|f(x, 1)|\n|0|1|\n|1|0|").outputs == {"f(x, 1)": 1}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.truth", "\n \n", "the file is empty"),
        ("t.truth", "0110\n01x0", "line 2: character 3 must be 0 or 1, not 'x'"),
        ("t.txt", "0110\n\n01", "line 3: expected 4 values, as in line 1, not 2"),
        ("t.truth", "011", "line 1: a table needs 2, 4, 8, ... values, one for each input, not 3"),
        ("t.txt", "0000\n0110\n1010\n1101", "each line may be an output or a row"),
        ("t.csv", "0\n1\n1\n0", "there is no row of two or more numbers"),
        ("t.csv", "x,y\n", "there is no row of two or more numbers"),
        ("t.csv", "x,y,z\n0,0,0\n0,1,1\n1,1,0", "line 4: the table ends after 3 of 4 rows, and none has x = 1, y = 0"),
        ("t.csv", "0,5\n1,6\n2,7\n4,7\n5,7", "line 5: the table ends after 5 of 8 rows, and none has column 1 = 3"),
        ("t.csv", "x,y,z\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n0,1,1", "line 6: this row repeats line 3, which also has x = 0"),
        ("t.csv", "x,y,z\n0,0,0\n0,1,1\n0,1,0\n1,1,0", "line 4: this row contradicts line 3"),
        ("t.txt", "0 0 1 | 1\n0 1 0 | 1\n1 0 0 | 1\n1 1 1 | 1", "line 4: the table ends after 4 of 8 rows"),
        ("t.csv", "0,0,0\n0,1\n", "line 2: expected 3 values, as in line 1, not 2"),
        ("t.csv", "0,0,0\n0,1,1,1\n", "line 2: expected 3 values, as in line 1, not 4"),
        ("t.csv", "0,,0\n1,1\n", "line 2: column 3: there is no value"),
        ("t.csv", ",x,y\n0,0,1\n1,1,0", "line 1: the header has 2 names, and the first row 3 values"),
        ("t.csv", "x,x\n0,1\n1,0", "line 1: more than one column is headed x"),
        ("t.csv", "x,y,z\n0,0,X\n0,1,1", "line 2: z: 'X' is not a whole number"),
        ("t.csv", "x,y\n0,1\n1,-2", "line 3: y: a value must be 0 or more, not '-2'"),
        ("t.csv", "x,y\n0,1\n1,10", "line 3: y: '10' may be binary or decimal"),
        ("t.csv", "m,x,y,z\n0,0,0,1\n1,0,1,0\n2,1,0,0\n3,1,1,1", "line 2: m may be the input or only number the rows"),
        ("t.csv", f"0,1\n{2**80},0", "a table may have at most 24 input bits, not 81"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(table, name, text, message):
    with pytest.raises(limen.LimenError, match=f"{name}: {message}"):
        table(text, name)


def test_a_file_past_the_limit_is_refused(table):
    for name, text in {"t.truth": "0" * 2**25, "t.csv": "0,\n" * (2**24 + 1000)}.items():
        with pytest.raises(limen.LimenError, match="at most 24 input bits"):
            table(text, name)


@pytest.mark.parametrize("width", [1, 8, 9, 63, 64, 65, 300])
def test_functions_and_sequences_of_any_width(width):
    rng, calls = random.Random(width), []
    values = [2**width - 1, *(rng.getrandbits(width) for _ in range(15))]
    array = np.array(values, np.uint64 if width <= 64 else object)
    for source in (lambda x: calls.append(x) or values[x], values, tuple(values), array):
        found = tabulate(source, 4)
        assert (found.inputs, found.outputs, outputs(found)) == ({"a": 4}, {"out": width}, values)
    assert calls == list(range(16))


@pytest.mark.parametrize("source", [[False, True], [np.False_, np.int8(1)], np.array([False, True]), b"\0\1", range(2)])
def test_any_kind_of_bit_will_do(source):
    assert tabulate(source).values.tolist() == [[False, True]]


def test_a_table_of_zeros_has_one_output():
    assert tabulate([0] * 4).outputs == {"out": 1}


@pytest.mark.parametrize(
    ("source", "bits", "message"),
    [
        (abs, None, "needs bits"),
        (abs, 25, "from 1 to 24, not 25"),
        (abs, 0, "from 1 to 24, not 0"),
        (range(2**40), None, "at most 24 input bits, not 40"),
        ([0, 1, 1], None, "needs 2, 4, 8, ... values, one for each input, not 3"),
        ([], None, "not 0"),
        ([0, 1], 2, "a table of 2 bits needs 4 values, not 2"),
        ([0, 1.0], None, "input 1: it must be a bool or an integer, not 1.0"),
        (np.zeros(2), None, "input 0: it must be a bool or an integer"),
        (lambda x: x if x < 3 else None, 2, "input 3: .* not None"),
        (np.array([0, 1, -1, 0]), None, "input 2: it must not be negative"),
        (lambda x: 2**16 * x, 24, "input 1: a table of 24 input bits may have at most 16 output bits, not 17"),
        (np.zeros((2, 2), int), None, r"not an array of shape \(2, 2\)"),
        ({0: 1, 1: 0}, None, "a function or a flat sequence of values, not dict"),
    ],
)
def test_a_bad_source_is_refused(source, bits, message):
    with pytest.raises(limen.LimenError, match=message):
        tabulate(source, bits)
