"""Reads ISCAS `.bench` netlists, with the constants and lookup tables that ABC writes."""

import re
from collections import deque
from functools import partial

from limen.circuit.circuit import Circuit
from limen.circuit.draft import Draft
from limen.errors import LimenError, excerpt
from limen.formats.netlist import Logic, Netlist, constant, sequential, threshold_gate
from limen.formats.text import LineError, text_lines

_PORT = re.compile(r"(INPUT|OUTPUT)\s*\((.*)\)", re.IGNORECASE)
_GATE = re.compile(r"(\w+)(?:\s+(0[xX][0-9a-fA-F]+))?\s*(?:\((.*)\))?")
_CONSTANTS = {"gnd": 0, "vdd": 1}
_MOST_TABLE_SOURCES = 15


def read_bench(data: bytes) -> Circuit:
    netlist = Netlist(_CONSTANTS)
    for number, line in enumerate(text_lines(data), start=1):
        if not (text := line.partition("#")[0].strip().removesuffix(";").rstrip()):
            continue
        net, _, definition = text.partition("=")
        if gate := _GATE.fullmatch(definition.strip()):
            listed = (gate[3] or "").strip()
            sources = [_name(number, source) for source in listed.split(",")] if listed else []
            netlist.define(number, _name(number, net), sources, _logic(number, gate[1], gate[2], len(sources)))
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
    if len(text.split()) != 1:
        raise LineError(line, f"expected the name of one net, not {excerpt(text.strip())}")
    return text.strip()


def _logic(line: int, name: str, table: str | None, count: int) -> Logic:
    match name.upper(), table, count:
        case "DFF" | "DFFRSE", _, _:
            raise sequential(line)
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
            return partial(_parity, kind != "XOR")
        case "LUT", str(), _ if count <= _MOST_TABLE_SOURCES and not int(table, 16) >> 2**count:
            return partial(_lookup_table, int(table, 16))
    raise LineError(line, f"there is no {excerpt(f'{name} {table}' if table else name)} gate of {count} sources")


def _parity(inverted: bool, draft: Draft, literals: list[int]) -> int:
    """A tree of full adders' sum bits: two gates for each three sources, and each narrow enough to harden."""
    queue = deque([literals[0] ^ inverted, *literals[1:]])
    if len(queue) == 1:
        return draft.gate(queue, [1], 1)
    while len(queue) > 1:
        group = [queue.popleft() for _ in range(min(3, len(queue)))]
        ones = [1] * len(group)
        queue.append(draft.gate([*group, draft.gate(group, ones, 2)], [*ones, -2], 1))
    return queue[0]


def _lookup_table(table: int, draft: Draft, literals: list[int]) -> int:
    """A gate for each row of the rarer value, and one to join them. The first source is a row's low bit."""
    count, inverted = len(literals), table.bit_count() > 2 ** len(literals) / 2
    rows = [row for row in range(2**count) if table >> row & 1 != inverted]
    if not rows:
        return draft.constant(int(inverted))
    products = [[literal ^ (~row >> i & 1) for i, literal in enumerate(literals)] for row in rows]
    last, needed = products[0], count
    if len(rows) > 1:
        last, needed = [draft.gate(product, [1] * count, count) for product in products], 1
    return draft.gate(last, [-1] * len(last), 1 - needed) if inverted else draft.gate(last, [1] * len(last), needed)
