"""What a program did with its bits, recorded before any gate is chosen. A literal is `2 * node + inverted`."""

from collections.abc import Sequence
from typing import NamedTuple

from limen.errors import LimenError
from limen.programs.jobs import Named

FALSE, TRUE = 0, 1
MAX_TRACED_BITS = 4_000_000

Literals = tuple[int, ...]


class Logic(NamedTuple):
    is_xor: bool  # or else AND
    x: int
    y: int


class Addend(NamedTuple):
    factor: int
    bits: Literals
    signed: bool


class Call(NamedTuple):
    """One of the functions that `limen.build` knows."""

    job: Named
    operands: Literals
    width: int


class Sum(NamedTuple):
    """A constant plus multiples of words. Its result always fits in `width` bits."""

    addends: tuple[Addend, ...]
    constant: int
    width: int
    signed: bool
    twin: Call | None  # gives the same bits in fewer gates, but cannot join another sum


Node = Logic | Sum | Call | None  # None is the constant, an input, or a later bit of a sum or a call


class Trace:
    """Equal operations are recorded once."""

    def __init__(self) -> None:
        self.nodes: list[Node] = [None]
        self._known: dict[Node, int] = {}

    def inputs(self, width: int) -> Literals:
        return _literals(self._append(None, width), width)

    def results(self, operation: Sum | Call) -> Literals:
        return _literals(self._shared(operation, operation.width), operation.width)

    def both(self, x: int, y: int) -> int:
        if x > y:
            x, y = y, x
        if x == FALSE or x == y ^ 1:
            return FALSE
        return y if x in (TRUE, y) else 2 * self._shared(Logic(False, x, y), 1)

    def either(self, x: int, y: int) -> int:
        return self.both(x ^ 1, y ^ 1) ^ 1

    def differ(self, x: int, y: int) -> int:
        if x > y:
            x, y = y, x
        if x <= TRUE or x >> 1 == y >> 1:
            return x ^ y
        return 2 * self._shared(Logic(True, x & ~1, y & ~1), 1) + ((x ^ y) & 1)

    def chosen(self, choice: int, if_one: int, if_zero: int) -> int:
        if if_one == if_zero:
            return if_one
        return self.either(self.both(choice, if_one), self.both(choice ^ 1, if_zero))

    def _shared(self, operation: Node, width: int) -> int:
        if (first := self._known.setdefault(operation, len(self.nodes))) == len(self.nodes):
            self._append(operation, width)
        return first

    def _append(self, operation: Node, width: int) -> int:
        if (first := len(self.nodes)) + width > MAX_TRACED_BITS:
            raise LimenError(f"a program may have at most {MAX_TRACED_BITS:,} input bits and computed bits in all")
        self.nodes.append(operation)
        if width > 1:
            self.nodes += [None] * (width - 1)
        return first


def place_values(bits: Sequence[int], signed: bool) -> list[int]:
    """The top bit of a signed word weighs minus its place."""
    return [(-1 if signed and place == len(bits) - 1 else 1) << place for place in range(len(bits))]


def _literals(first: int, width: int) -> Literals:
    return tuple(range(2 * first, 2 * (first + width), 2))
