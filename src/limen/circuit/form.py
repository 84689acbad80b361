"""Linear forms: the values that a builder hands out and combines."""

import math
import operator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn

from limen.errors import LimenError

if TYPE_CHECKING:
    from limen.circuit.builder import Builder

Number = int | float | Fraction


class Form:
    """A constant plus a weighted sum of a builder's nodes, known to lie between `low` and `high`.

    Forms add, subtract and scale at no cost in gates. After a fractional weight, every figure is over `denominator`.
    """

    __slots__ = ("builder", "constant", "denominator", "high", "low", "terms")

    def __init__(
        self, builder: "Builder", terms: tuple[tuple[int, int], ...], constant: int, low: int, high: int
    ) -> None:
        self.builder, self.terms, self.constant, self.low, self.high = builder, terms, constant, low, high
        self.denominator = 1

    def within(self, low: int, high: int) -> "Form":
        """The same form, vouched to stay in a range."""
        low, high = max(self.low, low * self.denominator), min(self.high, high * self.denominator)
        form = Form(self.builder, self.terms, self.constant, low, high)
        form.denominator = self.denominator
        return form

    def __add__(self, other: "Form | Number") -> "Form":
        return self.builder.sum((self, other))

    def __mul__(self, factor: Number) -> "Form":
        factor, denominator = (factor, 1) if type(factor) is int else ratio(factor, "a weight")
        terms = tuple((node, weight * factor) for node, weight in self.terms if factor)
        low, high = sorted((self.low * factor, self.high * factor))
        product = Form(self.builder, terms, self.constant * factor, low, high)
        return product if denominator == self.denominator == 1 else product._over(denominator * self.denominator)

    def __truediv__(self, divisor: Number) -> "Form":
        numerator, denominator = ratio(divisor, "a divisor")
        if not numerator:
            raise LimenError("a divisor must not be 0")
        return self * Fraction(denominator, numerator)

    def _over(self, denominator: int) -> "Form":
        """The numerator over another denominator, in lowest terms."""
        common = math.gcd(denominator, self.constant, *(weight for _, weight in self.terms))
        terms = tuple((node, weight // common) for node, weight in self.terms)
        form = Form(self.builder, terms, self.constant // common, -(-self.low // common), self.high // common)
        form.denominator = denominator // common
        return form

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Form":
        return self * -1

    def __sub__(self, other: "Form | Number") -> "Form":
        return self + -self.builder.form(other)

    def __rsub__(self, other: Number) -> "Form":
        return -self + other

    def __bool__(self) -> NoReturn:
        raise LimenError("a wire has no value while the circuit is built; use builder.at_least(form, k)")

    def __repr__(self) -> str:
        return f"<Form {self.span()}>"

    def span(self) -> str:
        return f"from {Fraction(self.low, self.denominator)} to {Fraction(self.high, self.denominator)}"


Bit = Form | int  # a wire, a form known to be 0 or 1, or one of those constants


def ratio(value: Any, role: str) -> tuple[int, int]:
    """A number's exact numerator and denominator as Python integers, since NumPy's would overflow."""
    try:
        return value.as_integer_ratio() if hasattr(value, "as_integer_ratio") else (operator.index(value), 1)
    except (TypeError, ValueError, OverflowError):
        raise LimenError(f"{role} must be a finite number, not {value!r}") from None
