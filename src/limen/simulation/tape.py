"""Turns a network into a tape: the rows of cells that the kernel runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from limen.logic.network import Network
from limen.simulation import cells, schedule
from limen.simulation.cuts import TRUTH, cover
from limen.simulation.lanes import BLOCK_WORDS

_CELL = np.dtype([("operation", "u1"), ("results", "i4", 2), ("operands", "i4", 3), ("position", "i4")])


@dataclass(frozen=True)
class Tape:
    rows: NDArray[np.int32]  # laid out as in `cells`
    runs: NDArray[np.int32]  # (operation, end) for each stretch of rows with the same operation
    slot_count: int
    output_count: int


def record(network: Network, sources: Mapping[int, Sequence[int]], outputs: Sequence[int]) -> Tape:
    """`sources` lists the network's leaves under the cell that feeds them: INPUT, COIN or NOISE."""
    nodes, output_literals = network.table(), np.array(outputs, np.int32)
    logic, inverted = _logic_cells(nodes, output_literals >> 1)
    sinks = _new_cells(cells.OUTPUT, len(outputs))
    sinks["operands"][:, 0] = output_literals
    feeds = [_new_cells(operation, len(leaves)) for operation, leaves in sources.items()]
    for feed, leaves in zip(feeds, sources.values(), strict=True):
        feed["results"][:, 0] = np.array(leaves, np.int32) >> 1
    table = np.concatenate([_new_cells(cells.INPUT, 1), sinks, *feeds, logic])
    table = table[_order(table, len(nodes), len(outputs))]

    operations, results, values = table["operation"].copy(), table["results"].copy(), table["operands"] >> 1
    readers = np.bincount(values.ravel(), minlength=len(nodes)).astype(np.int32)
    slots = schedule.assign_slots(operations, values, results, readers)
    rows = np.empty((len(table), 8), np.int32)
    rows[:, cells.RESULT] = BLOCK_WORDS * slots[results[:, 0]]
    rows[:, cells.EXTRA] = np.where(operations == cells.ADDER, BLOCK_WORDS * slots[results[:, 1]], table["position"])
    rows[:, cells.A : cells.MASK_A] = BLOCK_WORDS * slots[values]
    rows[:, cells.MASK_A :] = -((table["operands"] & 1) ^ inverted[values])
    ends = np.flatnonzero(np.diff(operations, append=255)) + 1
    runs = np.column_stack([operations[ends - 1], ends]).astype(np.int32)
    return Tape(rows, runs, int(slots.max()) + 1, len(outputs))


def _new_cells(operation: int, count: int) -> NDArray[np.void]:
    table = np.zeros(count, _CELL)
    table["operation"], table["position"] = operation, np.arange(count)
    return table


def _logic_cells(nodes: NDArray[np.int32], outputs: NDArray[np.int32]) -> tuple[NDArray[np.void], NDArray[np.uint8]]:
    """The cells that compute the outputs, and for each node whether its slot holds its complement."""
    needed, cuts = cover(nodes, outputs, cells.matches()["cost"].copy())
    match = cells.matches()[cuts[:, TRUTH]]
    cuts[:, TRUTH] = 0  # a fourth leaf, the constant
    table = np.zeros(len(needed), _CELL)
    table["operation"], table["results"][:, 0] = match["operation"], needed
    table["operands"] = 2 * np.take_along_axis(cuts, match["leaves"], axis=1) + match["flips"]
    inverted = np.zeros(len(nodes), np.uint8)
    inverted[needed] = match["flip"]

    sums, carries = _adder_pairs(table["operation"], cuts)
    # The sum takes the carry's operands, and each flip that it gains or loses inverts it.
    inverted[needed[sums]] ^= np.bitwise_xor.reduce(match["flips"][sums] ^ match["flips"][carries], axis=1)
    table["operation"][carries] = cells.ADDER
    table["results"][carries] = np.column_stack([needed[sums], needed[carries]])
    return np.delete(table, sums), inverted


def _adder_pairs(operations: NDArray[np.uint8], cuts: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The XOR3 cells and MAJORITY cells that have the same leaves."""
    halves = np.flatnonzero((operations == cells.MAJORITY) | (operations == cells.XOR3))
    halves = halves[np.lexsort((operations[halves], *cuts[halves, :3].T))]
    carries, sums = halves[:-1], halves[1:]
    paired = (operations[carries] != operations[sums]) & (cuts[carries] == cuts[sums]).all(axis=1)
    return sums[paired], carries[paired]


def _order(table: NDArray[np.void], node_count: int, output_count: int) -> NDArray[np.int32]:
    cell_of = np.zeros(node_count, np.int32)
    cell_of[table["results"]] = np.arange(len(table))[:, np.newaxis]
    cell_of[0] = 0
    reads = cell_of[table["operands"] >> 1]
    order = schedule.depth_first(reads, np.arange(1, output_count + 1, dtype=np.int32))
    return schedule.group_by_operation(order, table["operation"].copy(), reads)
