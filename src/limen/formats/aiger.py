"""Reads AIGER, in its text (`aag`) and binary (`aig`) forms. Each AND is one gate."""

import io
import re

from limen.circuit.circuit import MAX_INPUTS, Circuit
from limen.errors import LimenError, excerpt
from limen.formats.netlist import Netlist, sequential, threshold_gate
from limen.formats.text import LineError, text_lines

_HEADER = re.compile(r"(aag|aig)((?:\s+[0-9]{1,18}){5,9})", re.IGNORECASE)
_LITERAL = re.compile(r"[0-9]{1,19}")
_SYMBOL = re.compile(r"([io])([0-9]{1,18})\s+(.+)", re.IGNORECASE)
# By whether each of the two sources is inverted.
_AND = [[threshold_gate([1 - 2 * a, 1 - 2 * b], 2 - a - b) for b in (0, 1)] for a in (0, 1)]


def read_aiger(data: bytes) -> Circuit:
    reader = _Reader(data)
    inputs, outputs, ands = reader.header()
    netlist = Netlist({"0": 0})  # a net is named by its even literal
    for position in range(inputs):
        literal = 2 * position + 2 if reader.is_binary else reader.definition(1, "an input")[0]
        netlist.add_input(reader.line, str(literal), f"i{position}")
    for position in range(outputs):
        (literal,) = reader.literals(1, "an output")
        netlist.add_output(reader.line, str(literal & ~1), f"o{position}", bool(literal & 1))
    for position in range(inputs, inputs + ands):
        gate, a, b = reader.binary_and(2 * position + 2) if reader.is_binary else reader.definition(3, "an AND")
        netlist.define(reader.line, str(gate), (str(a & ~1), str(b & ~1)), _AND[a & 1][b & 1])
    while (text := reader.next_line()) and text.lower().split()[0] != "c":
        symbol = _SYMBOL.fullmatch(text)
        names = netlist.input_names if text[0] in "iI" else netlist.output_names
        if not symbol or int(symbol[2]) >= len(names):
            raise LineError(reader.line, f"expected the name of an input or output, or c, not {excerpt(text)}")
        names[int(symbol[2])] = symbol[3]
    return netlist.assemble()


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

    def header(self) -> tuple[int, int, int]:
        """The counts of inputs, outputs and ANDs."""
        if not (header := _HEADER.fullmatch(text := self.next_line())):
            raise LineError(max(self.line, 1), f"expected the header 'aag M I L O A', not {excerpt(text)}")
        variables, inputs, latches, outputs, ands, *properties = map(int, header[2].split())
        if latches:
            raise sequential(self.line)
        if any(properties):
            raise LineError(self.line, "the header lists properties for model checking, which Limen does not read")
        if inputs + ands > variables or (self.is_binary and inputs + ands != variables):
            raise LineError(self.line, f"the header's M is {variables}, but I + L + A is {inputs + ands}")
        if inputs > MAX_INPUTS:
            raise LineError(self.line, f"a circuit has at most {MAX_INPUTS:,} inputs, not {inputs:,}")
        if 2 * (outputs + ands) > self._size:
            raise LineError(self.line, f"the header claims more than a file of {self._size:,} bytes can hold")
        self._last_literal = 2 * variables + 1
        return inputs, outputs, ands

    def literals(self, count: int, what: str) -> list[int]:
        if not (text := self.next_line()):
            raise LineError(self.line, f"the file ends where the header promises {what}")
        fields = text.split()
        if len(fields) != count or not all(map(_LITERAL.fullmatch, fields)):
            numbers = "one literal" if count == 1 else f"{count} literals"
            raise LineError(self.line, f"expected {what}, as {numbers}, not {excerpt(text)}")
        literals = [int(field) for field in fields]
        if max(literals) > self._last_literal:
            raise LineError(self.line, f"the header allows literals up to {self._last_literal}, not {max(literals)}")
        return literals

    def definition(self, count: int, what: str) -> list[int]:
        literals = self.literals(count, what)
        if literals[0] & 1 or not literals[0]:
            raise LineError(self.line, f"the literal of {what} must be even and above 0, not {literals[0]}")
        return literals

    def binary_and(self, gate: int) -> list[int]:
        a = gate - self._difference()
        b = a - self._difference()
        if a == gate or b < 0:
            raise LimenError(f"byte {self._stream.tell():,}: AND {gate} reads a literal that is not below its own")
        return [gate, a, b]

    def _difference(self) -> int:
        """Seven bits a byte, the lowest first; a set top bit means that more follow."""
        value = 0
        for shift in range(0, 64, 7):
            if not (byte := self._stream.read(1)):
                raise LimenError(f"byte {self._size:,}: the file ends where the header promises an AND")
            value |= (byte[0] & 0x7F) << shift
            if byte[0] < 0x80:
                return value
        raise LimenError(f"byte {self._stream.tell():,}: a number is longer than 64 bits")
