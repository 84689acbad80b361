"""Reads and writes threABC's `.th` lists of threshold gates."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import BinaryIO

from limen.circuit.census import Census
from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.draft import Draft
from limen.circuit.flat import flatten
from limen.circuit.metrics import info
from limen.circuit.ports import distinct, wire_names
from limen.errors import LimenError, excerpt
from limen.formats.gates import threshold_gate
from limen.formats.netlist import Netlist
from limen.formats.text import LineError, text_lines
from limen.garbage import without_collection
from limen.integers import format_integer, parse_integer

MAX_WIRES = 250_000_000


@without_collection()
def read_th(data: bytes) -> Circuit:
    netlist, gates = Netlist({"const1": 1}), []
    lines, seen = _statements(data), set()
    for number, (keyword, *names) in lines:
        seen.add(keyword.lower())
        match keyword.lower():
            case ".input" | ".inputs":
                for name in names:
                    netlist.add_input(number, name)
            case ".output" | ".outputs":
                for name in names:
                    netlist.add_output(number, name)
            case ".threshold" if names:
                gates.append((number, names[-1], names[:-1], _numbers(*next(lines, (number, [])), len(names))))
            case ".end":
                break
            case other if other != ".model":
                text = excerpt(" ".join([keyword, *names]))
                raise LineError(number, f"expected .model, .input, .output, .threshold NAMES or .end, not {text}")
    if missing := [keyword for keyword in (".input", ".output") if not {keyword, keyword + "s"} & seen]:
        raise LimenError(f"there is no {missing[0]} line after the first line, which is always a title")
    outputs = set(netlist.output_names)
    for number, name, sources, (*weights, threshold) in gates:
        if name in outputs and len(sources) == 1:
            netlist.define(number, name, sources, partial(_wrapper, threshold <= 0, threshold <= weights[0]))
        else:
            netlist.define(number, name, sources, threshold_gate(weights, threshold))
    return netlist.assemble()


def _statements(data: bytes) -> Iterator[tuple[int, list[str]]]:
    """The words of each line, from the first statement on. The title before it is free text."""
    started = False
    for number, line in enumerate(text_lines(data)[1:], start=2):
        if (words := line.split()) and not words[0].startswith("#"):
            started |= words[0].startswith(".")
            if started:
                yield number, words


def _numbers(line: int, words: list[str], expected: int) -> list[int]:
    found = 0 if words and words[0].lower() in (".threshold", ".end") else len(words)
    if found != expected:
        raise LineError(line, f"expected {expected - 1} weights and a threshold, but found {found} numbers")
    try:
        return [parse_integer(word) for word in words]
    except LimenError as error:
        raise LineError(line, error) from None


def _wrapper(at_zero: bool, at_one: bool, draft: Draft, literals: list[int]) -> int:
    """The one-input gate on an output only names a wire, or inverts it."""
    return draft.constant(int(at_one)) if at_zero == at_one else literals[0] ^ at_zero


def write_th(circuit: Circuit, file: BinaryIO) -> None:
    """The circuit must have threshold gates only."""
    _require_wires(Census(circuit).wires)
    _require_wires(info(circuit).wires)
    file.writelines(f"{line}\n".encode(errors="backslashreplace") for line in _lines(circuit))


def _require_wires(count: int) -> None:
    if count > MAX_WIRES:
        raise LimenError(f".th lists every wire: this circuit has {count:,} or more, and the limit is {MAX_WIRES:,}")


def _lines(circuit: Circuit) -> Iterator[str]:
    forms = {node: (terms, bias) for nodes, kind, terms, bias in circuit.runs() if kind == Kind.FORM for node in nodes}
    outputs = list(_output_wires(circuit, forms))
    port_names = [*wire_names(circuit.inputs), *(name for name, _ in outputs)]
    _, *port_names = distinct(["CONST1", *(re.sub(r"^\.|[\s\0]", "_", name) for name in port_names)])
    input_names, output_names = port_names[: circuit.input_count], port_names[circuit.input_count :]
    taken, unused_inputs = set(port_names), iter(input_names)
    numbers = (name for name in map(str, count(1)) if name not in taken)
    names = [next(unused_inputs if kind == Kind.INPUT else numbers) for kind in circuit.kinds.tolist()]

    yield from ("Threshold gates written by Limen", ".model limen")
    yield from (" ".join([".input", *input_names]), " ".join([".output", *output_names]))
    for name, (_, node) in zip(output_names, outputs, strict=True):  # threABC needs these first, in order
        yield f".threshold {'CONST1' if node in forms else names[node]} {name}"
        yield "-1 0" if node in forms and not forms[node][1] else "1 1"
    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.THRESHOLD:
            flat, flat_bias = flatten(terms, bias, forms)
            sources = " ".join([names[source] for source in flat]) or "CONST1"
            weights = " ".join(map(format_integer, [*(flat.values() or [0]), -flat_bias]))
            yield from (f".threshold {sources} {names[node]}\n{weights}" for node in nodes)


def _output_wires(circuit: Circuit, forms: dict[int, tuple[Terms, int]]) -> Iterator[tuple[str, int]]:
    """The name and node of each output. The file has no reliable reader, so a cable shows all its wires."""
    for name, node in zip(wire_names(circuit.outputs), circuit.output_nodes.tolist(), strict=True):
        if circuit.kinds[node] == Kind.READER:
            cable, _ = flatten(circuit.terms(node), 0, forms)
            yield from ((f"{name}_cable[{copy}]", wire) for copy, wire in enumerate(cable))
        else:
            yield name, node
