"""Reads ISCAS `.bench` netlists, with the constants and lookup tables that ABC writes."""

import re
from functools import lru_cache, partial

from limen.circuit.circuit import Circuit
from limen.circuit.draft import Draft
from limen.errors import LimenError, excerpt
from limen.formats.gates import Logic, constant, parity, sum_of_products, threshold_gate
from limen.formats.netlist import Netlist
from limen.formats.text import LineError, uncommented_lines
from limen.garbage import without_collection

_PORT = re.compile(r"(INPUT|OUTPUT)\s*\((.*)\)", re.IGNORECASE)
_GATE = re.compile(r"(\w+)(?:\s+(0[xX][0-9a-fA-F]+))?\s*(?:\((.*)\))?")
_CONSTANTS = {"gnd": 0, "vdd": 1}
_MOST_TABLE_SOURCES = 15


@without_collection()
def read_bench(data: bytes, cut_latches: bool) -> Circuit:
    netlist = Netlist(_CONSTANTS, cut_latches)
    for number, line in uncommented_lines(data):
        if not (text := line.removesuffix(";").rstrip()):
            continue
        net, _, definition = text.partition("=")
        if gate := _GATE.fullmatch(definition.strip()):
            listed = (gate[3] or "").strip()
            sources = [_name(number, source) for source in listed.split(",")] if listed else []
            if _is_flip_flop(gate[1], sources):
                netlist.add_latch(number, _name(number, net), sources[0])
            elif logic := _logic(gate[1], gate[2], len(sources)):
                netlist.define(number, _name(number, net), sources, logic)
            else:
                kind = excerpt(f"{gate[1]} {gate[2]}" if gate[2] else gate[1])
                raise LineError(number, f"there is no {kind} gate of {len(sources)} sources")
        elif port := _PORT.fullmatch(text):
            add = netlist.add_input if port[1].upper() == "INPUT" else netlist.add_output
            for name in port[2].split(","):
                add(number, _name(number, name))
        else:
            raise LineError(number, f"expected INPUT(a), OUTPUT(a) or a = GATE(b, c), not {excerpt(text)}")
    if not netlist.output_names:
        raise LimenError("there is no OUTPUT line, so the file is empty or cut short")
    return netlist.assemble()


def _name(line: int, text: str) -> str:
    if len(words := text.split()) != 1:
        raise LineError(line, f"expected the name of one net, not {excerpt(text.strip())}")
    return words[0]


def _is_flip_flop(name: str, sources: list[str]) -> bool:
    """ABC writes a plain flip-flop as DFFRSE, with its other four pins grounded."""
    return len(sources) in (1, 5) and (name.upper(), sources[1:]) in (("DFF", []), ("DFFRSE", ["gnd"] * 4))


@lru_cache(maxsize=256)
def _logic(name: str, table: str | None, count: int) -> Logic | None:
    match name.upper(), table, count:
        case "GND" | "VDD", None, 0:
            return constant(_CONSTANTS[name.lower()])
        case "BUF" | "BUFF", None, 1:
            return threshold_gate([1], 1)
        case "NOT" | "INV", None, 1:
            return threshold_gate([-1], 0)
        case "AND" | "OR" as kind, None, _ if count:
            return threshold_gate([1] * count, count if kind == "AND" else 1)
        case "NAND" | "NOR" as kind, None, _ if count:
            return threshold_gate([-1] * count, 1 - count if kind == "NAND" else 0)
        case "XOR" | "XNOR" | "NXOR" as kind, None, _ if count:
            return partial(parity, kind != "XOR")
        case "LUT", str(), _ if count <= _MOST_TABLE_SOURCES and not int(table, 16) >> 2**count:
            return partial(_lookup_table, int(table, 16))
    return None


def _lookup_table(table: int, draft: Draft, literals: list[int]) -> int:
    """A gate for each row of the rarer value, and one to join them. The first source is a row's low bit."""
    count, inverted = len(literals), table.bit_count() > 2 ** len(literals) / 2
    rows = [row for row in range(2**count) if table >> row & 1 != inverted]
    products = [tuple(literal ^ (~row >> i & 1) for i, literal in enumerate(literals)) for row in rows]
    return sum_of_products(draft, products, inverted, {})
