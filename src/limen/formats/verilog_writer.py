"""Writes Verilog-2005: an instance of one parameterised module for each threshold gate."""

from collections.abc import Iterable, Iterator
from textwrap import dedent
from typing import BinaryIO

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.ports import Port
from limen.exports.flattening import as_signals
from limen.formats.names import safe_names, unused_prefix

# An escaped name may hold any printable ASCII, but preprocessors still see macros, strings and comments in it.
_UNSAFE = r"[^!-~]|[`\"\\/*]"
_PER_LINE = 16

_GATE = """
    // y is 1 when the weights of the inputs that are 1 add up to at least THRESHOLD. No sum overflows BITS.
    // Without keep_hierarchy, synthesis would merge redundant copies.
    (* keep_hierarchy *)
    module {name} #(
      parameter INPUTS = 1,
      parameter BITS = 2,
      parameter [INPUTS*BITS-1:0] WEIGHTS = 1,
      parameter signed [BITS-1:0] THRESHOLD = 1
    ) (input [INPUTS-1:0] x, output y);
      function signed [BITS-1:0] total(input [INPUTS-1:0] bits, input [INPUTS*BITS-1:0] weights);
        integer i;
        begin
          total = 0;
          for (i = 0; i < INPUTS; i = i + 1)
            total = total + (weights[i*BITS +: BITS] & {{BITS{{bits[i]}}}});
        end
      endfunction
      assign y = total(x, WEIGHTS) >= THRESHOLD;
    endmodule"""


def write_verilog(circuit: Circuit, file: BinaryIO, name: str) -> None:
    file.writelines(f"{line}\n".encode() for line in _lines(circuit, safe_names([name], _UNSAFE)[0]))


def _lines(circuit: Circuit, module: str) -> Iterator[str]:
    signals, ports = as_signals(circuit, digits=False), circuit.inputs + circuit.outputs
    names, count = safe_names([port.name for port in ports], _UNSAFE), len(circuit.inputs)
    net, gate, vote, bus, weights = (unused_prefix(stem, names) for stem in ("n", "gate", "vote", "x", "w"))
    inputs, outputs = _bits(ports[:count], names[:count]), _bits(ports[count:], names[count:])
    nets = {node: f"{net}{node}" for node in signals.gates} | dict(zip(signals.inputs, inputs, strict=True))
    cell, declared = _escaped(f"{module}_gate"), dict[tuple[int, int], tuple[int, int]]()

    yield f"// Threshold gates written by Limen\nmodule {_escaped(module)}("
    yield ",\n".join(_declaration(ports[i], name, i < count) for i, name in enumerate(names)) + "\n);"
    for node, (index, sign, threshold) in signals.gates.items():
        if not (terms := signals.sums[index]):
            yield f"  wire {nets[node]} = 1'b{int(threshold <= 0)};"
            continue
        if (index, sign) not in declared:  # copies share only these names: each adds up its own sum
            declared[index, sign] = number, bits = len(declared), max(map(abs, signals.ranges[index])).bit_length() + 2
            yield f"  wire [{len(terms) - 1}:0] {bus}{number} = {_joined(nets[source] for source in terms)};"
            yield f"  localparam {weights}{number} = {_joined(_number(sign * w, bits) for w in terms.values())};"
        number, bits = declared[index, sign]
        label = f"{vote if circuit.kinds[node] == Kind.READER else gate}{node}"
        parameters = f"{len(terms)}, {bits}, {weights}{number}, {_number(threshold, bits)}"
        yield f"  wire {nets[node]};\n  {cell}#({parameters}) {label} ({bus}{number}, {nets[node]});"
    yield from (f"  assign {bit} = {nets[node]};" for bit, node in zip(outputs, signals.outputs, strict=True))
    yield "endmodule"
    if declared:  # or it would be a second top module
        yield dedent(_GATE).format(name=cell)


def _escaped(name: str) -> str:
    """The same identifier as the bare name, but never a keyword."""
    return f"\\{name} "


def _declaration(port: Port, name: str, is_input: bool) -> str:
    span = "" if port.first_index is None else f"[{port.first_index + port.width - 1}:{port.first_index}] "
    return f"  {'input' if is_input else 'output'} {'signed ' * port.signed}{span}{_escaped(name)}"


def _bits(ports: Iterable[Port], names: Iterable[str]) -> list[str]:
    """How to refer to each wire, in flat order."""
    bits = {
        position: _escaped(name) + ("" if port.first_index is None else f"[{port.first_index + bit}]")
        for port, name in zip(ports, names, strict=True)
        for bit, position in enumerate(port.positions)
    }
    return [bits[position] for position in sorted(bits)]


def _number(value: int, bits: int) -> str:
    digits = f"d{abs(value)}" if abs(value) < 2**32 else f"h{abs(value):x}"
    return f"{'-' * (value < 0)}{bits}'s{digits}"


def _joined(items: Iterable[str]) -> str:
    listed = list(items)
    lines = (", ".join(listed[i : i + _PER_LINE]) for i in range(0, len(listed), _PER_LINE))
    return "{" + ",\n    ".join(lines) + "}"
