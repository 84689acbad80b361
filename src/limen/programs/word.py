"""Words: integers whose values are not known until the circuit runs. They follow Python's rules for `int`."""

import operator
from collections.abc import Callable
from functools import partial, reduce, wraps
from itertools import product
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from limen.constructions.tasks import MAX_OPERAND_BITS
from limen.errors import LimenError, require_integer
from limen.programs.division import floor_divmod, negated_if
from limen.programs.jobs import Named
from limen.programs.trace import FALSE, TRUE, Call, place_values
from limen.programs.vector import Vector, checked_width, width_of

_LEAST_KARATSUBA = 16  # bits

Result = TypeVar("Result")


def _binary(method: Callable[["Word", "Word"], Result]) -> Callable[["Word", "Word | int"], Result]:
    """Lets an operator take an integer."""
    return wraps(method)(lambda self, other: method(self, Word.of(self.trace, other)))


def _reflected(method: Callable[["Word", "Word"], Result]) -> Callable[["Word", int], Result]:
    return lambda self, other: method(Word.of(self.trace, other), self)


def _refused(advice: str) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise LimenError(advice)

    return refuse


class Word(Vector):
    """The argument of a program. Its operators never overflow: each result is as wide as its range needs."""

    __slots__ = ()
    __array_priority__ = 1  # so that a NumPy integer on the left defers to the word

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[np.object_]:
        """To NumPy a word is one object, not a sequence of bits, so that a matrix can multiply a list of words."""
        array = np.empty((), object)
        array[()] = self
        return array

    def bit_count(self) -> "Word":
        return Word.weighted_sum([(1, bit) for bit in (abs(self) if self.signed else self)])

    @_binary
    def __and__(self, other: "Word") -> "Word":
        word = self.bitwise(self.trace.both, other)
        return word.within(word.low, min([word.high, *(own.high for own in (self, other) if not own.signed)]))

    @_binary
    def __or__(self, other: "Word") -> "Word":
        return self.bitwise(self.trace.either, other)

    @_binary
    def __xor__(self, other: "Word") -> "Word":
        return self.bitwise(self.trace.differ, other)

    def __invert__(self) -> "Word":
        bits = self.extended(width_of(~self.high, ~self.low))
        return Word(self.trace, tuple(bit ^ 1 for bit in bits), ~self.high, ~self.low)

    @_binary
    def __lshift__(self, count: "Word") -> "Word":
        checked_width(self.width + count.high)
        if not count.is_constant or count.signed:
            return in_stages(self, count, operator.lshift)
        return Word(self.trace, (FALSE,) * count.low + self.bits, self.low << count.low, self.high << count.low)

    @_binary
    def __rshift__(self, count: "Word") -> "Word":
        if not count.is_constant or count.signed:
            return in_stages(self, count, operator.rshift)
        places = min(count.low, self.width)
        bits = self.bits[places:] or self.extended(self.width + 1)[-1:]
        return Word(self.trace, bits, self.low >> places, self.high >> places)

    @_binary
    def __add__(self, other: "Word") -> "Word":
        return Word.weighted_sum([(1, self), (1, other)])

    @_binary
    def __sub__(self, other: "Word") -> "Word":
        return Word.weighted_sum([(1, self), (-1, other)])

    def __neg__(self) -> "Word":
        return Word.weighted_sum([(-1, self)])

    def __pos__(self) -> "Word":
        return self

    def __abs__(self) -> "Word":
        return negated_if(self < 0, self).within(0, max(-self.low, self.high))

    @_binary
    def __mul__(self, other: "Word") -> "Word":
        """A sum of rows, which joins any sum around it."""
        long, short = sorted((self, other), key=lambda word: (word.is_constant, -word.width))
        if short.is_constant:
            return Word.weighted_sum([(short.low, long)])
        require_integer("the width of a factor", long.width, 1, MAX_OPERAND_BITS["multiply"])
        rows = zip(place_values(short.bits, short.signed), (select(bit, long, 0) for bit in short), strict=True)
        ends = [x * y for x, y in product((long.low, long.high), (short.low, short.high))]
        return Word.weighted_sum(list(rows), (min(ends), max(ends)), _multiplier(long, short))

    def __pow__(self, exponent: int) -> "Word":
        power = Word.of(self.trace, 1)
        for digit in f"{require_integer('an exponent', exponent, 0):b}":
            power = power * power * (self if digit == "1" else 1)
        return power

    @_binary
    def __divmod__(self, other: "Word") -> tuple["Word", "Word"]:
        return floor_divmod(self, other)

    @_binary
    def __floordiv__(self, other: "Word") -> "Word":
        return floor_divmod(self, other)[0]

    @_binary
    def __mod__(self, other: "Word") -> "Word":
        return floor_divmod(self, other)[1]

    @_binary
    def __lt__(self, other: "Word") -> "Word":
        if self.high < other.low or self.low >= other.high:
            return Word.of(self.trace, self.high < other.low)
        return (self - other)[-1]

    @_binary
    def __le__(self, other: "Word") -> "Word":
        return (other < self) ^ 1

    @_binary
    def __gt__(self, other: "Word") -> "Word":
        return other < self

    @_binary
    def __ge__(self, other: "Word") -> "Word":
        return (self < other) ^ 1

    @_binary
    def __eq__(self, other: "Word") -> "Word":  # type: ignore[override]
        if not self.is_constant and not other.is_constant and max(self.width, other.width) > 1:
            return Word.call("equal", Word.aligned([self, other])[0], [1])[0]
        return Word.from_bits(self.trace, (reduce(self.trace.either, (self ^ other).bits) ^ 1,))

    @_binary
    def __ne__(self, other: "Word") -> "Word":  # type: ignore[override]
        return (self == other) ^ 1

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__
    __rsub__, __rlshift__, __rrshift__ = _reflected(__sub__), _reflected(__lshift__), _reflected(__rshift__)
    __rfloordiv__, __rmod__, __rdivmod__ = _reflected(__floordiv__), _reflected(__mod__), _reflected(__divmod__)

    __bool__ = _refused(
        "a word has no value while the circuit is built, so `if`, `while`, `and`, `or`, `not`, `min` and `max` cannot "
        "test it; write select(condition, if_true, if_false), join conditions with & and |, or use sort(words)"
    )
    __index__ = __hash__ = _refused(
        "a word has no value while the circuit is built, so it cannot be an index, a key or a count; "
        "write lookup(table, word), or loop a fixed number of times with select"
    )
    __truediv__ = __rtruediv__ = _refused("words are whole numbers; divide them with // and %")
    __rpow__ = _refused("a word cannot be an exponent; write 1 << word, or lookup(powers, word)")


