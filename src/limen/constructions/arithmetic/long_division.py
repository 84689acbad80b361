"""Unsigned long division, by digits where weights may be large, and else by bits."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic import peeling
from limen.constructions.arithmetic.cells import both
from limen.constructions.arithmetic.columns import Shape, window
from limen.constructions.arithmetic.comparison import comparison_plan
from limen.constructions.arithmetic.operands import constant_columns, constant_heights, inverted
from limen.constructions.arithmetic.summing import sum_plan
from limen.constructions.plan import Budget, Offer, Plan, best_offer

_MOST_DIGIT_BITS = 20


@cache
def long_division_plan(a_width: int, b_width: int, budget: Budget) -> Plan | None:
    return best_offer([*_digit_offers(a_width, b_width, budget), *_stage_offers(a_width, b_width, budget)])


def _digit_offers(a_width: int, b_width: int, budget: Budget) -> Iterator[Offer]:
    """What is left of a stays one form, so a digit takes two layers. The weights reach 2^a_width."""
    width = min(a_width, b_width)
    for digits in range(-(-a_width // _MOST_DIGIT_BITS), min(a_width, budget.depth // 2) + 1):
        cuts = [a_width * i // digits for i in range(digits + 1)]
        sizes = [stop - start for start, stop in pairwise(cuts)]
        products = sum(
            min(b_width, (a_width if i >= cuts[1] else width) - i) for i in range(a_width) if i < width or i >= cuts[1]
        )
        weight = max(1 << (a_width - 1), min(1 << a_width, (2 ** max(sizes) - 1) << (b_width - 1)))
        if weight <= budget.weight and max(a_width + b_width + products, 2 ** max(sizes)) <= budget.fan_in:
            gates = products + sum(2**size + size - 2 for size in sizes)
            yield Offer(gates + width, partial(_digit_plan, cuts, width, gates, budget))


def _digit_plan(cuts: Sequence[int], width: int, gates: int, budget: Budget) -> Plan | None:
    constant = -sum((i + 1) << i for i in range(width))  # as -x is (not x) - 1
    shape = Shape(tuple(i + 2 + one for i, one in enumerate(constant_heights(constant, width))), wraps=True)
    if not (remainder := sum_plan(shape, budget.after(2 * (len(cuts) - 1)))):
        return None

    def make(builder: Builder, a: Sequence[Bit], b: Sequence[Bit]) -> list[Bit]:
        taken: list[list[Bit]] = [[] for _ in a]
        quotient: list[Bit] = []
        for start, stop in reversed(list(pairwise(cuts))):
            left = [bit - builder.sum(terms) for bit, terms in zip(a, taken, strict=True)]
            rest, too_much = window(builder, left, start, len(a)), 1 << (len(a) - start)
            counts = range(1, 1 << (stop - start))
            multiples = (builder.sum(bit * min(count << i, too_much) for i, bit in enumerate(b)) for count in counts)
            fits = [builder.at_least(rest - multiple, 0) for multiple in multiples]
            quotient[:0] = peeling.digit_bits(builder, fits, stop - start)
            for place, bit in enumerate(peeling.digit_forms(builder, fits, stop - start), start):
                for terms, b_bit in zip(taken[place:], b, strict=False):  # b is no longer than that, if the bit is 1
                    terms.append(both(builder, bit, b_bit))
        ones = constant_columns(builder, constant, width)
        columns = [[bit, *inverted(terms), *one] for bit, terms, one in zip(a, taken, ones, strict=False)]
        return quotient + remainder.make(builder, columns)

    return Plan("long division by digits", make, gates + remainder.gates, budget.depth)


def _stage_offers(a_width: int, b_width: int, budget: Budget) -> Iterator[Offer]:
    """For each bit of the quotient: a comparison, a layer of ANDs, and a subtraction."""
    layers = budget.depth // a_width - 1
    widths = [min(taken, b_width + 1) for taken in range(1, a_width + 1)]
    for comparing in (1, 2, 3, *(size << i for i in range(1, 8) for size in (2, 3))):
        if comparing <= min(layers - 2, 2 * (b_width + 1)):
            yield _stage_offer(widths, b_width, budget._replace(depth=comparing), layers - comparing)


def _stage_offer(widths: Sequence[int], b_width: int, comparing: Budget, subtracting: int) -> Offer:
    tests = [comparison_plan(width, b_width, False, comparing) for width in widths]
    columns = [min(width, b_width) for width in widths]
    gates = sum(test.gates for test in tests if test) + sum(columns)

    def work_out() -> Plan | None:
        stages = []
        for test, width in zip(reversed(tests), reversed(columns), strict=True):
            budget = comparing._replace(depth=min(subtracting, 2 * width + 2))
            if not test or not (adder := sum_plan(Shape((2,) * width, wraps=True), budget)):
                return None
            stages.append((test, adder))
        total = gates + sum(adder.gates for _, adder in stages)
        return Plan("long division by bits", partial(_staged, stages=stages[::-1]), total, 0)

    return Offer(gates + sum(columns), work_out)


def _staged(builder: Builder, a: Sequence[Bit], b: Sequence[Bit], *, stages: Sequence[tuple[Plan, Plan]]) -> list[Bit]:
    quotient: list[Bit] = []
    rest: list[Bit] = []
    for bit, (test, adder) in zip(reversed(a), stages, strict=True):
        rest = [bit, *rest]
        quotient[:0] = test.make(builder, rest, b)
        columns = [[1 - own, both(builder, quotient[0], b_bit)] for own, b_bit in zip(rest, b, strict=False)]
        rest = inverted(adder.make(builder, columns))
    return quotient + rest
