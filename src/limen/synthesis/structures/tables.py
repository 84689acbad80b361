"""Outputs that depend on a few inputs, by the constructions for symmetric functions and tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from limen.circuit.truth import TruthTable
from limen.constructions.lookup.plans import table_plans
from limen.constructions.plan import Budget, cheapest, on_wires
from limen.synthesis.structures.cells import Block
from limen.synthesis.structures.cones import Cells, cone_of, evaluated, literals_of, supports_of

_MOST_INPUTS = 16
_MOST_ENTRIES = 2**20  # of all tables together, since planning takes time for each
_LEAST_ENTRIES = 2**14  # that one table counts for
_MOST_CONES = 500
_CELLS_PER_INPUT = 4  # a thinner cone maps well as it is


def table_blocks(cells: Cells, roots: Sequence[int], budget: Budget, at_any_cost: bool) -> Iterator[Block]:
    """Each block takes a root with the most inputs, and all others that need no more."""
    supports, entries = supports_of(cells, _MOST_INPUTS), 0
    waiting = sorted({root for root in roots if root in supports}, key=lambda root: (-len(supports[root]), root))
    for _ in range(_MOST_CONES):
        if not waiting:
            return
        leaves = sorted(supports[waiting[0]])
        group = [root for root in waiting if supports[root] <= supports[waiting[0]]]
        waiting = [root for root in waiting if not supports[root] <= supports[group[0]]]
        cone = cone_of(cells, group, leaves)
        size = max(len(group) << len(leaves), _LEAST_ENTRIES)
        if entries + size > _MOST_ENTRIES or not (at_any_cost or len(cone) >= _CELLS_PER_INPUT * len(leaves)):
            continue
        entries, rows = entries + size, np.arange(2 ** len(leaves))
        truths = evaluated(cone, {leaf: (rows >> bit & 1) > 0 for bit, leaf in enumerate(leaves)})
        plan = cheapest(table_plans(TruthTable(np.array([truths[root] for root in group]), {}, {}), budget))
        if plan and (at_any_cost or plan.gates < len(cone)):
            yield Block(on_wires(plan.make, [len(leaves)]), literals_of(leaves), literals_of(group))
