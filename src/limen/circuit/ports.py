"""Ports: named groups of the wires that enter or leave a circuit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from limen.errors import LimenError

_INDEXED = re.compile(r"(.+)\[(0|[1-9][0-9]{0,8})\]")


@dataclass(frozen=True)
class Port:
    """`positions` places each bit, least significant first, in the flat list of inputs or outputs."""

    name: str
    positions: tuple[int, ...] = field(repr=False)
    first_index: int | None = None  # 3 for the wires a[3], a[4], ...; None for a lone wire with no index
    signed: bool = False  # two's complement: the top bit counts as negative

    @property
    def width(self) -> int:
        return len(self.positions)

    def require_fit(self, value: int) -> None:
        bits = self.width - self.signed  # those below the sign
        if (~value if self.signed and value < 0 else value) >> bits:
            least, most = (-(2**bits), 2**bits - 1) if self.width <= 64 else (f"-2^{bits}", f"2^{bits} - 1")
            kind, least = ("signed port", least) if self.signed else ("port", 0)
            shown = value if value.bit_length() <= 128 else f"a number of {value.bit_length()} bits"
            raise LimenError(f"the {self.width}-bit {kind} {self.name} takes {least} to {most}, not {shown}")


def group_into_ports(names: Sequence[str]) -> tuple[Port, ...]:
    """Join `a[0]`, `a[1]`, ... into a port `a`, unless an index is missing or `a` is a wire itself."""
    position_of = {name: position for position, name in enumerate(distinct(names))}
    buses: dict[str, dict[int, str]] = defaultdict(dict)
    for name in position_of:
        if match := _INDEXED.fullmatch(name):
            buses[match[1]][int(match[2])] = name
    ports = []
    for stem, bits in [bus for bus in buses.items() if bus[0] not in position_of]:
        indices = range(min(bits), max(bits) + 1)
        if len(indices) == len(bits):
            ports.append(Port(stem, tuple(position_of.pop(bits[i]) for i in indices), indices.start))
    ports += [Port(name, (position,)) for name, position in position_of.items()]
    return tuple(sorted(ports, key=lambda port: min(port.positions)))


def wire_names(ports: Iterable[Port]) -> list[str]:
    """The name of each wire, in flat order."""
    names = {
        position: port.name if port.first_index is None else f"{port.name}[{port.first_index + bit}]"
        for port in ports
        for bit, position in enumerate(port.positions)
    }
    return [names[position] for position in range(len(names))]


def distinct(names: Sequence[str]) -> list[str]:
    """The same names, with `_2`, `_3`, ... after those that repeat."""
    taken, repeats, result = set(names), dict.fromkeys(names, 0), []
    for name in names:
        repeats[name] += 1
        if repeats[name] > 1:
            while f"{name}_{repeats[name]}" in taken:
                repeats[name] += 1
            name = f"{name}_{repeats[name]}"
            taken.add(name)
        result.append(name)
    return result
