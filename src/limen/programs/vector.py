"""The bits and the range of a word, and the few ways of recording new ones, on which its operators rest."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Self

from limen.circuit.circuit import MAX_INPUTS
from limen.constructions.tasks import MAX_OPERAND_BITS, USUAL_MAX_OPERAND_BITS
from limen.errors import LimenError, require_integer
from limen.programs.jobs import Named
from limen.programs.trace import FALSE, TRUE, Addend, Call, Literals, Sum, Trace, place_values

MAX_WORD_BITS = 2**16


class Vector:
    """A value from `low` to `high` in `width` bits, in two's complement if it may be negative."""

    __slots__ = ("bits", "high", "low", "trace")

    def __init__(self, trace: Trace, bits: Literals, low: int, high: int) -> None:
        self.trace, self.bits, self.low, self.high = trace, bits, low, high

    @classmethod
    def of(cls, trace: Trace, value: Any) -> Self:
        """A word of this trace as it is, or an integer as a constant."""
        if isinstance(value, cls):
            if value.trace is not trace:
                raise LimenError("a word must come from the program that uses it, not from another")
            return value
        if not hasattr(value, "__index__") or getattr(value, "shape", None):
            raise LimenError(f"a program computes with words and integers, not with {type(value).__name__}")
        constant = operator.index(value)
        return cls(trace, tuple(constant >> i & 1 for i in range(width_of(constant, constant))), constant, constant)

    @classmethod
    def from_bits(cls, trace: Trace, bits: Literals, signed: bool = False) -> Self:
        """Its range follows from the bits that are constant."""
        checked_width(len(bits))
        if min(bits) > TRUE:
            return cls(trace, bits, -signed << len(bits) - 1, (1 << len(bits) - signed) - 1)
        values = list(zip(place_values(bits, signed), bits, strict=True))
        low = sum(value for value, bit in values if bit == TRUE or (bit and value < 0))
        return cls(trace, bits, low, low + sum(abs(value) for value, bit in values if bit > TRUE))

    @classmethod
    def weighted_sum(
        cls, terms: Sequence[tuple[int, Self]], ends: tuple[int, int] | None = None, twin: Call | None = None
    ) -> Self:
        """`ends` vouches for its range, and `twin` is another way to its bits."""
        trace = terms[0][1].trace
        low, high = ends or (sum(end(factor * w.low, factor * w.high) for factor, w in terms) for end in (min, max))
        constant = sum(factor * word.low for factor, word in terms if word.is_constant)
        addends = tuple(Addend(factor, w.bits, w.signed) for factor, w in terms if factor and not w.is_constant)
        if low == high or not addends:
            return cls.of(trace, low if addends else constant)
        (factor, bits, signed), *others = addends
        if not others and len(bits) == 1:  # a choice between two constants, as in the mask -bit
            off, on = cls.of(trace, constant), cls.of(trace, constant + (-factor if signed else factor))
            return on.bitwise(partial(trace.chosen, bits[0]), off).within(low, high)
        if not others and not constant and factor > 0 and factor.bit_count() == 1:
            return cls.from_bits(trace, (FALSE,) * (factor.bit_length() - 1) + bits, signed).within(low, high)
        require_integer(
            "the width of a term of a sum", max(len(own.bits) for own in addends), 1, USUAL_MAX_OPERAND_BITS
        )
        digits = sum(len(own.bits) * own.factor.bit_count() for own in addends)
        require_integer("the number of bits that a sum or a product adds up", digits, 1, MAX_INPUTS)
        return cls(trace, trace.results(Sum(addends, constant, width_of(low, high), low < 0, twin)), low, high)

    @classmethod
    def call(cls, function: str, words: Sequence[Self], widths: Sequence[int], table: Iterable[int] = ()) -> list[Self]:
        """The results, of the given widths, of a function of `limen.build` on unsigned words."""
        most = MAX_OPERAND_BITS.get(function, USUAL_MAX_OPERAND_BITS)
        own = tuple(require_integer(f"the width of an operand of {function}", word.width, 1, most) for word in words)
        trace, job = words[0].trace, Named(function, own, table=tuple(table) or None)
        bits = iter(trace.results(Call(job, tuple(bit for word in words for bit in word.bits), sum(widths))))
        return [cls.from_bits(trace, tuple(islice(bits, width))) for width in widths]

    @classmethod
    def aligned(cls, words: Sequence[Self]) -> tuple[list[Self], int]:
        """Unsigned words in the same order as the given ones, and the sign bit that was flipped to make them so."""
        if not any(word.signed for word in words):
            return list(words), 0
        width = _common_width(words)
        extended = (word.extended(width) for word in words)
        return [cls.from_bits(words[0].trace, (*bits[:-1], bits[-1] ^ 1)) for bits in extended], 1 << width - 1

    @property
    def width(self) -> int:
        return len(self.bits)

    @property
    def signed(self) -> bool:
        return self.low < 0

    @property
    def is_constant(self) -> bool:
        return self.low == self.high

    def extended(self, width: int) -> Literals:
        """The literals of its low `width` bits."""
        return self.bits[:width] + (self.bits[-1] if self.signed else FALSE,) * (checked_width(width) - self.width)

    def within(self, low: int, high: int) -> Self:
        """The same word, vouched to stay in a range."""
        low, high = max(low, self.low), min(high, self.high)
        if low == high:
            return self.of(self.trace, low)
        return type(self)(self.trace, self.extended(width_of(low, high)), low, high)

    def bitwise(self, operation: Callable[[int, int], int], other: Self) -> Self:
        width = _common_width((self, other))
        bits = tuple(map(operation, self.extended(width), other.extended(width)))
        word = self.from_bits(self.trace, bits, self.signed or other.signed)
        return word.within(word.low, word.high)

    def __repr__(self) -> str:
        return f"<Word of {self.width} {'signed ' * self.signed}bit{'s' * (self.width > 1)}>"

    def __len__(self) -> int:
        return self.width

    def __iter__(self) -> Iterator[Self]:
        return (self.from_bits(self.trace, (bit,)) for bit in self.bits)

    def __getitem__(self, key: int | slice) -> Self:
        """Bits as an unsigned word, least significant first. Past the width they are the sign, or 0."""
        if not isinstance(key, slice):
            place = require_integer("a bit's index", operator.index(key), -self.width)
            return self.from_bits(self.trace, self.bits[place:][:1] or self.extended(self.width + 1)[-1:])
        start, stop = (operator.index(0 if end is None else end) for end in (key.start, key.stop))
        bits = self.bits if min(start, stop) < 0 else self.extended(max(self.width, start + 1, stop))
        if not bits[key]:
            raise LimenError(f"a slice of a word must hold a bit, and {key} holds none")
        return self.from_bits(self.trace, bits[key])


def width_of(low: int, high: int) -> int:
    """The bits that a range needs."""
    return checked_width(max(high, ~low).bit_length() + 1 if low < 0 else max(high.bit_length(), 1))


def checked_width(width: int) -> int:
    if width > MAX_WORD_BITS:
        raise LimenError(f"a word may have at most {MAX_WORD_BITS:,} bits; keep it short with a mask or a slice")
    return width


def _common_width(words: Sequence[Vector]) -> int:
    signed = any(word.signed for word in words)
    return max(word.width + (signed and not word.signed) for word in words)
