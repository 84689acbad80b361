"""Reads AIGER, in its text (`aag`) and binary (`aig`) forms. Each AND is one gate."""

import io
import re
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import MAX_INPUTS, Circuit, Kind
from limen.circuit.draft import Draft, require_size
from limen.circuit.ports import group_into_ports
from limen.errors import LimenError, excerpt
from limen.formats.netlist import Netlist, next_state_name, require_cut
from limen.formats.text import LineError, text_lines
from limen.garbage import without_collection

_HEADER = re.compile(r"(aag|aig)((?:\s+[0-9]{1,18}){5,9})", re.IGNORECASE)
_LITERAL = re.compile(r"[0-9]{1,19}")
_SYMBOL = re.compile(r"([iloILO])([0-9]{1,18})\s+(.+)")
_MOST_BYTES = 5  # of one binary number


@without_collection()
def read_aiger(data: bytes, cut_latches: bool) -> Circuit:
    reader = _Reader(data)
    return (_read_binary if reader.is_binary else _read_text)(reader, *reader.header(cut_latches))


def _read_text(reader: "_Reader", inputs: int, latches: int, outputs: int, ands: int) -> Circuit:
    netlist = Netlist({"0": 0})  # a net is named by its even literal
    for _ in range(inputs):
        (literal,) = reader.definition(1, "an input")
        netlist.add_input(reader.line, str(literal))
    next_states = []
    for _ in range(latches):
        state, literal, *_ = reader.definition(2, "a latch", optional=1)
        netlist.add_input(reader.line, str(state))
        next_states.append((literal, reader.line))
    for literal, line in [(reader.literals(1, "an output")[0], reader.line) for _ in range(outputs)] + next_states:
        netlist.add_output(line, str(literal & ~1), inverted=bool(literal & 1))
    for _ in range(ands):
        gate, a, b = reader.definition(3, "an AND")
        netlist.define(reader.line, str(gate), (str(a & ~1), str(b & ~1)), partial(_and, a & 1, b & 1))
    netlist.input_names, netlist.output_names = reader.names(inputs, latches, outputs)
    return netlist.assemble()


def _and(invert_a: int, invert_b: int, draft: Draft, sources: Sequence[int]) -> int:
    return draft.gate((sources[0] ^ invert_a, sources[1] ^ invert_b), (1, 1), 2)


