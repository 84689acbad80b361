"""Chooses for each node a cut: up to three earlier nodes, from which one cell computes it.

This is what finds the XORs, multiplexers and full adders in a netlist of AND gates. A cut is a row of
three leaves, in falling order and padded with node 0, and then its truth table.
"""

import numpy as np
from numpy.typing import NDArray

from limen.logic.network import LEAF, XOR
from limen.simulation.cells import NO_CELL, VARIABLES
from limen.simulation.jit import Table, compiled, helper

Leaves = tuple[int, int, int]

TRUTH = 3
_MOST_CUTS = 10  # of one node
_PASSES = 3  # one swap can make way for another, but after a few passes little is left


@compiled
def enumerate_cuts(nodes: Table, costs: Table, cuts: Table, starts: NDArray[np.int64]) -> None:
    """Node i gets the cuts from `starts[i]` to `starts[i + 1]`: itself, then those that a cell computes."""
    end = 0
    for node in range(len(nodes)):
        starts[node] = end
        end = _append(cuts, end, end, (node, 0, 0), VARIABLES[0] if node else 0)
        kind, a, b, c = nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3]
        if kind == LEAF:
            continue
        for i in range(starts[a >> 1], starts[(a >> 1) + 1]):
            for j in range(starts[b >> 1], starts[(b >> 1) + 1]):
                two = _union(_leaves(cuts, i), cuts, j)
                if two[0] < 0:
                    continue
                for k in range(starts[c >> 1], starts[(c >> 1) + 1]):
                    leaves = _union(two, cuts, k)
                    if leaves[0] < 0 or end - starts[node] == _MOST_CUTS:
                        continue
                    x = _truth_over(leaves, cuts, i) ^ 0xFF * (a & 1)
                    y = _truth_over(leaves, cuts, j) ^ 0xFF * (b & 1)
                    z = _truth_over(leaves, cuts, k) ^ 0xFF * (c & 1)
                    truth = x ^ y ^ z if kind == XOR else (x & y) | (z & (x | y))
                    if costs[truth] < NO_CELL:
                        end = _append(cuts, starts[node], end, leaves, truth)
    starts[len(nodes)] = end


@helper
def _append(cuts: Table, start: int, end: int, leaves: Leaves, truth: int) -> int:
    """Add a cut to those from `start` on, of which none may hold all the leaves of another."""
    for cut in range(start, end):
        if _union(leaves, cuts, cut) == leaves:
            return end
    kept = start
    for cut in range(start, end):
        if _union(leaves, cuts, cut) != _leaves(cuts, cut):
            for i in range(4):
                cuts[kept, i] = cuts[cut, i]
            kept += 1
    cuts[kept, 0], cuts[kept, 1], cuts[kept, 2] = leaves
    cuts[kept, TRUTH] = truth
    return kept + 1


@helper
def _leaves(cuts: Table, cut: int) -> Leaves:
    return cuts[cut, 0], cuts[cut, 1], cuts[cut, 2]


@helper
def _union(leaves: Leaves, cuts: Table, cut: int) -> Leaves:
    """The leaves of both, or a negative first leaf if they are more than three."""
    x, y, z = leaves
    for i in range(3):
        leaf = cuts[cut, i]
        if leaf == 0 or leaf == x or leaf == y or leaf == z:  # noqa: SIM109
            continue
        if z != 0:
            return -1, 0, 0
        x, y, z = max(x, leaf), max(y, min(x, leaf)), min(y, leaf)
    return x, y, z


@helper
def _truth_over(leaves: Leaves, cuts: Table, cut: int) -> int:
    """A cut's truth table over a larger set of leaves."""
    truth = 0
    for row in range(8):
        own_row = 0
        for i in range(3):
            if cuts[cut, i] != 0:
                place = (cuts[cut, i] < leaves[0]) + (cuts[cut, i] < leaves[1])
                own_row |= (row >> place & 1) << i
        truth |= (cuts[cut, TRUTH] >> own_row & 1) << row
    return truth


@compiled
def choose_cuts(
    cuts: Table, starts: NDArray[np.int64], costs: Table, outputs: Table
) -> tuple[NDArray[np.int64], Table]:
    """Each node's cut and its number of uses. A node swaps its cut whenever the whole cover gets no dearer."""
    chosen = starts[:-1] + 1
    uses, stack = np.zeros(len(chosen), np.int32), np.empty(len(chosen) + 1, np.int64)
    for node in range(len(chosen)):
        if chosen[node] == starts[node + 1]:
            uses[node] = 1  # a leaf is there whatever reads it
    for node in outputs:
        _count_uses(starts[node], 1, cuts, costs, chosen, uses, stack)
    for _ in range(_PASSES):
        for node in range(len(chosen)):
            for cut in range(starts[node] + 1, starts[node + 1] if uses[node] else 0):
                if not _is_near_cover(cut, cuts, chosen, uses):
                    continue
                # Taking the new cut before dropping the old keeps the count to the nodes between them.
                gained = _count_uses(cut, 1, cuts, costs, chosen, uses, stack)
                if gained <= _count_uses(chosen[node], -1, cuts, costs, chosen, uses, stack):
                    chosen[node] = cut
                else:
                    _count_uses(chosen[node], 1, cuts, costs, chosen, uses, stack)
                    _count_uses(cut, -1, cuts, costs, chosen, uses, stack)
    return chosen, uses


@helper
def _is_near_cover(cut: int, cuts: Table, chosen: NDArray[np.int64], uses: Table) -> bool:
    """Whether each leaf needs at most one new cell. Otherwise a trial could walk a long chain, node after node."""
    for leaf in _leaves(cuts, cut):
        if not uses[leaf]:
            a, b, c = _leaves(cuts, chosen[leaf])
            if not (uses[a] and uses[b] and uses[c]):
                return False
    return True


@helper
def _count_uses(
    cut: int,
    change: int,
    cuts: Table,
    costs: Table,
    chosen: NDArray[np.int64],
    uses: Table,
    stack: NDArray[np.int64],
) -> int:
    """Add or remove one use of a cut, and give the cost of all the cells that come or go with it."""
    stack[0], height, cost = cut, 1, 0
    while height:
        height -= 1
        cut = stack[height]
        cost += costs[cuts[cut, TRUTH]]
        for i in range(3):
            leaf = cuts[cut, i]
            uses[leaf] += change
            if uses[leaf] == max(change, 0):
                stack[height] = chosen[leaf]
                height += 1
    return cost


def cover(nodes: Table, outputs: Table, costs: Table) -> tuple[NDArray[np.intp], Table]:
    """The nodes that need a cell, and the cut of each."""
    cuts, starts = np.empty((_MOST_CUTS * len(nodes), 4), np.int32), np.empty(len(nodes) + 1, np.int64)
    enumerate_cuts(nodes, costs, cuts, starts)
    chosen, uses = choose_cuts(cuts, starts, costs, outputs)
    needed = np.flatnonzero((uses > 0) & (nodes[:, 0] != LEAF))
    return needed, cuts[chosen[needed]]
