import io
import random

import pytest

import limen
from limen.formats.table import write_table

PORTS = (limen.Port("a", tuple(range(80)), 0), limen.Port("b", (80, 81), 0))
LONG = 2**79 + 1


@pytest.fixture
def table(tmp_path):
    def read(text, ports=PORTS):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return limen.read_table(tmp_path / "t.csv", ports)

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"a,b\n{LONG},2\n7,0\n",
        f"\ufeffA;B\r\n{LONG};2\r\n;\r\n\r\n7;0",
        f"Values of a and b\n\nb\tnote\ta\n0b10\tfirst, long\t{hex(LONG)}\n0\t\t007\n",
        f'"a", "b",\r"{LONG}", 2.0,\r7, 0,\r',
        f"a,b\n{LONG},2E+00\n7.000000000000000000e+00,0.0e+00\n",
        f"```\n| a | b |\n|--:|---|\n| {LONG} | 2 |\n| 7 | 0 |\n```\n",
        f"   a    b\n{LONG}  2\n   7    0\n",
    ],
)
def test_tables_as_people_save_them(table, text):
    assert table(text) == {"a": [LONG, 7], "b": [2, 0]}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_spreadsheets_unicode_text(tmp_path, encoding):
    (tmp_path / "t.txt").write_bytes(f"\ufeffa\tb\r\n{LONG}\t2\r\n".encode(encoding))
    assert limen.read_table(tmp_path / "t.txt", PORTS) == {"a": [LONG], "b": [2]}


def test_a_long_table_with_a_few_odd_rows(table):
    """Its batches take the quick way or the careful one, and must join up."""
    rng, rows, expected = random.Random(0), ["title", "a;note;b"], {"a": [], "b": []}
    for _ in range(40_000):
        a, b = rng.getrandbits(rng.choice([8, 64, 80])), rng.getrandbits(2)
        odd = [f"0{a};;{b}.0", f'{a};"two\nlines";{b}', f"\n ; ;\n{a};;{b};;"]
        rows.append(rng.choice(odd) if rng.random() < 0.0002 else f"{rng.choice([str, hex, bin])(a)} ;x;{b}")
        expected["a"].append(a)
        expected["b"].append(b)
    text = "\n".join(rows)
    assert table(text) == expected
    with pytest.raises(limen.LimenError, match=f"line {len(text.splitlines()) + 1}: column b: '1_0' is not"):
        table(f"{text}\n1;x;1_0\n" + "1;x;1\n" * 9000)


def test_a_value_of_a_million_bits(table):
    assert table(f"a\n{hex(2**999_999)}", (limen.Port("a", tuple(range(10**6)), 0),))["a"][0].bit_length() == 10**6


def test_letter_case_tells_apart_ports_that_differ_only_in_it(table):
    assert table("A,a\n1,0", (limen.Port("a", (0,)), limen.Port("A", (1,)))) == {"a": [0], "A": [1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,c\n1,2", "no row names every input port; the nearest lacks b"),
        ("a,b,A\n1,2,3", "line 1: more than one column is headed a"),
        ("a,b\n\n1,4", "line 3: column b: the 2-bit port b takes 0 to 3, not 4"),
        ("a,b\n1", "line 2: column b: there is no value"),
        ("a,b\n1,000,2", "line 2: this row has 3 values, and the header has 2"),
        ("a,b\n6.04463E+23,1", "line 2: column a: '6.04463E.23' may have been rounded"),
        ('a,b,note\n1,1,"open\n2,2,\n', "a quote is never closed, in the cell that begins 'open"),
        ("a;b\n1.000;1", "line 2: column a: '1.000' is not a whole number"),
    ],
)
def test_a_bad_table_is_refused_with_its_place_and_cause(table, text, message):
    with pytest.raises(limen.LimenError, match=message):
        table(text)


def test_names_stay_text_in_a_spreadsheet():
    write_table({"=cmd()": [1], 'x,"y"': [LONG]}, file := io.StringIO())
    assert file.getvalue() == f'\'=cmd(),"x,""y"""\n1,{LONG}\n'


def test_values_past_pythons_limit_on_digits_are_written_whole():
    write_table({"a": [1, -(10**5000)], "b": [2, 3]}, file := io.StringIO())
    assert file.getvalue() == f"a,b\n1,2\n-1{'0' * 5000},3\n"
