"""Orders cells so that live values stay in cache and the kernel's branches stay predictable.

`reads[cell]` lists the three cells that it reads. Cell 0 is the constant, and is never scheduled.
"""

import numpy as np
from numpy.typing import NDArray

from limen.simulation.cells import ADDER, NOISE, OUTPUT, SOURCE_BATCH
from limen.simulation.jit import Table, compiled

_WINDOW = 96  # cells to look ahead: more gives longer loops, but keeps more values alive


@compiled
def depth_first(reads: Table, roots: Table) -> Table:
    """The cells that the roots need, each as late as can be."""
    order, stack = np.empty(len(reads), np.int32), np.empty(len(reads), np.int32)
    visits = np.zeros(len(reads), np.int32)  # 1 when stacked, and 1 more for each operand seen to
    visits[0], count = 1, 0
    for root in roots:
        stack[0], visits[root], height = root, 1, 1
        while height:
            cell = stack[height - 1]
            if visits[cell] > 3:
                order[count] = cell
                count, height = count + 1, height - 1
                continue
            operand = reads[cell, visits[cell] - 1]
            visits[cell] += 1
            if not visits[operand]:
                stack[height], visits[operand] = operand, 1
                height += 1
    return order[:count]


@compiled
def group_by_operation(order: Table, operations: NDArray[np.uint8], reads: Table) -> Table:
    """Pull each cell's ready fellows forward from a short way ahead, so that the kernel runs them in a loop."""
    grouped, done = np.empty(len(order), np.int32), np.zeros(len(reads), np.uint8)
    done[0], count = 1, 0
    for head in range(len(order)):
        if done[order[head]]:
            continue
        operation = operations[order[head]]
        is_source = operation <= NOISE
        limit = count + SOURCE_BATCH
        for ahead in range(head, len(order) if is_source else min(head + _WINDOW, len(order))):
            cell = order[ahead]
            ready = done[reads[cell, 0]] & done[reads[cell, 1]] & done[reads[cell, 2]]
            if operations[cell] == operation and ready and not done[cell]:
                grouped[count], done[cell] = cell, 1
                count += 1
                if is_source and count == limit:
                    break
    return grouped


@compiled
def assign_slots(operations: NDArray[np.uint8], operands: Table, results: Table, readers: Table) -> Table:
    """A slot for each value, reused once its last reader has run. The constant keeps slot 0."""
    slots, free = np.zeros(len(readers), np.int32), np.empty(len(readers), np.int32)
    free_count, slot_count = 0, 1
    for cell in range(len(operations)):
        for i in range(3):
            value = operands[cell, i]
            readers[value] -= 1
            if value and not readers[value]:
                free[free_count] = slots[value]
                free_count += 1
        for i in range(0 if operations[cell] == OUTPUT else 2 if operations[cell] == ADDER else 1):
            if free_count:
                free_count -= 1
                slots[results[cell, i]] = free[free_count]
            else:
                slots[results[cell, i]] = slot_count
                slot_count += 1
    return slots
