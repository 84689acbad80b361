"""Reads Espresso's PLA tables. Each cube is one gate, which the outputs share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from limen.circuit.circuit import MAX_INPUTS, Circuit, Kind
from limen.circuit.draft import Draft
from limen.circuit.ports import group_into_ports
from limen.errors import LimenError, excerpt
from limen.formats.gates import Product, cube_product, sum_of_products
from limen.formats.text import LineError, uncommented_lines

_COUNT = re.compile(r"[0-9]{1,18}")
_CUBE_TEXT = re.compile(r"[-~0-4|\s]+")
_SYNONYMS = str.maketrans("234", "-01")
_WIRES_WITHOUT_CUBES = 4096  # a table of no cubes is short however wide it is

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartialFunction(Circuit):
    """A table's circuit, with another on the same ports that is 1 wherever the table does not care."""

    dont_cares: Circuit


def read_pla(data: bytes) -> Circuit:
    lines, most = uncommented_lines(data), min(max(len(data), _WIRES_WITHOUT_CUBES), MAX_INPUTS)
    names: dict[str, list[str]] = {}
    cubes: list[str] = []
    promised, sets = (0, 0), "fd"
    for line, text in lines:
        match text.lower().split():
            case [".i" | ".o" as key, count] if _COUNT.fullmatch(count) and key not in names:
                if int(count) > most:
                    raise LineError(line, f"the header claims {int(count):,} wires, and this file can hold {most:,}")
                names[key] = [f"{key[1]}{k}" for k in range(int(count))]
            case [".ilb" | ".ob" as key, *_] if key[:2] in names:
                names[key[:2]] = _labels(line, text, lines, len(names[key[:2]]))
            case [".p", count] if _COUNT.fullmatch(count):
                promised = line, int(count)
            case [".type", "f" | "fd" | "fr" | "fdr" | "r" | "dr" as kind]:
                sets = kind
            case [".phase" | ".pair", *_]:
                pass  # advice to the minimiser, which leaves the function as it is
            case [".e" | ".end"]:
                break
            case _ if len(names) == 2 and _CUBE_TEXT.fullmatch(text):
                cubes.append(_cube(line, text, lines, len(names[".i"]), len(names[".o"])))
            case _:
                expected = "a cube, .ilb, .ob, .p, .type or .e" if len(names) == 2 else ".i and .o, each with a count"
                raise LineError(line, f"expected {expected}, not {excerpt(text)}")
    if len(names) < 2:
        raise LimenError("there is no .i line or no .o line, so the file is empty or cut short")
    if len(cubes) < promised[1]:
        raise LineError(promised[0], f"the header claims {promised[1]:,} cubes, but the file has {len(cubes):,}")
    return _assemble(names[".i"], names[".o"], cubes, sets)


def _labels(line: int, text: str, lines: Lines, count: int) -> list[str]:
    """The names after `.ilb` or `.ob`, which may run on over several lines."""
    labels = text.split()[1:]
    while len(labels) < count and (more := next(lines, (0, "."))[1])[0] != "." and not _CUBE_TEXT.fullmatch(more):
        labels += more.split()
    if len(labels) != count:
        raise LineError(line, f"expected {count:,} names, not {len(labels):,}")
    return labels


def _cube(line: int, text: str, lines: Lines, inputs: int, outputs: int) -> str:
    """The input values and then the output values. A cube may run on, but must end where a line does."""
    fields = text.replace("|", " ").split()
    cube = "".join(fields)
    is_split_wrongly = len(fields) == 2 and len(cube) == inputs + outputs and len(fields[0]) != inputs
    while len(cube) < inputs + outputs and _CUBE_TEXT.fullmatch(more := next(lines, (0, ""))[1]):
        cube += "".join(more.replace("|", " ").split())
    if len(cube) != inputs + outputs or is_split_wrongly:
        raise LineError(line, f"expected a cube of {inputs:,} inputs and {outputs:,} outputs, not {excerpt(text)}")
    if stray := re.search("[~34]", cube[:inputs]):
        raise LineError(line, f"an input of a cube must be 0, 1, - or 2, not {stray[0]!r}")
    return cube.translate(_SYNONYMS)


def _assemble(inputs: list[str], outputs: list[str], cubes: list[str], sets: str) -> Circuit:
    """`sets` says what the cubes list: f the ones, r the zeros and d the don't-cares."""
    width = len(inputs)
    rows = [(cube_product(cube[:width], range(0, 2 * width, 2)), cube[width:]) for cube in cubes]

    def covering(listed: str, inverted: bool) -> Circuit:
        draft, made = Draft(), dict[Product, int]()
        draft.add(Kind.INPUT, {}, copies=width)
        literals = [
            sum_of_products(draft, [product for product, values in rows if values[k] in listed], inverted, made)
            for k in range(len(outputs))
        ]
        return draft.finish(group_into_ports(inputs), group_into_ports(outputs), literals)

    circuit = covering("1", False) if "f" in sets else covering("0", True)
    if sets == "fr":
        return PartialFunction(**vars(circuit), dont_cares=covering("01", True))
    if "d" in sets and any("-" in values for _, values in rows):
        return PartialFunction(**vars(circuit), dont_cares=covering("-", False))
    return circuit
