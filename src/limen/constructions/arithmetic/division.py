"""Division. The quotient is as wide as a, and the remainder as the narrower operand.

Signed quotients round toward zero. Dividing by zero gives a quotient of all ones, and leaves a as the remainder.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.cells import both, either
from limen.constructions.arithmetic.columns import Shape
from limen.constructions.arithmetic.long_division import long_division_plan
from limen.constructions.arithmetic.summing import sum_plan
from limen.constructions.plan import Budget, Offer, Plan, ladder
from limen.constructions.trees import any_of, tree_gates


def division_offers(a_width: int, b_width: int, signed: bool, budget: Budget) -> Iterator[Offer]:
    """`make(builder, a, b)` gives the quotient's bits and then the remainder's."""
    if not signed:
        yield Offer(0, partial(long_division_plan, a_width, b_width, budget))
        return
    for layers in ladder(1, min(budget.depth // 2 - 3, 4 * max(a_width, b_width).bit_length() + 4)):
        if layers <= 4 or not layers % 4:
            yield Offer(0, partial(_signed_offer, a_width, b_width, layers, budget))


def _signed_offer(a_width: int, b_width: int, layers: int, budget: Budget) -> Offer | None:
    """Divide the magnitudes, between two negations of that many layers."""
    widths = (a_width - 1, a_width), (b_width - 1, b_width), (a_width, a_width), (min(a_width, b_width),) * 2
    negations = [plan for sizes in widths if (plan := _negation_plan(*sizes, budget._replace(depth=layers)))]
    if len(negations) < len(widths):
        return None
    gates = sum(plan.gates for plan in negations) + tree_gates(b_width - 1, budget.fan_in) + (4 if b_width > 1 else 1)

    def work_out() -> Plan | None:
        if not (core := long_division_plan(a_width, b_width, budget.after(2 * (layers + 2)))):
            return None
        make = partial(_signed, core=core, negations=negations, fan_in=budget.fan_in)
        return Plan(core.name, make, gates + core.gates, budget.depth)

    return Offer(gates, work_out)


def _signed(
    builder: Builder, a: Sequence[Bit], b: Sequence[Bit], *, core: Plan, negations: Sequence[Plan], fan_in: int
) -> list[Bit]:
    of_a, of_b, of_quotient, of_remainder = (partial(plan.make, builder) for plan in negations)
    results = core.make(builder, of_a(a[:-1], a[-1]), of_b(b[:-1], b[-1]))
    b_is_positive = both(builder, any_of(builder, b[:-1], fan_in), 1 - b[-1])
    is_negative = either(builder, both(builder, a[-1], b_is_positive), both(builder, 1 - a[-1], b[-1]))
    return of_quotient(results[: len(a)], is_negative) + of_remainder(results[len(a) :], a[-1])


def _negation_plan(width: int, result_width: int, budget: Budget) -> Plan | None:
    """`make(builder, bits, sign)` gives (bits XOR sign) + sign, in two layers more than the budget."""
    if result_width == 1:  # negation keeps the lowest bit
        return Plan("negation", lambda _, bits, sign: [*bits, sign][:1], 0, 0)
    flip = sum_plan(Shape((2,), wraps=True), budget._replace(depth=2))
    heights = tuple((i < width) + (i == 0) for i in range(result_width))
    adder = sum_plan(Shape(heights, wraps=result_width == width), budget)
    if not flip or not adder:
        return None

    def make(builder: Builder, bits: Sequence[Bit], sign: Bit) -> list[Bit]:
        columns = [*(flip.make(builder, [[bit, sign]]) for bit in bits), []]
        columns[0].append(sign)
        return adder.make(builder, columns[:result_width])

    return Plan("negation", make, width * flip.gates + adder.gates, budget.depth + 2)
