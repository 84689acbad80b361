"""What every netlist reader shares: named nets, defined in any order, checked and put in order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from limen.circuit.circuit import MAX_INPUTS, Circuit, Kind
from limen.circuit.draft import Draft
from limen.circuit.ports import group_into_ports
from limen.errors import excerpt, listing
from limen.formats.gates import Logic, constant
from limen.formats.text import LineError
from limen.garbage import without_collection


def require_cut(line: int, cut_latches: bool) -> None:
    if not cut_latches:
        raise LineError(line, "the netlist has latches; --cut-latches (cut_latches=True) makes them inputs and outputs")


def next_state_name(state: str) -> str:
    """The index stays last, so that the bits of a register form a port on both sides."""
    return re.sub(r"(\[[0-9]+\])?$", r"_next\1", state, count=1)


class _Definition(NamedTuple):
    line: int
    sources: Sequence[str]
    logic: Logic | None  # None for an input


class Netlist:
    def __init__(self, constants: dict[str, int], cut_latches: bool = False) -> None:
        """`constants` are the nets that a file may read without defining them."""
        self._constants = constants
        self._cut_latches = cut_latches
        self._latches: list[tuple[int, str, str, str]] = []
        self._definitions: dict[str, _Definition] = {}
        self._inputs: list[str] = []
        self._outputs: list[tuple[int, str, bool]] = []
        self.input_names: list[str] = []
        self.output_names: list[str] = []

    def add_input(self, line: int, net: str) -> None:
        if len(self._inputs) == MAX_INPUTS:
            raise LineError(line, f"a circuit has at most {MAX_INPUTS:,} inputs")
        self.define(line, net, (), None)
        self._inputs.append(net)
        self.input_names.append(net)

    def add_output(self, line: int, net: str, inverted: bool = False) -> None:
        self._outputs.append((line, net, inverted))
        self.output_names.append(net)

    def add_latch(self, line: int, state: str, source: str, name: str | None = None) -> None:
        """Cut a latch into an input for its state and an output for its next one, after the file's own ports."""
        require_cut(line, self._cut_latches)
        self.define(line, state, (), None)
        self._latches.append((line, state, source, name or state))

    def define(self, line: int, net: str, sources: Sequence[str], logic: Logic | None) -> None:
        if net in self._definitions:
            raise LineError(line, f"net {excerpt(net)} is already driven on line {self._definitions[net].line}")
        self._definitions[net] = _Definition(line, sources, logic)

    @without_collection()
    def assemble(self) -> Circuit:
        """The circuit, gate for gate: nothing is merged, and gates that feed no output stay."""
        inputs = self._inputs + [state for _, state, _, _ in self._latches]
        outputs = self._outputs + [(line, source, False) for line, _, source, _ in self._latches]
        states = [name for *_, name in self._latches]
        draft = Draft()
        first = draft.add(Kind.INPUT, {}, copies=len(inputs))
        literals = {net: 2 * (first + position) for position, net in enumerate(inputs)}
        for net, (line, sources, logic) in list(self._definitions.items()):
            if logic and net not in literals and all(map(literals.__contains__, sources)):  # the usual, ordered file
                literals[net] = logic(draft, [*map(literals.__getitem__, sources)])
            else:
                self._place(net, line, draft, literals)
        return draft.finish(
            group_into_ports(self.input_names + states),
            group_into_ports([*self.output_names, *map(next_state_name, states)]),
            [self._place(net, line, draft, literals) ^ inverted for line, net, inverted in outputs],
        )

    def _place(self, root: str, line: int, draft: Draft, literals: dict[str, int]) -> int:
        """Add a net to the draft, after any of its sources that the file defines later."""
        path = {} if root in literals else {root: iter(self._look_up(root, line).sources)}
        while path:
            net = next(reversed(path))
            line, sources, logic = self._definitions[net]
            for source in path[net]:
                if source in path:
                    loop = [*path][[*path].index(source) :]
                    raise LineError(line, f"these nets form a cycle: {listing(map(excerpt, loop))}")
                if source not in literals:
                    path[source] = iter(self._look_up(source, line).sources)
                    break
            else:
                assert logic is not None
                literals[net] = logic(draft, [literals[source] for source in sources])
                path.popitem()
        return literals[root]

    def _look_up(self, net: str, line: int) -> _Definition:
        if net not in self._definitions:
            if net.lower() not in self._constants:
                raise LineError(line, f"net {excerpt(net)} is read but never driven")
            self.define(line, net, (), constant(self._constants[net.lower()]))
        return self._definitions[net]
