"""Maps for the least depth first, and then spends whatever depth is to spare on saving gates."""

from itertools import chain

import numpy as np

from limen.constructions.plan import Budget
from limen.synthesis.mapping.options import Options, list_options
from limen.synthesis.mapping.recovery import survey, swap_options
from limen.synthesis.mapping.rows import gate_of, row_of
from limen.synthesis.net import NO_GATE, Net

WIDEST = 24  # of the gates that mapping makes; polishing may widen them
_ROUNDS = 3


class Mapper:
    def __init__(self, net: Net, budget: Budget) -> None:
        self._net, self._limits = net, (min(budget.fan_in, WIDEST), budget.weight)
        rows, nodes = list(map(row_of, net.gates)), np.arange(len(net.gates) + 1)
        starts = np.cumsum([0, *map(len, rows)])
        firsts = np.maximum(nodes, net.first_gate)
        self._own = Options(np.fromiter(chain.from_iterable(rows), np.int32), starts, firsts, nodes[:-1])
        self._outputs = np.array(net.outputs, np.int32) >> 1
        self._readers = np.maximum(survey(self._own, self._outputs, 0)[0], 1.0)
        self._shallowest = list_options(
            self._own, self._own, np.zeros(len(rows), np.int32), self._readers, *self._limits
        )
        self.least_depth = survey(self._shallowest, self._outputs, 0)[2]

    def mapped(self, depth: int) -> Net:
        """As shallow as can be, if the depth is out of reach."""
        options, readers, depth = self._shallowest, self._readers, max(depth, self.least_depth)
        for _ in range(_ROUNDS):
            uses, due, _ = survey(options, self._outputs, depth)
            options = list_options(self._own, options, due, readers, *self._limits)
            swap_options(options, *survey(options, self._outputs, depth)[:2])
            readers = (readers + 2 * np.maximum(survey(options, self._outputs, depth)[0], 1)) / 3
        swap_options(options, *survey(options, self._outputs, depth)[:2])
        gates, uses = [NO_GATE] * len(readers), survey(options, self._outputs, depth)[0]
        uses[: self._net.first_gate] = 0
        for node in np.flatnonzero(uses).tolist():
            option = options.chosen[node]
            gates[node] = gate_of(options.rows[options.starts[option] : options.starts[option + 1]].tolist())
        return self._net.with_gates(gates)
