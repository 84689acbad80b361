"""Writes BLIF: a small cover for each node of the circuit's logic."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import BinaryIO

from limen.circuit.circuit import Circuit
from limen.formats.logic_table import logic_table, port_nets
from limen.formats.names import safe_names, unused_prefix
from limen.logic.network import FALSE, MAJORITY, TRUE

_UNSAFE = r"^\.|[#\\=]"  # a statement, a comment, a continuation, and a pin of a subcircuit


def write_blif(circuit: Circuit, file: BinaryIO, name: str) -> None:
    file.writelines(f"{line}\n".encode() for line in _lines(circuit, name))


def _lines(circuit: Circuit, model: str) -> Iterator[str]:
    rows, literals = logic_table(circuit)
    inputs, outputs = port_nets(circuit, literals, _UNSAFE)
    prefix = unused_prefix("n", inputs + outputs)

    def net(literal: int) -> str:
        return inputs[(literal >> 1) - 1] if literal >> 1 <= len(inputs) else f"{prefix}{literal >> 1}"

    def names(kind: int, operands: list[int], result: str) -> str:
        nets = list(dict.fromkeys(literal >> 1 for literal in operands if literal > 1))
        local = tuple(
            2 * nets.index(literal >> 1) + 2 + (literal & 1) if literal > 1 else literal for literal in operands
        )
        return " ".join([".names", *(net(2 * node) for node in nets), result]) + _cover(kind, local)

    yield f".model {safe_names([model], _UNSAFE)[0]}"
    yield " ".join([".inputs", *inputs])
    yield " ".join([".outputs", *outputs])
    for node, row in enumerate(rows, start=len(inputs) + 1):
        kind, *operands = row.tolist()
        yield names(kind, operands, net(2 * node))
    for output, literal in zip(outputs, literals, strict=True):
        if literal <= TRUE or output != net(literal):
            yield names(MAJORITY, [FALSE, TRUE, literal], output)
    yield ".end"


@cache
def _cover(kind: int, operands: tuple[int, ...]) -> str:
    """The rows on which a node is 1. Its operands are literals of the cover's own sources, counted from 1."""
    lines = []
    for row in product((0, 1), repeat=max(operands) >> 1):
        ones = sum((0, *row)[literal >> 1] ^ literal & 1 for literal in operands)
        if ones >= 2 if kind == MAJORITY else ones % 2:
            lines.append("\n" + f"{''.join(map(str, row))} 1".strip())
    if not lines and (sources := max(operands) >> 1):  # ABC refuses a cover with sources and no rows
        return f"\n{'-' * sources} 0"
    return "".join(lines)
