"""The builder: forms in, gates out."""

import math
from collections.abc import Iterable
from fractions import Fraction

from limen.circuit.circuit import MAX_INPUTS, Circuit, Kind, Terms
from limen.circuit.draft import Draft, without_zeros
from limen.circuit.form import Bit, Form, Number, ratio
from limen.circuit.ports import Port
from limen.circuit.rewrites import prune
from limen.errors import LimenError, require_integer

_LOOSE_TERMS = 8  # a longer sum is stored as a node, so that arithmetic on it stays cheap


class Builder:
    """Makes a circuit from Python. Equal sums are stored once, and gates that no output needs are dropped."""

    def __init__(self) -> None:
        self._draft = Draft()
        self._inputs = PortList("input")
        self._outputs = PortList("output")
        self._output_literals: list[int] = []
        self._stored_sums: dict[tuple[tuple[int, int], ...], int] = {}
        self._shared_gates: dict[tuple[int, int, int], int] = {}

    def input(self, name: str, width: int = 1, signed: bool = False) -> list[Form]:
        """Add an input port, and return its wires, least significant first. A signed port is in two's complement."""
        width = require_integer("a port's width", width, 1, MAX_INPUTS - self._inputs.wires)
        self._inputs.add(name, width, signed)
        first = self._draft.add(Kind.INPUT, {}, copies=width)
        return [self._wire(node) for node in range(first, first + width)]

    def output(self, name: str, bits: Bit | Iterable[Bit], signed: bool = False) -> None:
        """Add an output port. A bit that is not yet a wire costs one gate."""
        literals = [self._literal(bit) for bit in (bits if isinstance(bits, Iterable) else [bits])]
        self._outputs.add(name, require_integer("a port's width", len(literals), 1), signed)
        self._output_literals += literals

    def build(self) -> Circuit:
        return prune(self._draft.finish(self._inputs.ports(), self._outputs.ports(), self._output_literals))

    def form(self, value: Form | Number) -> Form:
        """A form of this builder as it is, or a number as a constant form."""
        if not isinstance(value, Form):
            constant, denominator = (value, 1) if type(value) is int else ratio(value, "a constant")
            form = Form(self, (), constant, constant, constant)
            return form if denominator == 1 else form / denominator
        if value.builder is not self:
            raise LimenError("a form must come from the builder that uses it, not from another")
        return value

    def sum(self, values: Iterable[Form | Number]) -> Form:
        terms: Terms = {}
        constant = low = high = 0
        forms = list(map(self.form, values))
        for form in forms:
            if form.denominator != 1:
                common = math.lcm(*(form.denominator for form in forms))
                return self.sum(form * common for form in forms) / common
            constant, low, high = constant + form.constant, low + form.low, high + form.high
            for node, weight in form.terms:
                terms[node] = terms.get(node, 0) + weight
        merged = tuple(sorted(without_zeros(terms).items()))
        if not merged:
            return self.form(constant)
        return Form(self, merged if len(merged) <= _LOOSE_TERMS else self._stored(merged), constant, low, high)

    def bit(self, value: Form | int) -> Form:
        """Vouch that a form is always 0 or 1, so that it can serve as a bit with no gate of its own."""
        form = self._whole(value, "a bit")
        if form.low > 1 or form.high < 0:
            raise LimenError(f"a bit must be 0 or 1, not {form.span()}")
        return form.within(0, 1)

    def at_least(self, value: Form | Number, threshold: Number) -> Form:
        """The bit [value >= threshold]: at most one gate, shared with any equal gate."""
        form, threshold = self._in_integers(value, threshold)
        if not form.low < threshold <= form.high:
            return self.form(int(threshold <= form.low))
        ((node, weight),) = self._stored(form.terms)
        bias = form.constant - threshold
        if self._draft.kinds[node] != Kind.FORM:  # a function of one wire needs no gate
            off, on = int(bias >= 0), int(bias + weight >= 0)
            return (on - off) * self._wire(node) + off
        if (key := (node, weight, bias)) not in self._shared_gates:
            self._shared_gates[key] = self._draft.add(Kind.THRESHOLD, {node: weight}, bias)
        return self._wire(self._shared_gates[key])

    def gate(self, value: Form | Number, threshold: Number) -> Form:
        """The bit [value >= threshold] as a gate of its own, which fails apart from any equal gate."""
        form, threshold = self._in_integers(value, threshold)
        return self._wire(self._draft.add(Kind.THRESHOLD, dict(self._stored(form.terms)), form.constant - threshold))

    def summation(self, value: Form | int, width: int) -> list[Form]:
        """One summation gate: the low `width` bits of a form in two's complement, least significant first."""
        form, positions = self._whole(value, "a summation"), range(require_integer("a summation's width", width, 1))
        gate = self._draft.add(Kind.SUMMATION, dict(self._stored(form.terms)), form.constant)
        return [self._wire(self._draft.add(Kind.BIT, {gate: 1}, position)) for position in positions]

    def hidden(self, value: int) -> Form:
        """A constant bit that is treated as any wire, so that it folds no gate away. It costs nothing itself."""
        return self._wire(self._draft.add(Kind.FORM, {}, value))

    def xor(self, a: Bit, b: Bit) -> Form:
        """One gate. The result is a form, and needs a second gate only to become an output."""
        both = self.checked_bit(a) + self.checked_bit(b)
        return self.bit(both - 2 * self.at_least(both, 2))

    def _in_integers(self, value: Form | Number, threshold: Number) -> tuple[Form, int]:
        """The same test with whole weights. A whole sum reaches a threshold when it reaches the next whole number."""
        form = self.form(value)
        if form.denominator == 1 and type(threshold) is int:
            return form, threshold
        least = Fraction(*ratio(threshold, "a threshold"))
        if form.denominator == 1:
            return form, math.ceil(least)
        constant = Fraction(form.constant, form.denominator)
        unit = Fraction(math.gcd(*(weight for _, weight in form.terms)) or 1, form.denominator)
        return (form - constant) / unit, math.ceil((least - constant) / unit)

    def _whole(self, value: Form | int, role: str) -> Form:
        if (form := self.form(value)).denominator != 1:
            raise LimenError(f"{role} must have whole weights; compare a fractional form with builder.at_least")
        return form

    def _wire(self, node: int) -> Form:
        return Form(self, ((node, 1),), 0, 0, 1)

    def _stored(self, terms: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
        """The same sum in at most one term."""
        if len(terms) <= 1:
            return terms
        if (node := self._stored_sums.get(terms)) is None:
            node = self._stored_sums[terms] = self._draft.add(Kind.FORM, dict(terms))
        return ((node, 1),)

    def checked_bit(self, bit: Bit) -> Form:
        form = self._whole(bit, "a bit")
        if form.low < 0 or form.high > 1:
            raise LimenError(
                f"a bit must be 0 or 1, not {form.span()}; "
                "compare it with builder.at_least, or vouch for it with builder.bit"
            )
        return form

    def _literal(self, bit: Bit) -> int:
        wire = self.at_least(self.checked_bit(bit), 1)
        return 2 * wire.terms[0][0] + wire.constant if wire.terms else self._draft.constant(wire.constant)


class PortList:
    """Ports that lie one after another in the flat order."""

    def __init__(self, role: str) -> None:
        self.wires = 0
        self._role = role
        self._by_name: dict[str, Port] = {}

    def add(self, name: str, width: int, signed: bool) -> None:
        if not isinstance(name, str) or not name or name in self._by_name:
            raise LimenError(f"an {self._role} port's name must be new, non-empty text, not {name!r}")
        positions = tuple(range(self.wires, self.wires + width))
        self._by_name[name] = Port(name, positions, 0 if width > 1 else None, bool(signed))
        self.wires += width

    def ports(self) -> list[Port]:
        return list(self._by_name.values())
