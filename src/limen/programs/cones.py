"""Groups a trace's two-input logic into wide ANDs, wide XORs and functions of three bits."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from limen.programs.trace import Logic, Node

_MOST_LEAVES = 3
_XOR2, _XOR3 = 0b0110, 0b10010110


class Cone(NamedTuple):
    """Bit r of `truth` is the value when literal i has bit i of r."""

    literals: tuple[int, ...]
    truth: int
    is_mixed: bool  # more than one AND or XOR of its literals


class Wide(NamedTuple):
    is_xor: bool
    literals: list[int]


class Grouping:
    """A node with one reader joins it. `is_possible(leaves, truth)` tells which small functions the limits allow."""

    def __init__(self, nodes: Sequence[Node], readers: Sequence[int], is_possible: Callable[[int, int], bool]) -> None:
        self._readers, self._is_possible = readers, is_possible
        self._logic = {n: logic for n, logic in enumerate(nodes) if readers[n] and isinstance(logic, Logic)}
        self._cones: dict[int, Cone] = {}
        for node, logic in self._logic.items():
            if cone := self._cone(logic):
                self._cones[node] = cone

    def groups(self, roots: Sequence[bool]) -> dict[int, Cone | Wide]:
        """The group that ends at each root, and at each node that another group reads."""
        found: dict[int, Cone | Wide] = {}
        needed = list(roots)
        for node, logic in reversed(self._logic.items()):
            if needed[node]:
                cone = self._cones.get(node)
                found[node] = group = cone if cone and cone.is_mixed else self._wide(logic)
                for literal in group.literals:
                    needed[literal >> 1] = True
        return found

    def _continues(self, literal: int, is_xor: bool) -> Logic | None:
        """The node behind a literal, if it is more of the same AND or XOR."""
        logic = self._logic.get(literal >> 1)
        return logic if logic and logic.is_xor == is_xor and not literal & 1 else None

    def _cone(self, logic: Logic) -> Cone | None:
        is_xor, left, right = logic
        if self._readers[left >> 1] > 1 and self._readers[right >> 1] > 1:  # the usual case, made quick
            return Cone((left & ~1, right & ~1), _XOR2 if is_xor else 8 >> (left & 1) + 2 * (right & 1), False)
        for x, y in product(self._views(left, is_xor), self._views(right, is_xor)):
            if len(literals := tuple(sorted({*x.literals, *y.literals}))) <= _MOST_LEAVES:
                a = _spread(x.truth, tuple(map(literals.index, x.literals)), len(literals))
                b = _spread(y.truth, tuple(map(literals.index, y.literals)), len(literals))
                if self._is_possible(len(literals), truth := a ^ b if is_xor else a & b):
                    return Cone(literals, truth, x.is_mixed or y.is_mixed)
        return None

    def _views(self, literal: int, is_xor: bool) -> Iterator[Cone]:
        """A literal as its own cone, and as a leaf. A wide AND or XOR is never cut into cones."""
        is_private, continues = self._readers[literal >> 1] == 1, self._continues(literal, is_xor)
        if is_private and (cone := self._cones.get(literal >> 1)):
            truth = cone.truth ^ (literal & 1) * ((1 << (1 << len(cone.literals))) - 1)
            yield Cone(cone.literals, truth, cone.is_mixed or not continues)
        if not (is_private and continues):
            yield Cone((literal & ~1,), 0b01 if literal & 1 else 0b10, False)

    def _wide(self, logic: Logic) -> Wide:
        pending, leaves = [logic.x, logic.y], []
        for literal in pending:
            if self._readers[literal >> 1] == 1 and (inner := self._continues(literal, logic.is_xor)):
                pending += inner.x, inner.y
            else:
                leaves.append(literal)
        if not logic.is_xor:
            return Wide(False, list(dict.fromkeys(leaves)))
        if len(leaves) % 2 == 0:
            self._open_one(leaves)
        return Wide(True, [literal for literal, count in Counter(leaves).items() if count % 2])

    def _open_one(self, leaves: list[int]) -> None:
        """An XOR of 2k + 1 bits costs no more than one of 2k, so it can read through a shared XOR of two."""
        for literal in sorted(leaves, reverse=True):
            inner, cone = self._continues(literal, True), self._cones.get(literal >> 1)
            if inner and cone and cone.literals == (inner.x, inner.y) and self._is_possible(3, _XOR3):
                leaves.remove(literal)
                leaves += inner.x, inner.y
                return


@cache
def _spread(truth: int, places: tuple[int, ...], leaves: int) -> int:
    """The same function, with its inputs at these places among more leaves."""
    rows = (sum((row >> place & 1) << i for i, place in enumerate(places)) for row in range(1 << leaves))
    return sum((truth >> own & 1) << row for row, own in enumerate(rows))
