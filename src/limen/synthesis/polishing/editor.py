"""A net whose gates can be replaced, with a schedule that keeps it within its depth and free of cycles."""

import heapq
from collections.abc import Iterable

from limen.synthesis.net import NO_GATE, Gate, Net, plain_gate


class Editor:
    """Each gate has a layer, later than those of its sources. All start as late as they can be.

    `levels` only estimate how early each could be, since exact ones would ripple through the net at every change.
    """

    def __init__(self, net: Net, depth: int) -> None:
        self._net, self._depth = net, depth
        self.gates, self.levels = list(net.gates), net.levels()
        self.outputs = {literal >> 1 for literal in net.outputs}
        self.readers: list[set[int]] = [set() for _ in self.gates]
        self.layers = [0] * len(self.gates)
        for node in reversed(range(net.first_gate, len(self.gates))):
            self.layers[node] = self.latest(node)
            for source in self.gates[node].terms:
                self.readers[source].add(node)
        # Each gate is listed under its least read source, which is enough to find all gates on given sources.
        self.listed: list[set[int]] = [set() for _ in self.gates]
        for node in range(net.first_gate, len(self.gates)):
            self._list(node)

    def latest(self, node: int) -> int:
        return min(map(self.layers.__getitem__, self.readers[node]), default=self._depth + 1) - 1

    def estimate(self, node: int) -> int:
        self.levels[node] = max(map(self.levels.__getitem__, self.gates[node].terms), default=-1) + 1
        return self.levels[node]

    def advance(self, node: int) -> None:
        """Move a gate to the earliest layer that its sources allow."""
        earliest = max(map(self.layers.__getitem__, self.gates[node].terms), default=-1) + 1
        self.layers[node] = self.levels[node] = earliest

    def replace(self, gates: dict[int, Gate]) -> bool:
        """Put new gates in place and drop what only the old ones needed, if their sources can be ready in time."""
        unused: list[int] = []
        for node, gate in gates.items():
            if not (is_ready := self._bring_forward(gate.terms, self.latest(node) - 1)):
                break
            unused += self._rewire(node, gate)
        while unused:
            if not self.readers[node := unused.pop()] and node not in self.outputs:
                unused += self._rewire(node, NO_GATE)
        return is_ready

    def forget_ranges(self, nodes: Iterable[int]) -> None:
        """For gates whose sources may now take other values."""
        for node in nodes:
            self.gates[node] = plain_gate(*self.gates[node][:2])

    def net(self) -> Net:
        order = sorted(range(self._net.first_gate, len(self.gates)), key=self.layers.__getitem__)
        return self._net.with_gates(self.gates, order)

    def _rewire(self, node: int, gate: Gate) -> Iterable[int]:
        """Return the old sources."""
        old, self.gates[node] = self.gates[node].terms, gate
        for source in old:
            self.readers[source].remove(node)
            self.listed[source].discard(node)
        for source in gate.terms:
            self.readers[source].add(node)
            self.layers[node] = max(self.layers[node], self.layers[source] + 1)
        self.estimate(node)
        self._list(node)
        return old

    def _list(self, node: int) -> None:
        if sources := self.gates[node].terms:
            self.listed[min(sources, key=lambda source: len(self.readers[source]))].add(node)

    def _bring_forward(self, nodes: Iterable[int], deadline: int) -> bool:
        layers = self.layers
        moved = {node: deadline for node in nodes if layers[node] > deadline}
        pending = sorted((-layers[node], node) for node in moved)
        while pending:
            node = heapq.heappop(pending)[1]
            if not self.gates[node].terms:
                return False
            for source in self.gates[node].terms:
                if moved.get(source, layers[source]) >= moved[node]:
                    if source not in moved:
                        heapq.heappush(pending, (-layers[source], source))
                    moved[source] = moved[node] - 1
        for node, layer in moved.items():
            layers[node] = layer
        return True
