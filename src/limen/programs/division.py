"""Python's floor division of words, from unsigned division or from a product."""

from typing import TYPE_CHECKING

from limen.errors import LimenError

if TYPE_CHECKING:
    from limen.programs.word import Word


def floor_divmod(a: "Word", b: "Word") -> tuple["Word", "Word"]:
    """a // b is -a // -b, and also ~(~a // b)."""
    if b.signed:
        quotient, remainder = floor_divmod(negated_if(b < 0, a), abs(b))
        return quotient, negated_if(b < 0, remainder)
    if b.is_constant and b.low.bit_count() == 1:
        return a >> b.low.bit_length() - 1, a & b.low - 1
    if not a.signed:
        return _unsigned_divmod(a, b)
    sign = a >> a.width
    quotient, remainder = _unsigned_divmod((a ^ sign)[: max(a.width - 1, 1)], b)
    remainder = (remainder ^ sign) + (b & sign)
    return quotient ^ sign, remainder.within(0, b.high - 1) if b.low else remainder


def negated_if(condition: "Word", word: "Word") -> "Word":
    if condition.is_constant:
        return -word if condition.low else word
    flipped = word ^ word.from_bits(word.trace, condition.bits, signed=True)
    return word.weighted_sum([(1, flipped), (1, condition)], (min(word.low, -word.high), max(word.high, -word.low)))


def _unsigned_divmod(a: "Word", b: "Word") -> tuple["Word", "Word"]:
    if not b.high:
        raise LimenError("the program divides by 0")
    if b.is_constant:  # the reciprocal, rounded up, at the least precision whose error never reaches the next whole
        places = next(k for k in range(a.width + b.width + 1) if a.high * (-(1 << k) % b.low) < 1 << k)
        quotient = a * -(-(1 << places) // b.low) >> places
        remainder = (a - quotient * b)[: b.width]
    else:
        quotient, remainder = a.call("divide", [a, b], [a.width, min(a.width, b.width)])
    if not b.low:
        return quotient, remainder
    return quotient.within(0, a.high // b.low), remainder.within(0, min(a.high, b.high - 1))