def select(condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, for words, integers, or lists or tuples of them."""
    if not isinstance(condition, Word):
        return if_true if condition else if_false
    if isinstance(if_true, (list, tuple)) and isinstance(if_false, (list, tuple)):
        if len(if_true) != len(if_false):
            raise LimenError(f"select needs two sides of one length, not {len(if_true)} and {len(if_false)}")
        chosen = [select(condition, *pair) for pair in zip(if_true, if_false, strict=True)]
        return chosen if isinstance(if_true, list) else tuple(chosen)
    trace = condition.trace
    choice, x, y = reduce(trace.either, condition.bits), Word.of(trace, if_true), Word.of(trace, if_false)
    if choice <= TRUE:
        return x if choice else y
    return x.bitwise(partial(trace.chosen, choice), y).within(min(x.low, y.low), max(x.high, y.high))


def _multiplier(a: Word, b: Word) -> Call | None:
    """Wide factors gain from Karatsuba's identity, unless repeats or constants thin out their rows."""
    bits = a.bits + b.bits
    if b.width < _LEAST_KARATSUBA or a.signed != b.signed or len({FALSE, *(bit >> 1 for bit in bits)}) <= len(bits):
        return None
    return Call(Named("multiply", (a.width, b.width), a.signed), bits, len(bits))


def in_stages(word: Word, count: Word, move: Callable[[Word, int], Word]) -> Word:
    """A shift or rotation by a word: one stage for each of its bits."""
    if count.signed:
        raise LimenError("the count of a shift must not be negative; slice a signed word first, as in count[:5]")
    for place, bit in enumerate(count):
        word = select(bit, move(word, 1 << place), word)
    return word
