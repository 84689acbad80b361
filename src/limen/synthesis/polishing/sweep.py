"""One pass over a net, which tries to do without each gate in turn."""

from random import Random
from typing import NamedTuple

import numpy as np

from limen.constructions.plan import Budget
from limen.synthesis.mapping.rows import TERMS, absorb, gate_of, row_of
from limen.synthesis.net import Gate, Net
from limen.synthesis.polishing.editor import Editor
from limen.synthesis.polishing.window import Window, window_on

WIRES_PER_GATE = 100  # the most that it is worth adding to save one
_MOST_REFITTED = 8  # readers of one gate
_NOISE = 0.5  # in the costs, so that each pass meets other gates


class Reach(NamedTuple):
    """How far a pass looks: the leaves and nodes of a window."""

    leaves: int
    nodes: int


def swept(net: Net, budget: Budget, reach: Reach, random: Random) -> Net:
    """If the net is too deep, the pass only tries to make the gates on its longest paths earlier."""
    excess = max(net.depth() - budget.depth, 0)
    sweep = _Sweep(Editor(net, budget.depth + excess), budget, reach, random)
    for node in range(net.first_gate, len(net.gates)):
        if excess:
            sweep.hurry(node, excess)
        else:
            sweep.visit(node)
    return sweep.editor.net()


class _Sweep:
    def __init__(self, editor: Editor, budget: Budget, reach: Reach, random: Random) -> None:
        self.editor, self._budget, self._reach, self._random = editor, budget, reach, random

    def visit(self, node: int) -> None:
        editor = self.editor
        if not editor.gates[node].terms:
            return
        editor.advance(node)
        before, window = editor.gates[node], self._window(node, ())
        if window and window.refit(self._cost, self._budget):
            editor.advance(node)
            window = window if editor.gates[node][:2] == before[:2] else self._window(node, ())
        if node not in editor.outputs and editor.gates[node].terms:
            self._remove(node, window)

    def hurry(self, node: int, excess: int) -> None:
        editor = self.editor
        editor.advance(node)
        while editor.layers[node] > max(editor.latest(node) - excess, 1) and (window := self._window(node, ())):
            before = editor.layers[node]
            window.refit(self._cost, self._budget, level=before - 1)
            editor.advance(node)
            if editor.layers[node] >= before:
                break

    def _remove(self, node: int, window: Window | None) -> None:
        """Fit anew the readers that cannot just take the gate in. If that works for all, let the rest take it in."""
        merged = self._merged(node, window)
        stubborn = [reader for reader, gate in merged.items() if not gate]
        if len(stubborn) > _MOST_REFITTED:
            return
        for reader in stubborn:
            if reader in self.editor.readers[node]:
                around = self._window(reader, (node,))
                if not around or not around.refit(self._cost, self._budget, without=node):
                    return
        if stubborn and self.editor.readers[node]:
            merged = self._merged(node, self._window(node, ()))
        if self.editor.readers[node] and all(merged.values()):
            self.editor.replace({reader: gate for reader, gate in merged.items() if gate})

    def _merged(self, node: int, window: Window | None) -> dict[int, Gate | None]:
        """What each reader becomes by taking in the node's gate, or a sum that equals it."""
        editor, own = self.editor, self.editor.gates[node]
        readers = sorted(editor.readers[node], key=editor.layers.__getitem__)
        if (len(readers) - 1) * len(own.terms) - len(readers) > WIRES_PER_GATE:
            return dict.fromkeys(readers)
        merged = {reader: self._absorbed(reader, node, own) for reader in readers}
        if window and not all(merged.values()) and not own.is_linear and (linear := window.linear_gate(self._cost)):
            return {reader: gate or self._absorbed(reader, node, linear) for reader, gate in merged.items()}
        return merged

    def _absorbed(self, reader: int, node: int, inner: Gate) -> Gate | None:
        outer = self.editor.gates[reader]
        result = np.empty(TERMS + 2 * min(len(outer.terms) + len(inner.terms), self._budget.fan_in), np.int32)
        rows = np.array(row_of(outer), np.int32), np.array(row_of(inner), np.int32)
        return gate_of(result.tolist()) if absorb(rows[0], node, rows[1], result, self._budget.weight) else None

    def _window(self, root: int, opened: tuple[int, ...]) -> Window | None:
        return window_on(self.editor, root, opened, *self._reach)

    def _cost(self, node: int) -> float:
        """A gate that few others read is dear, since doing without it may free it."""
        editor, noise = self.editor, 1 + _NOISE * self._random.random()
        if node in editor.outputs or not editor.gates[node].terms:
            return noise
        return noise * (1 + 3 / max(len(editor.readers[node]), 1) ** 2)
