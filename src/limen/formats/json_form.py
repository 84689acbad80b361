"""The `.json` file: the nodes of a `.limen` file as text that any language reads. docs/formats.md has the layout."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from limen.circuit.circuit import Circuit, Guarantee, Kind, Origin
from limen.circuit.digest import circuit_hash
from limen.circuit.draft import require_size
from limen.circuit.ports import Port
from limen.circuit.validity import broken_rule
from limen.errors import LimenError, excerpt, require_choice
from limen.formats.text import LineError
from limen.integers import format_integer, parse_integer

FORMAT, VERSION = "limen", 1
MAX_JSON_BYTES = 2**28  # parsed, it takes about ten times as much
_KINDS = {kind.name.lower(): kind for kind in Kind}
_TYPES = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    float: "a decimal",
    bool: "true or false",
}


def write_json(circuit: Circuit, file: BinaryIO) -> None:
    size = 0
    for line in _lines(circuit):
        if (size := size + file.write(line.encode())) > MAX_JSON_BYTES:
            raise LimenError(f"as JSON this passes the limit of {MAX_JSON_BYTES:,} bytes; write a .limen file")


def _lines(circuit: Circuit) -> Iterator[str]:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "inputs": [*map(vars, circuit.inputs)],
        "outputs": [*map(vars, circuit.outputs)],
        "guarantee": circuit.guarantee and vars(circuit.guarantee) | {"digest": circuit_hash(circuit)},
        "origin": circuit.origin and vars(circuit.origin),
        "output_nodes": circuit.output_nodes.tolist(),
    }
    yield "{\n" + "".join(f' "{key}": {json.dumps(value)},\n' for key, value in header.items()) + ' "nodes": ['
    for nodes, kind, terms, bias in circuit.runs():
        node: dict[str, Any] = {"kind": Kind(kind).name.lower()}
        if kind != Kind.INPUT:
            node |= {"sources": [*terms], "weights": [*map(_portable, terms.values())], "bias": _portable(bias)}
        text = json.dumps(node)
        yield from (f"{',' if number else ''}\n  {text}" for number in nodes)
    yield "\n ]\n}\n"


def _portable(number: int) -> int | str:
    """Most JSON readers would round a long number, so it goes as text."""
    return number if abs(number) < 2**53 else format_integer(number)


def read_json(data: bytes) -> Circuit:
    if len(data) > MAX_JSON_BYTES:
        raise LimenError(f"the file has {len(data):,} bytes, and the limit for JSON is {MAX_JSON_BYTES:,}")
    try:
        top = json.loads(data, parse_int=parse_integer)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"this is not JSON, or it is cut short ({error.msg})") from None
    except (UnicodeDecodeError, RecursionError):
        raise LimenError("this is not JSON, or it is nested too deeply") from None
    if not isinstance(top, dict) or top.get("format") != FORMAT:
        raise LimenError(f'this is not a circuit in Limen\'s JSON form, which has "format": "{FORMAT}"')
    if (version := _field(top, "version", int)) != VERSION:
        raise LimenError(f"the file has format version {format_integer(version)}, and this Limen reads {VERSION}")
    circuit = _circuit(top)
    if rule := broken_rule(circuit):
        raise LimenError(rule)
    # Text invites editing, and a bound holds only for the gates that it was proved for.
    is_edited = circuit.guarantee and top["guarantee"].get("digest") != circuit_hash(circuit)
    return replace(circuit, guarantee=None) if is_edited else circuit


def _circuit(top: dict[str, Any]) -> Circuit:
    kinds, starts, sources, weights, biases = [], [0], [], list[int](), []
    for number, node in enumerate(_field(top, "nodes", list)):
        try:
            require_choice("its kind", _field(node, "kind", str), _KINDS)
            kinds.append(_KINDS[node["kind"]])
            node = {"sources": [], "weights": [], "bias": 0} | node if kinds[-1] == Kind.INPUT else node
            sources += _indices(node, "sources", number)
            weights += map(_integer, _field(node, "weights", list))
            biases.append(_integer(node.get("bias")))
            if len(sources) != len(weights):
                raise LimenError("it needs one weight for each source")
        except LimenError as error:
            raise LimenError(f"node {number}: {error}") from None
        starts.append(len(sources))
    require_size(len(kinds), len(sources))
    guarantee, origin = top.get("guarantee"), top.get("origin")
    return Circuit(
        kinds=np.array(kinds, np.uint8),
        starts=np.array(starts, np.int64),
        sources=np.array(sources, np.int64),
        weights=np.array(weights, object),
        biases=np.array(biases, object),
        output_nodes=np.array(_indices(top, "output_nodes", len(kinds)), np.int64),
        inputs=tuple(map(_port, _field(top, "inputs", list))),
        outputs=tuple(map(_port, _field(top, "outputs", list))),
        guarantee=None if guarantee is None else Guarantee(*_fields(guarantee, Guarantee, str, int, float, float)),
        origin=None if origin is None else Origin(*_fields(origin, Origin, str, dict, str)),
    )


def _port(port: Any) -> Port:
    name, positions = _field(port, "name", str), _indices(port, "positions", 2**31)
    if any(0xD800 <= ord(character) < 0xE000 for character in name):
        raise LimenError(f"the port name {excerpt(name)} is not Unicode text")
    port = {"first_index": 0 if len(positions) > 1 else None, "signed": False} | port
    first = port["first_index"] if port["first_index"] is None else _index(port["first_index"], "first_index", 10**9)
    return Port(name, tuple(positions), first, _field(port, "signed", bool))


def _fields(holder: Any, record: type, *types: type) -> list[Any]:
    return [_field(holder, key, kind) for key, kind in zip(record.__annotations__, types, strict=True)]


def _field(holder: Any, key: str, kind: type) -> Any:
    if not isinstance(holder, dict) or type(holder.get(key)) is not kind:
        raise LimenError(f'expected an object whose "{key}" is {_TYPES[kind]}')
    return holder[key]


def _indices(holder: Any, key: str, stop: int) -> list[int]:
    return [_index(index, key, stop) for index in _field(holder, key, list)]


def _index(index: Any, key: str, stop: int) -> int:
    if type(index) is not int or not 0 <= index < stop:
        raise LimenError(f'"{key}" takes whole numbers that are at least 0 and below {stop:,}')
    return index


def _integer(value: Any) -> int:
    if type(value) not in (int, str):
        raise LimenError("each weight and the bias must be a whole number, or its digits as text")
    return parse_integer(value) if isinstance(value, str) else int(value)
