"""A network of 3-input majority and XOR nodes with inverted edges.

A literal is `2 * node + inverted`. Node 0 is the constant 0, so AND, OR and the 2-input XOR need no
nodes of their own.
"""

from array import array
from collections.abc import Iterable, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

FALSE, TRUE = 0, 1
LEAF, MAJORITY, XOR = range(3)


class Network:
    """Nodes are simplified as they are made, and equal nodes are shared."""

    def __init__(self) -> None:
        self._rows = array("i", (LEAF, 0, 0, 0))
        self._known: dict[int | bytes, int] = {}

    def table(self) -> NDArray[np.int32]:
        """A row for each node, in topological order: its kind and three literals."""
        return np.array(self._rows, np.int32).reshape(-1, 4)

    def leaves(self, count: int) -> range:
        """The literals of new free variables."""
        first = len(self._rows) >> 1
        self._rows.extend(array("i", (LEAF, 0, 0, 0)) * count)
        return range(first, first + 2 * count, 2)

    def majority(self, a: int, b: int, c: int) -> int:
        a, b, c = sorted((a, b, c))
        if a >> 1 == b >> 1:
            return a if a == b else c
        if b >> 1 == c >> 1:
            return b if b == c else a
        inverted = a & 1  # inverting all three inputs inverts the result
        return self._node(MAJORITY, a ^ inverted, b ^ inverted, c ^ inverted) ^ inverted

    def xor(self, a: int, b: int, c: int = FALSE) -> int:
        inverted = (a ^ b ^ c) & 1
        a, b, c = sorted((a & ~1, b & ~1, c & ~1))
        if a == b or b == c:
            return a ^ b ^ c ^ inverted
        return self._node(XOR, a, b, c) ^ inverted

    def any_of(self, literals: Iterable[int]) -> int:
        return reduce(partial(self.majority, TRUE), literals, FALSE)

    # The next three make most of the nodes of a damaged cable, so they do not simplify or look up each one.

    def adder_chain(self, column: Sequence[int]) -> tuple[int, range]:
        """The sum bit and the carries of an odd number of literals. A chain keeps few values alive at once."""
        if len(column) == 1:
            return column[0], range(0)
        fresh, literals = len(self._rows) >> 1, array("i", column)
        first = self._known.setdefault(literals.tobytes(), fresh)
        sums = range(first, first + 2 * len(column) - 2, 4)
        if first == fresh:
            operands = array("i", [column[0], *sums[:-1]]), literals[1::2], literals[2::2]
            self._add_in_turn(len(sums), XOR, *operands, MAJORITY, *operands)
        return sums[-1], range(first + 2, sums.stop, 4)

    def flipped_copies(self, value: int, choosers: Sequence[int], condition: int) -> range:
        """value XOR (chooser AND condition), for each chooser."""
        first = len(self._rows) >> 1
        flips = range(first, first + 4 * len(choosers), 4)
        chosen, flipped = array("i", choosers), array("i", [*flips])
        self._add_in_turn(len(flips), MAJORITY, FALSE, chosen, condition, XOR, FALSE, flipped, value)
        return range(first + 2, flips.stop + 2, 4)

    def masked_copies(self, value: int, masks: Sequence[int]) -> range:
        """value AND NOT mask, for each mask."""
        first = len(self._rows) >> 1
        self._add_in_turn(len(masks), MAJORITY, FALSE, array("i", [mask ^ 1 for mask in masks]), value)
        return range(first, first + 2 * len(masks), 2)

    def _add_in_turn(self, count: int, *fields: "int | array[int]") -> None:
        """The same rows `count` times over, in which an array gives a field its next value each time."""
        rows = array("i", [0 if isinstance(field, array) else field for field in fields]) * count
        for place, field in enumerate(fields):
            if isinstance(field, array):
                rows[place :: len(fields)] = field
        self._rows += rows

    def _node(self, kind: int, a: int, b: int, c: int) -> int:
        fresh = len(self._rows) >> 1
        literal = self._known.setdefault(((a << 30 | b) << 30 | c) << 2 | kind, fresh)
        if literal == fresh:
            self._rows.extend((kind, a, b, c))
        return literal
