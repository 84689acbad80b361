"""A small circuit gate by gate, laid out by Graphviz."""

import shutil
import subprocess
from collections.abc import Iterator
from html import escape

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.ports import wire_names
from limen.errors import LimenError
from limen.views.saving import DPI
from limen.views.style import BLACK, RED
from limen.views.wiring import Wiring

_INK, _NEGATIVE, _FAINT, _FAINT_NEGATIVE = BLACK, RED, "#b4b4b4", "#eab3b5"
_LIT, _SHARED = "#ffd75e", "#e4eef6"
_FONT = 'fontname="Helvetica,Arial,sans-serif"'
_LONGEST_NAME = 40


class Diagram:
    """With the value of each of the circuit's nodes, it is lit."""

    def __init__(self, circuit: Circuit, wiring: Wiring, values: list[int] | None) -> None:
        self._circuit, self._wiring, self._is_lit = circuit, wiring, values is not None
        self._values, self._totals = dict(enumerate(values or ())), dict[int, int]()
        for node, (terms, _) in wiring.items() if values else ():
            self._totals[node] = sum(weight * self._values[source] for source, weight in terms.items())
            self._values.setdefault(node, self._totals[node])  # of a shared sum

    def render(self, kind: str) -> bytes:
        if not (dot := shutil.which("dot")):
            raise LimenError("drawing gates needs Graphviz: run `sudo apt-get install graphviz`, or ask for --summary")
        command = [dot, f"-T{kind}", *[f"-Gdpi={DPI}"] * (kind == "png")]
        done = subprocess.run(command, input="\n".join(self._lines()).encode(), capture_output=True)
        if done.returncode:
            raise LimenError(f"Graphviz failed: {' '.join(done.stderr.decode(errors='replace').split())[:200]}")
        return done.stdout

    def _lines(self) -> Iterator[str]:
        circuit = self._circuit
        inputs, outputs = np.flatnonzero(circuit.kinds == Kind.INPUT).tolist(), circuit.output_nodes.tolist()
        legend = ["A circle gives 1 when its weighted sum reaches its threshold. An unmarked wire has weight 1."]
        legend += ["A blue Σ is a sum that several gates share, and not a gate."] * (min(self._wiring, default=0) < 0)
        legend += ["Yellow is 1. Each gate shows its sum beside its threshold."] * self._is_lit
        yield f"digraph circuit {{ rankdir=LR; nodesep=0.1; ranksep=0.6; pad=0.15; {_FONT}; fontsize=9"
        yield f'label=< <br/>{"<br/>".join(legend)}>; fontcolor="#555555"'
        yield f'node [{_FONT} fontsize=11 style=filled color="{_INK}" shape=box width=0.5 height=0.25 margin=0.04]'
        yield f"edge [{_FONT} fontsize=10 arrowsize=0.5 tailport=e]"
        yield from self._ports("source", {f'"{node}"': node for node in inputs}, wire_names(circuit.inputs))
        for node, (terms, bias) in self._wiring.items():
            yield f'"{node}" [{self._look(node, bias)}]'
            yield from (self._wire(source, f'"{node}"', weight) for source, weight in terms.items())
        yield from self._ports("sink", {f"o{i}": node for i, node in enumerate(outputs)}, wire_names(circuit.outputs))
        yield from (self._wire(node, f"o{i}", 1) for i, node in enumerate(outputs) if circuit.kinds[node] != Kind.FORM)
        yield "}"

    def _ports(self, rank: str, nodes: dict[str, int], names: list[str]) -> Iterator[str]:
        yield f"{{ rank={rank}"
        for (own, node), name in zip(nodes.items(), names, strict=True):
            value = self._circuit.biases[node] if self._circuit.kinds[node] == Kind.FORM else self._values.get(node)
            shown = "" if value is None else f" = {value}"
            yield f'{own} [style="filled,rounded" {self._fill(node)} label=<{_text(name)}{shown}>]'
        yield " -> ".join(nodes) + " [style=invis tailport=_] }" if len(nodes) > 1 else "}"  # keeps them in order

    def _look(self, node: int, bias: int) -> str:
        total = self._totals.get(node)
        value = "" if total is None else f" = {_number(total + bias)}"
        if node < 0:
            return f'width=0.4 height=0.4 color="#7d9db8" fillcolor="{_SHARED}" label=<Σ{value}>'
        if (kind := self._circuit.kinds[node]) == Kind.SUMMATION:
            constant = f" {'+' if bias > 0 else '&#8722;'} {_number(abs(bias))}" if bias else ""
            return f"height=0.5 fillcolor=white label=<Σ{constant}{value}>"
        if kind == Kind.BIT:
            return f"{self._fill(node)} label=<bit {_number(bias)}>"
        test = "≥" if total is None else f"{_number(total)} {'≥' if total + bias >= 0 else '&lt;'}"
        shape, title = ("hexagon", "vote<br/>") if kind == Kind.READER else ("ellipse", "")
        return f"shape={shape} height=0.5 margin=0 {self._fill(node)} label=<{title}{test} {_number(-bias)}>"

    def _fill(self, node: int) -> str:
        return f'fillcolor="{_LIT if self._values.get(node) else "white"}"'

    def _wire(self, source: int, target: str, weight: int) -> str:
        ink, faint = (_NEGATIVE, _FAINT_NEGATIVE) if weight < 0 else (_INK, _FAINT)
        colour, width = (ink, 0.9) if not self._is_lit else (ink, 1.5) if self._values[source] else (faint, 0.9)
        label = "" if weight == 1 else f'label=<{_number(weight)}> fontcolor="{ink}"'
        return f'"{source}" -> {target} [color="{colour}" penwidth={width} {label}]'


def _number(value: int) -> str:
    """A long number by its leading digits, times a power of two."""
    sign, size = "&#8722;" * (value < 0), abs(value)
    if size < 10**10:
        return f"{sign}{size}"
    shift = size.bit_length() - 1
    leading = "" if size.bit_count() == 1 else f"{(1000 * size >> shift) / 1000:.3f}…·"
    return f"{sign}{leading}2^{shift}"


def _text(name: str) -> str:
    """Graphviz reads markup in a label, and a backslash as the start of a substitution."""
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    return escape("".join(c if c.isprintable() else "�" for c in name)).replace("\\", "\\\\").replace("]", "&#93;")
