"""A gate's neighbourhood with every value of a few leaves, in which the gate can be fitted afresh.

Values that the neighbours cannot take together never appear, and those that the gate's readers ignore are left open.
"""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from limen.constructions.plan import Budget
from limen.simulation.jit import compiled
from limen.synthesis.net import Gate
from limen.synthesis.polishing.editor import Editor
from limen.synthesis.separation import EITHER, Floats, Values, least_real_weights, round_weights

_MOST_READERS_SEEN = 64  # of one node
_MOST_READERS_ASKED = 6  # about what they ignore
_MOST_COST = 2_000

Cost = Callable[[int], float]


class Window:
    """`nodes` are the leaves and then the gates that follow from them. None depends on the root."""

    def __init__(self, editor: Editor, root: int, leaves: list[int], inner: list[int], most_nodes: int) -> None:
        self._editor, self._root, self._leaves, self._latest = editor, root, len(leaves), editor.latest(root)
        self.nodes = [*leaves, *sorted(inner, key=editor.layers.__getitem__)]
        self._places = {node: place for place, node in enumerate(self.nodes)}
        gates, places, tried = editor.gates, self._places, {root, *self.nodes}
        for node in self.nodes[len(leaves) :]:
            editor.estimate(node)
        for node in self.nodes:
            if len(self.nodes) >= most_nodes:
                break
            for reader in islice(editor.listed[node], _MOST_READERS_SEEN):
                if reader not in tried and gates[reader].terms.keys() <= places.keys():
                    tried.add(reader)
                    if editor.estimate(reader) <= self._latest and len(self.nodes) < most_nodes:
                        places[reader] = len(self.nodes)
                        self.nodes.append(reader)
        self._rows: list[int] = []
        for node in (*self.nodes[self._leaves :], root):
            terms, bias, _, _ = gates[node]
            self._rows += (len(terms), bias, *map(places.__getitem__, terms), *terms.values())

    def refit(self, cost: Cost, budget: Budget, without: int = 0, level: int | None = None) -> bool:
        """Replace the root's gate, at the least cost for each unit of a source's weight."""
        levels, rows = self._editor.levels, self._rows.copy()
        costs = [
            cost(node) if levels[node] < (level or self._latest) and node != without else 0.0 for node in self.nodes
        ]
        gate, is_changed = self._fit(rows, self._add_sensors(rows), costs, linear=False)
        if not gate or not gate.fits(budget):
            return False
        if not self._editor.replace({self._root: gate}):
            return False
        if is_changed:
            self._editor.forget_ranges(self._editor.readers[self._root])
        return True

    def linear_gate(self, cost: Cost) -> Gate | None:
        """The root as a plain sum of other nodes. They may be as late as it is, since its readers take the sum."""
        return self._fit(self._rows, 0, [*map(cost, self.nodes)], linear=True)[0]

    def _fit(self, rows: list[int], sensors: int, costs: list[float], linear: bool) -> tuple[Gate | None, bool]:
        found, is_changed = _fit(np.array(rows), self._leaves, sensors, np.array(costs), linear)
        if not len(found):
            return None, False
        *weights, bias, low, high = found.astype(int).tolist()
        terms = {node: weight for node, weight in zip(self.nodes, weights, strict=True) if weight}
        return Gate(terms, bias, min(low, -1), max(high, 0)), is_changed

    def _add_sensors(self, rows: list[int]) -> int:
        """Two rows for each reader, which tell whether it can be 1 and whether it must, over its other sources."""
        readers, places = self._editor.readers[self._root], self._places
        if self._root in self._editor.outputs or len(readers) > _MOST_READERS_ASKED:
            return 0
        if any(self._editor.gates[reader].terms.keys().isdisjoint(places) for reader in readers):
            return 0
        for reader in readers:
            terms, bias, _, _ = self._editor.gates[reader]
            known = [source for source in terms if source in places]
            for extreme in (max, min):
                reach = sum(extreme(weight, 0) for source, weight in terms.items() if source not in places)
                rows += (len(known), bias + reach, *map(places.__getitem__, known), *map(terms.__getitem__, known))
        return len(readers)


