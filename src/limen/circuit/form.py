"""Linear forms: the values that a builder hands out and combines."""

import operator
from typing import TYPE_CHECKING, NoReturn

from limen.errors import LimenError

if TYPE_CHECKING:
    from limen.circuit.builder import Builder


class Form:
    """A constant plus a weighted sum of a builder's nodes, known to lie between `low` and `high`.

    Forms add, subtract and scale by integers, at no cost in gates.
    """

    __slots__ = ("builder", "constant", "high", "low", "terms")

    def __init__(
        self, builder: "Builder", terms: tuple[tuple[int, int], ...], constant: int, low: int, high: int
    ) -> None:
        self.builder, self.terms, self.constant, self.low, self.high = builder, terms, constant, low, high

    def within(self, low: int, high: int) -> "Form":
        """The same form, vouched to stay in a range."""
        return Form(self.builder, self.terms, self.constant, max(self.low, low), min(self.high, high))

    def __add__(self, other: "Form | int") -> "Form":
        return self.builder.sum((self, other))

    def __mul__(self, factor: int) -> "Form":
        factor = exact(factor, "a weight")
        terms = tuple((node, weight * factor) for node, weight in self.terms if factor)
        low, high = sorted((self.low * factor, self.high * factor))
        return Form(self.builder, terms, self.constant * factor, low, high)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Form":
        return self * -1

    def __sub__(self, other: "Form | int") -> "Form":
        return self + -self.builder.form(other)

    def __rsub__(self, other: int) -> "Form":
        return -self + other

    def __bool__(self) -> NoReturn:
        raise LimenError("a wire has no value while the circuit is built; use builder.at_least(form, k)")

    def __repr__(self) -> str:
        return f"<Form from {self.low} to {self.high}>"


Bit = Form | int  # a wire, a form known to be 0 or 1, or one of those constants


def exact(value: int, role: str) -> int:
    """A Python integer, since NumPy's would overflow."""
    try:
        return operator.index(value)
    except TypeError:
        raise LimenError(f"{role} must be an integer, not {value!r}") from None
