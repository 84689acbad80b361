"""Writes AIGER, binary (`.aig`) or as text (`.aag`)."""

from array import array
from collections.abc import Iterator
from typing import BinaryIO

from limen.circuit.circuit import Circuit
from limen.formats.logic_table import logic_table, port_nets
from limen.logic.network import MAJORITY, TRUE


def write_aig(circuit: Circuit, file: BinaryIO) -> None:
    graph, deltas = _AndGraph(circuit), bytearray()
    for result, larger, smaller in graph.ands():
        for delta in (result - larger, larger - smaller):
            while delta >= 0x80:  # seven bits a byte, the lowest first
                deltas.append(delta & 0x7F | 0x80)
                delta >>= 7
            deltas.append(delta)
    file.writelines([graph.header("aig"), *(b"%d\n" % literal for literal in graph.outputs), deltas, graph.symbols])


def write_aag(circuit: Circuit, file: BinaryIO) -> None:
    graph = _AndGraph(circuit)
    file.write(graph.header("aag"))
    file.writelines(b"%d\n" % literal for literal in [*range(2, graph.first, 2), *graph.outputs])
    file.writelines(b"%d %d %d\n" % gate for gate in graph.ands())
    file.write(graph.symbols)


class _AndGraph:
    """Equal ANDs are not merged, because they may belong to redundant copies."""

    def __init__(self, circuit: Circuit) -> None:
        rows, outputs = logic_table(circuit)
        self.first, self._operands = 2 * circuit.input_count + 2, array("q")
        moved = array("q", range(0, self.first, 2))
        for row in rows:
            kind, *operands = row.tolist()
            a, b, c = sorted(moved[literal >> 1] ^ literal & 1 for literal in operands)
            moved.append(self._majority(a, b, c) if kind == MAJORITY else self._xor(self._xor(a, b), c))
        self.outputs = [moved[literal >> 1] ^ literal & 1 for literal in outputs]
        sides = zip("io", port_nets(circuit, outputs, r"\s"), strict=True)
        self.symbols = "".join(f"{side}{i} {name}\n" for side, names in sides for i, name in enumerate(names)).encode()

    def header(self, magic: str) -> bytes:
        inputs, ands = self.first // 2 - 1, len(self._operands) // 2
        return f"{magic} {inputs + ands} {inputs} 0 {len(self.outputs)} {ands}\n".encode()

    def ands(self) -> Iterator[tuple[int, int, int]]:
        results = range(self.first, self.first + len(self._operands), 2)
        return zip(results, self._operands[::2], self._operands[1::2], strict=True)

    def _and(self, a: int, b: int) -> int:
        self._operands.extend((max(a, b), min(a, b)))
        return self.first + len(self._operands) - 2

    def _majority(self, a: int, b: int, c: int) -> int:
        if a <= TRUE:
            return self._and(b ^ a, c ^ a) ^ a
        either_and_c = self._and(self._and(a ^ 1, b ^ 1) ^ 1, c)
        return self._and(self._and(a, b) ^ 1, either_and_c ^ 1) ^ 1

    def _xor(self, a: int, b: int) -> int:
        return a ^ b if a <= TRUE else self._and(self._and(a, b) ^ 1, self._and(a ^ 1, b ^ 1) ^ 1)