def window_on(editor: Editor, root: int, opened: Iterable[int], most_leaves: int, most_nodes: int) -> Window | None:
    """Grow back from the root and the `opened` gates, each time through the leaf that brings the fewest new ones."""
    gates, inner = editor.gates, list(opened)
    seen = {source for node in (root, *inner) for source in gates[node].terms}
    leaves = seen.difference(inner)
    while len(inner) + len(leaves) < most_nodes and len(leaves) <= 2 * most_leaves:
        choices = [
            (len(gates[leaf].terms.keys() - seen), -editor.levels[leaf], leaf) for leaf in leaves if gates[leaf].terms
        ]
        added, _, leaf = min(choices, default=(np.inf, 0, 0))
        if added > 1 and len(leaves) + added - 1 > most_leaves:
            break
        leaves.remove(leaf)
        leaves.update(gates[leaf].terms.keys() - seen)
        seen.update(gates[leaf].terms)
        inner.append(leaf)
    if len(leaves) > most_leaves:
        return None
    latest = editor.latest(root)
    for reader in islice(editor.readers[root], _MOST_READERS_ASKED):
        others = {source for source in gates[reader].terms.keys() - seen if editor.layers[source] <= latest} - {root}
        others = {source for source in others if not gates[source].terms or not gates[source].terms.keys() <= seen}
        if len(leaves) + len(others) <= most_leaves and root not in editor.outputs:
            leaves |= others
            seen |= others
    return Window(editor, root, list(leaves), inner, most_nodes)


@compiled
def _fit(rows: NDArray[np.int64], leaves: int, sensors: int, costs: Floats, linear: bool) -> tuple[Floats, bool]:
    """The rounded weights, and whether they change the root where it is ignored. A cost of 0 bars a node."""
    nodes = len(costs)
    values = _simulate(rows, leaves, nodes + 1 + 2 * sensors)
    wanted = values[nodes].copy()
    for pattern in range(len(wanted) if sensors else 0):
        is_seen = False
        for row in range(nodes + 1, len(values), 2):
            is_seen |= values[row, pattern] != values[row + 1, pattern]
        wanted[pattern] = wanted[pattern] if is_seen else EITHER
    for node in range(nodes):
        for pattern in range(0 if costs[node] else len(wanted)):
            values[node, pattern] = 0
    real = least_real_weights(values[:nodes], wanted, costs, _MOST_COST, linear)
    if not len(real):
        return real, False
    found = round_weights(values[:nodes], wanted, real, linear)
    for pattern in range(len(wanted) if len(found) else 0):
        if wanted[pattern] == EITHER:
            total = found[nodes]
            for node in range(nodes):
                total += found[node] * values[node, pattern]
            if (total >= 0) != values[nodes, pattern]:
                return found, True
    return found, False


@compiled
def _simulate(rows: NDArray[np.int64], leaves: int, count: int) -> Values:
    """Each gate is its number of sources, its bias, the places of its sources, and their weights."""
    values, sums, start = np.zeros((count, 1 << leaves), np.uint8), np.zeros(1 << leaves, np.int32), 0
    for leaf in range(leaves):
        for pattern in range(len(sums)):
            values[leaf, pattern] = pattern >> leaf & 1
    for node in range(leaves, count):
        size = rows[start]
        for pattern in range(len(sums)):
            sums[pattern] = rows[start + 1]
        for i in range(start + 2, start + 2 + size):
            source, weight = values[rows[i]], np.int32(rows[i + size])
            for pattern in range(len(sums)):
                sums[pattern] += weight * source[pattern]
        for pattern in range(len(sums)):
            values[node, pattern] = sums[pattern] >= 0
        start += 2 + 2 * size
    return values
