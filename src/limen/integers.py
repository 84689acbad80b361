"""Integers of any size to and from text. `int` and `str` stop at 4,300 digits; `Decimal` does not."""

import re
from decimal import Decimal

from limen.errors import LimenError, excerpt

_DECIMAL = re.compile(r"([+-]?[0-9]+)(\.0{0,2})?")  # 1.000 may be a thousand
_SCIENTIFIC = re.compile(r"[+-]?[0-9](\.[0-9]+)?e\+?[0-9]{1,4}", re.IGNORECASE)
_PREFIXED = re.compile(r"[+-]?0(x(_?[0-9a-f])+|b(_?[01])+|o(_?[0-7])+)", re.IGNORECASE)


def parse_integer(text: str) -> int:
    """Read decimal, 0x, 0b or 0o digits, or an exponent form that shows every digit."""
    if text.isdecimal() and len(text) < 1000:
        return int(text)
    if match := _DECIMAL.fullmatch(text):
        return int(Decimal(match[1]))
    if _PREFIXED.fullmatch(text):
        return int(text, 0)
    if _SCIENTIFIC.fullmatch(text) and (number := Decimal(text)) == int(number):
        if len(number.as_tuple().digits) <= number.adjusted():
            raise LimenError(f"{excerpt(text)} may have been rounded; write all of its digits")
        return int(number)
    raise LimenError(f"{excerpt(text)} is not a whole number")


def short_integer(value: int) -> str:
    """For people: a long number as the power of two that it is, or is below."""
    if value < 10**7:
        return f"{value:,}"
    return f"{'' if value.bit_count() == 1 else 'under '}2^{(value - 1).bit_length()}"


def format_integer(value: int) -> str:
    return str(Decimal(value))
