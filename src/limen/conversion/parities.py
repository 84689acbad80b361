"""A bit of a sum as the parity of a quotient that takes few values, however long the weights are."""

import math
from bisect import bisect_right
from operator import itemgetter
from typing import NamedTuple

from limen.circuit.circuit import Terms
from limen.circuit.ranges import Ranges


class Parity(NamedTuple):
    """Whether (sum + bias) // unit is odd, or else even. That quotient lies from 0 to `most`."""

    terms: Terms
    bias: int
    unit: int
    most: int
    asks_even: bool

    @property
    def radices(self) -> list[int]:
        """Of the digits, at most two, in which half of the quotient is written."""
        halves = self.most // 2 + 1
        low = math.isqrt(halves)
        return [radix for radix in (-(-halves // low), low) if radix > 1]

    @property
    def gates(self) -> int:
        return sum(radix - 1 for radix in self.radices) + (self.most > 0)


def sign_bit(terms: Terms, bias: int) -> Parity:
    """Needs only a gate that compares the sum with 0, so the quotient is taken as 0 or 1."""
    return Parity(terms, bias + 1, unit=1, most=1, asks_even=True)


class _Field(NamedTuple):
    """The addends before `start` always carry the same into bit `place`, and `bias` includes that carry."""

    place: int
    start: int
    bias: int


class FieldedSum:
    """A sum, cut wherever the carry is constant. Each field of a multi-majority gate then reads one cable."""

    def __init__(self, terms: Terms, bias: int, ranges: Ranges) -> None:
        self._ranges = ranges
        self._addends = sorted(((weight & -weight).bit_length() - 1, node, weight) for node, weight in terms.items())
        self._fields = [_Field(0, 0, bias)]
        low = high = bias
        for index, (place, node, weight) in enumerate(self._addends):
            if low >> place == high >> place:
                self._fields.append(_Field(place, index, low >> place))
                low = high = low >> place << place
            least, most = ranges.ends({node: weight}, 0)
            low, high = low + least, high + most

    def room(self, position: int) -> int:
        """The terms of a bit's sum, each counted once for every 64 bits that its weight may have."""
        field, stop = self._reaching(position)
        return (stop - field.start) * ((position - field.place) // 64 + 1)

    def bit(self, position: int) -> Parity:
        """Multiples of twice the bit's value cannot change it, so each weight shrinks to at most that value."""
        field, stop = self._reaching(position)
        unit = 1 << position - field.place
        addends = self._addends[field.start : stop]
        terms = {node: _least_residue(weight >> field.place, unit) for _, node, weight in addends}
        low, high = (end // unit for end in self._ranges.ends(terms, field.bias))
        return Parity(terms, field.bias - low * unit, unit, high - low, asks_even=bool(low & 1))

    def _reaching(self, position: int) -> tuple[_Field, int]:
        """The field that holds a bit, and the first addend that lies wholly above the bit."""
        field = self._fields[bisect_right(self._fields, position, key=itemgetter(0)) - 1]
        return field, bisect_right(self._addends, position, key=itemgetter(0))


def _least_residue(weight: int, half: int) -> int:
    """Modulo 2 * half."""
    return weight if -half < weight <= half else half - (half - weight) % (2 * half)