def _read_binary(reader: "_Reader", inputs: int, latches: int, outputs: int, ands: int) -> Circuit:
    """The binary form is numbered in order, so its literals are the draft's own."""
    next_states = [reader.literals(1, "a latch", optional=1)[0] for _ in range(latches)]
    literals = [reader.literals(1, "an output")[0] for _ in range(outputs)] + next_states
    draft = Draft()
    draft.constant(0)
    draft.add(Kind.INPUT, {}, copies=inputs + latches)
    draft.ands(reader.binary_ands(inputs + latches + 1, ands))
    input_names, output_names = reader.names(inputs, latches, outputs)
    return draft.finish(group_into_ports(input_names), group_into_ports(output_names), literals)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.is_binary = data[:3].lower() == b"aig"
        self.line = 0
        self._stream = io.BytesIO(data if self.is_binary else b"\n".join(data.splitlines()))
        self._size = len(data)
        self._last_literal = 0

    def next_line(self) -> str:
        """The next line with anything on it, or nothing at the end."""
        for raw in self._stream:
            self.line += 1
            if text := " ".join(text_lines(raw)).strip():
                return text
        return ""

    def header(self, cut_latches: bool) -> tuple[int, int, int, int]:
        """The counts of inputs, latches, outputs and ANDs."""
        if not (header := _HEADER.fullmatch(text := self.next_line())):
            raise LineError(max(self.line, 1), f"expected the header 'aag M I L O A', not {excerpt(text)}")
        variables, inputs, latches, outputs, ands, *properties = map(int, header[2].split())
        if latches:
            require_cut(self.line, cut_latches)
        if any(properties):
            raise LineError(self.line, "the header lists properties for model checking, which Limen does not read")
        defined = inputs + latches + ands
        if defined > variables or (self.is_binary and defined != variables):
            raise LineError(self.line, f"the header's M is {variables}, but I + L + A is {defined}")
        if inputs > MAX_INPUTS:
            raise LineError(self.line, f"a circuit has at most {MAX_INPUTS:,} inputs, not {inputs:,}")
        if 2 * (latches + outputs + ands) > self._size:
            raise LineError(self.line, f"the header claims more than a file of {self._size:,} bytes can hold")
        require_size(defined, 2 * ands)
        self._last_literal = 2 * variables + 1
        return inputs, latches, outputs, ands

    def literals(self, count: int, what: str, optional: int = 0) -> list[int]:
        if not (text := self.next_line()):
            raise LineError(self.line, f"the file ends where the header promises {what}")
        fields = text.split()
        if not count <= len(fields) <= count + optional or not all(map(_LITERAL.fullmatch, fields)):
            numbers = "one literal" if count == 1 else f"{count} literals"
            raise LineError(self.line, f"expected {what}, as {numbers}, not {excerpt(text)}")
        literals = [int(field) for field in fields]
        if max(literals) > self._last_literal:
            raise LineError(self.line, f"the header allows literals up to {self._last_literal}, not {max(literals)}")
        return literals

    def definition(self, count: int, what: str, optional: int = 0) -> list[int]:
        literals = self.literals(count, what, optional)
        if literals[0] & 1 or not literals[0]:
            raise LineError(self.line, f"the literal of {what} must be even and above 0, not {literals[0]}")
        return literals

    def binary_ands(self, first_variable: int, count: int) -> NDArray[np.int64]:
        """Each AND is two differences, in 7-bit groups from the lowest; a set top bit means that more follow."""
        offset = self._stream.tell()
        data = np.frombuffer(self._stream.read(2 * _MOST_BYTES * count), np.uint8)
        bounds = np.append(0, np.flatnonzero(data < 0x80)[: 2 * count] + 1)
        if len(bounds) <= 2 * count:
            raise LimenError(f"byte {offset + bounds[-1]:,}: the file ends where the header promises an AND")
        starts, lengths = bounds[:-1].reshape(-1, 2), np.diff(bounds).reshape(-1, 2)
        differences = np.zeros((count, 2), np.int64)
        for group in range(_MOST_BYTES):
            longer = lengths > group
            differences[longer] |= (data[starts[longer] + group].astype(np.int64) & 0x7F) << 7 * group
        a, b = 2 * (first_variable + np.arange(count)) - np.cumsum(differences, axis=1).T
        if (wrong := (differences[:, 0] == 0) | (b < 0) | (lengths > _MOST_BYTES).any(axis=1)).any():
            raise LimenError(f"byte {offset + starts[wrong.argmax(), 0]:,}: an AND must read earlier literals")
        self.line += int(np.count_nonzero(data[: bounds[-1]] == ord("\n")))
        self._stream.seek(offset + int(bounds[-1]))
        return np.column_stack([a, b])

    def names(self, inputs: int, latches: int, outputs: int) -> tuple[list[str], list[str]]:
        """From the symbol table, which runs up to the comments. ABC puts binary data right after their `c`."""
        counts = {"i": inputs, "l": latches, "o": outputs}
        names = {kind: [f"{kind}{k}" for k in range(count)] for kind, count in counts.items()}
        while (text := self.next_line()) and text[0] not in "cC":
            symbol = _SYMBOL.fullmatch(text)
            if not symbol or int(symbol[2]) >= len(names[symbol[1].lower()]):
                raise LineError(self.line, f"expected the name of an input or output, or c, not {excerpt(text)}")
            names[symbol[1].lower()][int(symbol[2])] = symbol[3]
        return names["i"] + names["l"], [*names["o"], *map(next_state_name, names["l"])]
