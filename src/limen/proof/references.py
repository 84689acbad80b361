"""What each named function means, stated as directly as gates can and with none of the constructions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from limen.circuit.builder import Builder
from limen.circuit.circuit import Circuit, Origin
from limen.circuit.form import Form
from limen.constructions.tasks import task_for
from limen.errors import LimenError
from limen.formats.truth_lines import read_truth

Bits = list[Form]


def reference_for(circuit: Circuit) -> Circuit:
    """The function that a circuit was built for, whatever has become of its gates since."""
    if (origin := circuit.origin) is None:
        raise LimenError("this circuit does not record a function that it was built for; give another to compare with")
    if origin.function == "table" and "rows" not in origin.operands:
        raise LimenError("this circuit does not record its table; build it again, or give a .truth file to compare")
    try:
        return _table(circuit, origin.operands["rows"]) if origin.function == "table" else _named(circuit, origin)
    except (LookupError, TypeError, ValueError) as error:
        raise LimenError(f"the record of this circuit's function is damaged: {error}") from None


def _table(circuit: Circuit, rows: Sequence[str]) -> Circuit:
    """Each row is a line of a `.truth` file, in hexadecimal."""
    size = min(2**circuit.input_count, 4 * len(rows[0])) if rows else 0
    reference = read_truth("\n".join(f"{int(row, 16):0{size}b}" for row in rows).encode())
    _require_wires(circuit, reference.input_count, len(rows))
    return replace(reference, inputs=circuit.inputs, outputs=circuit.outputs)


def _named(circuit: Circuit, origin: Origin) -> Circuit:
    operands: Any = origin.operands
    task, builder = task_for(origin.function, operands), Builder()  # the task gives only the ports
    _require_wires(circuit, sum(task.inputs.values()), sum(task.outputs.values()))
    ports = [builder.input(name, width, task.signed_inputs) for name, width in task.inputs.items()]
    meaning = _Meaning(builder, task.signed_inputs, task.operands.get("weights"), task.operands.get("counts"))
    state: Callable[..., list[Form]] = getattr(meaning, origin.function)
    for (name, width), value in zip(task.outputs.items(), state(*ports), strict=True):
        builder.output(name, builder.summation(value, width), task.signed_outputs)
    return builder.build()


def _require_wires(circuit: Circuit, inputs: int, outputs: int) -> None:
    if (inputs, outputs) != (circuit.input_count, len(circuit.output_nodes)):
        raise LimenError(f"it is for {inputs:,} input wires and {outputs:,} output wires")


class _Meaning:
    """A method for each function, from the bits of each input port to the value of each output port."""

    def __init__(self, builder: Builder, signed: bool, weights: Sequence[int] | None, counts: Iterable[int] | None):
        self._builder, self._signed, self._weights, self._counts = builder, signed, weights, set(counts or ())

    def popcount(self, a: Bits) -> list[Form]:
        return [self._builder.sum(map(Form.__mul__, a, self._weights) if self._weights else a)]

    parity = popcount  # of which the port keeps the lowest bit

    def majority(self, a: Bits) -> list[Form]:
        (total,) = self.popcount(a)
        return [self._builder.at_least(2 * total, total.high)]

    def symmetric(self, a: Bits) -> list[Form]:
        (total,), at_least = self.popcount(a), self._builder.at_least
        firsts = sorted(n for n in self._counts if n - 1 not in self._counts)
        lasts = sorted(n for n in self._counts if n + 1 not in self._counts)
        runs = zip(firsts, lasts, strict=True)
        within = [self._both(at_least(total, first), at_least(-total, -last)) for first, last in runs]
        return [at_least(self._builder.sum(within), 1)]

    def compare(self, a: Bits, b: Bits) -> list[Form]:
        return [self._builder.at_least(self._number(a) - self._number(b), 0)]

    def equal(self, a: Bits, b: Bits) -> list[Form]:
        return [self._both(*self.compare(a, b), *self.compare(b, a))]

    def sum(self, *numbers: Bits) -> list[Form]:
        return [self._builder.sum(map(self._number, numbers))]

    add = sum

    def subtract(self, a: Bits, b: Bits) -> list[Form]:
        return [self._number(a) - self._number(b)]

    def multiply(self, a: Bits, b: Bits) -> list[Form]:
        return [self._number([self._number([self._both(x, y) for x in a]) for y in b])]

    def divide(self, a: Bits, b: Bits) -> list[Form]:
        """Long division of the magnitudes, as at school. Dividing by 0 gives all ones, and leaves a."""
        builder = self._builder
        a_sign, b_sign = (a[-1], b[-1]) if self._signed else (builder.form(0), builder.form(0))
        dividend, divisor = (
            builder.summation(self._negated(x, sign), len(x)) for x, sign in ((a, a_sign), (b, b_sign))
        )
        quotient: Bits = []
        rest: Bits = []
        for digit in reversed(dividend):
            brought_down = self._unsigned([digit, *rest])
            quotient.insert(0, fits := builder.at_least(brought_down - self._unsigned(divisor), 0))
            rest = builder.summation(brought_down - self._unsigned([self._both(fits, y) for y in divisor]), len(b))
        is_negative = self._both(builder.xor(a_sign, b_sign), builder.at_least(builder.sum(b), 1))
        return [self._negated(quotient, is_negative), self._negated(rest, a_sign)]

    def sort(self, *numbers: Bits) -> list[Form]:
        width = max(map(len, numbers))
        row = [self._builder.summation(self._number(bits), width) for bits in numbers]
        for i, j in _merge_exchanges(len(row)):
            (swap,), pairs = self.compare(row[i], row[j]), list(zip(row[i], row[j], strict=True))
            row[i], row[j] = [self._pick(swap, x, y) for x, y in pairs], [self._pick(swap, y, x) for x, y in pairs]
        return [self._number(bits) for bits in row]

    def _unsigned(self, digits: Bits) -> Form:
        return self._builder.sum(digit * 2**place for place, digit in enumerate(digits))

    def _number(self, digits: Bits) -> Form:
        return self._unsigned([*digits[:-1], -digits[-1]] if self._signed else digits)

    def _negated(self, bits: Bits, condition: Form) -> Form:
        """The number or its negative, modulo 2 to the power of its width."""
        return self._unsigned([self._pick(condition, bit, 1 - bit) for bit in bits]) + condition

    def _both(self, x: Form, y: Form) -> Form:
        return self._builder.at_least(x + y, 2)

    def _pick(self, condition: Form, if_zero: Form, if_one: Form) -> Form:
        return self._builder.at_least(self._both(1 - condition, if_zero) + self._both(condition, if_one), 1)


def _merge_exchanges(size: int) -> Iterator[tuple[int, int]]:
    """The comparisons of a sorting network: Knuth's Algorithm 5.2.2M."""
    powers = [2**k for k in reversed(range((size - 1).bit_length()))]
    for p in powers:
        for distance, parity in [(p, 0), *((q - p, p) for q in powers if q > p)]:
            yield from ((i, i + distance) for i in range(size - distance) if i & p == parity)
