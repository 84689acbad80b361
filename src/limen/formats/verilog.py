"""Reads Verilog, from the simple cells that Yosys makes of it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from limen.circuit.circuit import Circuit
from limen.circuit.ports import Port, distinct
from limen.errors import excerpt
from limen.formats.gates import Logic, multiplexer, parity, threshold_gate, wire
from limen.formats.netlist import Netlist
from limen.formats.text import LineError
from limen.formats.yosys import REGISTER, Json, elaborate, line_of

Bit = int | str  # a net's number, or one of the constants 0, 1, x and z

_GATES: dict[str, tuple[str, Logic]] = {  # the pins that each cell reads, and what it gives on Y
    "$_BUF_": ("A", wire),
    "$_NOT_": ("A", threshold_gate([-1], 0)),
    "$_AND_": ("AB", threshold_gate([1, 1], 2)),
    "$_OR_": ("AB", threshold_gate([1, 1], 1)),
    "$_XOR_": ("AB", partial(parity, False)),
    "$_XNOR_": ("AB", partial(parity, True)),
    "$_MUX_": ("ABS", multiplexer),
}
_FLIP_FLOPS = {"$_FF_", "$_DFF_P_", "$_DFF_N_"}
_MOST_RESET_GATES = 4
_CONSTANTS = {"1'b0": 0, "1'b1": 1, "1'bx": 0}  # 1'bz is left undriven, and so refused


def read_verilog(data: bytes, folder: Path, cut_latches: bool, system_verilog: bool = False) -> Circuit:
    module = elaborate(data, folder, system_verilog)
    netlist, nets = Netlist(_CONSTANTS, cut_latches), _net_names(module)
    for name, port in module["ports"].items():
        line = line_of(module["netnames"][name], module)
        if port["direction"] == "inout":
            raise LineError(line, f"port {excerpt(name)} must be an input or an output, not inout")
        add = netlist.add_input if port["direction"] == "input" else netlist.add_output
        for bit in port["bits"]:
            add(line, nets[bit])
    netlist.input_names, netlist.output_names = _port_wires(module, "input"), _port_wires(module, "output")
    for state, cell in _registers(module):
        (stored,), (source,) = cell["connections"]["Q"], cell["connections"]["D"]
        netlist.add_latch(line_of(cell, module), nets[stored], nets[source], name=state or nets[stored])
    for cell in module["cells"].values():
        line, pins = line_of(cell, module), cell["connections"]
        if cell["type"] in _GATES:
            sources, logic = _GATES[cell["type"]]
            netlist.define(line, nets[pins["Y"][0]], [nets[pins[pin][0]] for pin in sources], logic)
        elif cell["type"] not in _FLIP_FLOPS and "output" in cell.get("port_directions", {}).values():
            raise LineError(line, f"Yosys has no gates for {excerpt(cell['type'])}")
    circuit = netlist.assemble()
    return replace(circuit, inputs=_signed(circuit.inputs, module), outputs=_signed(circuit.outputs, module))


def _wire_names(name: str, net: Json) -> list[str]:
    """Least significant first, with rising indices as ports need: `[0:3]` keeps its value, and is named as `[3:0]`."""
    name, first, width = name.removeprefix("\\"), max(net.get("offset", 0), 0), len(net["bits"])
    return [name] if width == 1 and not first else [f"{name}[{first + bit}]" for bit in range(width)]


def _port_wires(module: Json, direction: str) -> list[str]:
    ports = module["ports"].items()
    return [each for name, port in ports if port["direction"] == direction for each in _wire_names(name, port)]


def _signed(ports: tuple[Port, ...], module: Json) -> tuple[Port, ...]:
    signed = {name.removeprefix("\\") for name, port in module["ports"].items() if port.get("signed")}
    return tuple(replace(port, signed=port.name in signed) for port in ports)


def _bit_names(nets: Json) -> dict[Bit, str]:
    """Where a bit is in several nets, the last one names it."""
    return {
        bit: each for name, net in nets.items() for bit, each in zip(net["bits"], _wire_names(name, net), strict=True)
    }


def _net_names(module: Json) -> dict[Bit, str]:
    """A name of its own for each bit: for the sake of messages, one from the file if there is any."""
    names = _bit_names(dict(sorted(module["netnames"].items(), key=lambda item: -item[1]["hide_name"])))
    constants: dict[Bit, str] = {value: f"1'b{value}" for value in "01xz"}
    names = constants | {bit: name for bit, name in names.items() if bit not in constants}
    return dict(zip(names, distinct(list(names.values())), strict=True))


def _registers(module: Json) -> list[tuple[str, Json]]:
    """Each flip-flop with the name of its register's bit, by register and then by bit."""
    names = _bit_names({name: net for name, net in module["netnames"].items() if REGISTER in net["attributes"]})
    cells = module["cells"].values()
    feeds = {
        cell["connections"][pin][0]: cell["connections"]["Y"][0]
        for cell in cells
        if cell["type"] in _GATES
        for pin in _GATES[cell["type"]][0]
    }
    flip_flops, unnamed = {}, []
    for cell in cells:
        if cell["type"] in _FLIP_FLOPS:
            # An asynchronous set or reset, or a latch's enable, puts a few gates between a flip-flop and its name.
            (bit,) = cell["connections"]["Q"]
            for _ in range(_MOST_RESET_GATES):
                bit = bit if bit in names else feeds.get(bit)
            if bit in names and bit not in flip_flops:
                flip_flops[bit] = cell
            else:
                unnamed.append(("", cell))
    return [(name, flip_flops[bit]) for bit, name in names.items() if bit in flip_flops] + unnamed
