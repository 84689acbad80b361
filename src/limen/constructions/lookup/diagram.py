"""A table as a decision diagram: a tree of multiplexers in which equal and opposite subtables are built once.

It is deep, but needs a fan-in of only 2 or 3, and it is small for tables with structure.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.cells import both, either, majority, selected, weighted_selected
from limen.constructions.lookup.line import Values, inputs_of
from limen.constructions.lookup.rows import decoder
from limen.constructions.plan import Budget, Plan
from limen.constructions.trees import any_of, tree_depth, tree_gates

Literals = NDArray[np.int64]  # 2 * node + inverted, where node 0 is the constant 0


class _Level(NamedTuple):
    """The nodes that one input selects in, with their two choices and whether the first implies the second or not."""

    off: Literals
    on: Literals
    rises: Values
    falls: Values


class Diagram:
    """The nodes for the `height` low inputs. `tops[output, row]` is the literal for each value of the others."""

    def __init__(self, values: Values, height: int) -> None:
        self.levels: list[_Level] = []
        literals, depths = values.ravel().astype(np.int64), np.zeros(1, np.int64)
        for level in range(height):
            off, on = literals[::2], literals[1::2]
            inverted, split, span = off & 1, np.flatnonzero(off != on), 2 * len(depths)
            keys, first, nodes = np.unique(((off ^ inverted) * span + (on ^ inverted))[split], True, True)
            literals = off.copy()
            literals[split] = span + 2 * nodes + inverted[split]
            halves = values.reshape(-1, 2, 1 << level)[split[first]] ^ inverted[split[first], None, None].astype(bool)
            rises, falls = ((halves[:, side] <= halves[:, 1 - side]).all(axis=1) for side in (0, 1))
            off, on = np.divmod(keys, span)
            self.levels.append(_Level(off, on, rises, falls))
            depths = np.append(depths, np.maximum(depths[off >> 1], depths[on >> 1]) + (keys > 1))
        self.tops = literals.reshape(len(values), -1)
        self.gates, self.depth = int(np.count_nonzero(depths)), int(depths.max())


def diagram_plans(values: Values, budget: Budget) -> Iterator[Plan]:
    """The whole diagram, or for less depth its foot only: the rows that end in each subtable are then decoded."""
    inputs = inputs_of(values)
    for height in sorted({inputs, min(inputs, 3 if inputs < 18 else 4)}):
        diagram = Diagram(values, height)
        rows = np.count_nonzero(diagram.tops, axis=1).max()
        decoded = np.count_nonzero(diagram.tops.any(axis=0)) if inputs - height > 1 else 0
        for weight, fan_in in ((1, 2), (1, 3), (2, 3)):
            if weight <= budget.weight and fan_in <= budget.fan_in:
                gates = max(diagram.gates + int(decoded), int(decoded) + tree_gates(int(rows), fan_in))
                depth = max(diagram.depth, tree_depth(int(rows), fan_in))
                yield Plan("diagram", partial(_make, diagram=diagram, weight=weight, fan_in=fan_in), gates, depth)


def _make(builder: Builder, bits: Sequence[Bit], *, diagram: Diagram, weight: int, fan_in: int) -> list[Bit]:
    def multiplex(select: Bit, off: Bit, on: Bit, rises: bool, falls: bool) -> Bit:
        if (rises or falls) and (fan_in > 2 or isinstance(off, int) or isinstance(on, int)):
            return majority(builder, select if rises else 1 - select, off, on)
        if rises or falls:
            lesser, greater, chosen = (off, on, select) if rises else (on, off, 1 - select)
            return either(builder, lesser, both(builder, chosen, greater))
        if weight > 1:
            return weighted_selected(builder, select, on, off)
        return selected(builder, select, on, off)

    wires: list[Bit] = [0, 1]
    for select, level in zip(bits, diagram.levels, strict=False):
        for off, on, rises, falls in zip(*(field.tolist() for field in level), strict=True):
            wire = multiplex(select, wires[off], wires[on], rises, falls)
            wires += (wire, 1 - wire)
    row, outputs = decoder(builder, bits[len(diagram.levels) :], fan_in), []
    for tops in diagram.tops:
        rows_of = defaultdict[int, list[Bit]](list)
        for number in np.flatnonzero(tops).tolist():
            rows_of[int(tops[number])].append(row(number))
        terms = (both(builder, any_of(builder, rows, fan_in), wires[top]) for top, rows in rows_of.items())
        outputs.append(any_of(builder, terms, fan_in))
    return outputs
