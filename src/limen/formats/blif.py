"""Reads BLIF. The first model is the circuit, and the others are copied in wherever `.subckt` names them."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import NamedTuple

from limen.circuit.circuit import Circuit
from limen.circuit.draft import Draft
from limen.errors import LimenError, excerpt, listing
from limen.formats.gates import Logic, cube_product, sum_of_products, wire
from limen.formats.netlist import Netlist
from limen.formats.text import LineError, uncommented_lines

MAX_COPIED_CHARACTERS = 50_000_000  # each level of nesting can double a circuit, so a short file could fill memory

_ROW = re.compile(r"([-01]*) ([01])")
_ANNOTATIONS = re.compile(
    r"\.(area|delay|wire|wire_load_slope|and_gate_delay|clock|clock_event|cycle|latch_order|attr|param|cname"
    r"|(default_)?(input_arrival|input_required|output_arrival|output_required|input_drive|output_load|max_input_load))"
)


@dataclass
class _Cover:
    width: int
    cubes: list[str] = field(default_factory=list)
    lists_zeros: bool = False

    def add_row(self, line: int, words: list[str]) -> None:
        row = _ROW.fullmatch(f"{''.join(words[:-1])} {words[-1]}")
        if not row or len(row[1]) != self.width:
            found = excerpt(" ".join(words))
            raise LineError(line, f"expected a row of {self.width} of 0, 1 and -, then 0 or 1, not {found}")
        if self.cubes and self.lists_zeros != (row[2] == "0"):
            raise LineError(line, "the rows of a cover must all end in 1, or all in 0")
        self.cubes.append(row[1])
        self.lists_zeros = row[2] == "0"

    def __call__(self, draft: Draft, literals: list[int]) -> int:
        return sum_of_products(draft, [cube_product(cube, literals) for cube in self.cubes], self.lists_zeros, {})


class _Instance(NamedTuple):
    line: int
    model: str
    connections: list[str]  # each is formal=actual


@dataclass
class _Model:
    name: str
    characters: int = 0  # of one copy, in which each net takes the model's name
    inputs: list[tuple[int, str]] = field(default_factory=list)
    outputs: list[tuple[int, str]] = field(default_factory=list)
    gates: list[tuple[int, str, list[str], Logic]] = field(default_factory=list)
    latches: list[tuple[int, str, str]] = field(default_factory=list)
    instances: list[_Instance] = field(default_factory=list)


def read_blif(data: bytes, cut_latches: bool) -> Circuit:
    models = _read_models(data)
    top = next(iter(models.values()), _Model(""))
    if not top.outputs and not top.latches:
        raise LimenError("the first model has no .outputs, so the file is empty or cut short")
    _require_bounded(models)
    netlist = Netlist({}, cut_latches)
    for line, net in top.inputs:
        netlist.add_input(line, net)
    for line, net in top.outputs:
        netlist.add_output(line, net)
    pending, copies = deque([(top, "")]), count(1)
    while pending:
        model, scope = pending.popleft()
        for line, net, sources, logic in model.gates:
            netlist.define(line, scope + net, [scope + source for source in sources], logic)
        for line, state, source in model.latches:
            netlist.add_latch(line, scope + state, scope + source)
        for instance in model.instances:
            inner_scope = f"{instance.model}#{next(copies)}."  # no name in the file has a #, which starts a comment
            _connect(netlist, instance, models[instance.model], scope, inner_scope)
            pending.append((models[instance.model], inner_scope))
    return netlist.assemble()


def _statements(data: bytes) -> Iterator[tuple[int, list[str]]]:
    """The first line and the words of each statement or row. A backslash continues a line."""
    start, words = 0, list[str]()
    for number, text in uncommented_lines(data):
        start = start if words else number
        words += text.removesuffix("\\").split()
        if words and not text.endswith("\\"):
            yield start, words
            words = []
    if words:
        raise LineError(start, "the file ends in the middle of a continued line")


def _read_models(data: bytes) -> dict[str, _Model]:
    models: dict[str, _Model] = {}
    model, cover, in_dont_cares = None, None, False
    for line, words in _statements(data):
        keyword = words[0].lower()
        if keyword == ".model" or not models:  # the first model need not be announced
            model, in_dont_cares = _Model(" ".join(words[1:]) if keyword == ".model" else ""), False
            if models.setdefault(model.name, model) is not model:
                raise LineError(line, f"there is already a model {excerpt(model.name)}")
        if keyword in (".model", ".end", ".exdc"):
            model, cover, in_dont_cares = model if keyword == ".model" else None, None, keyword == ".exdc"
        elif model:
            model.characters += sum(len(model.name) + len(word) + 1 for word in words)
            if cover and not keyword.startswith("."):
                cover.add_row(line, words)
            else:
                cover = _add_statement(model, line, words)
        elif not in_dont_cares:
            raise LineError(line, f"expected .model after .end, not {excerpt(' '.join(words))}")
    if cover and cover.width and not cover.cubes:
        raise LineError(line, "the file ends with neither the rows of this cover nor .end")
    return models


def _add_statement(model: _Model, line: int, words: list[str]) -> _Cover | None:
    """Gives the cover that the next rows belong to, if any."""
    match words[0].lower(), words[1:]:
        case ".inputs" | ".input", nets:
            model.inputs += [(line, net) for net in nets]
        case ".outputs" | ".output", nets:
            model.outputs += [(line, net) for net in nets]
        case ".names", [*sources, net]:
            model.gates.append((line, net, sources, cover := _Cover(len(sources))))
            return cover
        case ".conn", [source, net]:
            model.gates.append((line, net, [source], wire))
        case ".latch", [source, state, *clock_and_start] if len(clock_and_start) <= 3:
            model.latches.append((line, state, source))
        case ".subckt", [name, *connections]:
            model.instances.append(_Instance(line, name, connections))
        case ".gate" | ".mlatch" | ".blackbox" | ".search" as keyword, _:
            raise LineError(line, f"{keyword} stands for logic that is not in this file; write it as .names")
        case keyword, _ if not _ANNOTATIONS.fullmatch(keyword):
            expected = ".model, .inputs, .outputs, .names NETS, .latch IN OUT, .subckt MODEL or .end"
            raise LineError(line, f"expected {expected}, not {excerpt(' '.join(words))}")
    return None


def _require_bounded(models: dict[str, _Model]) -> None:
    """Measure the copies before making any."""
    for model in models.values():
        for line, name, _ in model.instances:
            if name not in models:
                raise LineError(line, f"there is no model {excerpt(name)} in this file")
    contents = {name: [instance.model for instance in model.instances] for name, model in models.items()}
    try:
        order = list(TopologicalSorter(contents).static_order())
    except CycleError as error:
        loop = error.args[1]  # each model is inside the next, and the last is the first again
        line = next(instance.line for instance in models[loop[1]].instances if instance.model == loop[0])
        raise LineError(line, f"these models form a cycle: {listing(map(excerpt, loop[1:]))}") from None
    copied = dict.fromkeys(models, 0)
    for name in order:
        for line, inner, _ in models[name].instances:
            copied[name] += models[inner].characters + copied[inner]
            if copied[name] > MAX_COPIED_CHARACTERS:
                raise LineError(line, f"the copies of models come to over {MAX_COPIED_CHARACTERS:,} characters")


def _connect(netlist: Netlist, instance: _Instance, model: _Model, scope: str, inner_scope: str) -> None:
    free_inputs, outputs = {net for _, net in model.inputs}, {net for _, net in model.outputs}
    for connection in instance.connections:
        formal, _, actual = connection.partition("=")
        if actual and formal in free_inputs:
            free_inputs.remove(formal)
            netlist.define(instance.line, inner_scope + formal, [scope + actual], wire)
        elif actual and formal in outputs:
            netlist.define(instance.line, scope + actual, [inner_scope + formal], wire)
        else:
            expected = f"PORT=NET, once for each port of {excerpt(model.name)}"
            raise LineError(instance.line, f"expected {expected}, not {excerpt(connection)}")
