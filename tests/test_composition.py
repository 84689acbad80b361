"""The functions take any bits and return bits, so they compose."""

import itertools

import numpy as np
import pytest

import limen
from limen import functions


def run_on_all(builder, **widths):
    rows = list(itertools.product(*(range(2**width) for width in widths.values())))
    results = limen.Simulator(builder.build()).run(dict(zip(widths, np.array(rows).T, strict=True)))
    return rows, [list(row) for row in zip(*(column.tolist() for column in results.values()), strict=True)]


@pytest.mark.parametrize("limits", [{}, {"max_weight": 1}, {"max_fan_in": 2}, {"max_fan_in": 6, "max_weight": 4}])
def test_a_chain_of_every_function(limits):
    builder = limen.Builder()
    a, b, c = (builder.input(name, 4) for name in "abc")
    product = functions.multiply(builder, functions.add(builder, a, b, **limits), c, **limits)
    quotient, remainder = functions.divide(builder, product, [1, 0, 1], **limits)
    low, middle, high = functions.sort(builder, [a, remainder, c], **limits)
    total = functions.sum(builder, [quotient, low, high], **limits)
    builder.output("difference", functions.subtract(builder, middle, total, **limits), signed=True)
    builder.output("ones", functions.popcount(builder, product, **limits))
    builder.output("square", functions.table(builder, middle, lambda x: x * x, **limits))
    builder.output("order", [functions.compare(builder, b, low, **limits), functions.equal(builder, b, high, **limits)])
    counts = [functions.parity, functions.majority, lambda *given, **rest: functions.symmetric(*given, [2, 3], **rest)]
    builder.output("counts", [function(builder, product, **limits) for function in counts])

    def reference(a, b, c):
        product = (a + b) * c
        (low, middle, high), ones = sorted([a, product % 5, c]), product.bit_count()
        order, counts = (b >= low) + 2 * (b == high), ones % 2 + 2 * (ones >= 5) + 4 * (ones in (2, 3))
        return [middle - (product // 5 + low + high), ones, middle**2, order, counts]

    rows, results = run_on_all(builder, a=4, b=4, c=4)
    assert results == [reference(*row) for row in rows]


def test_forms_repeats_and_constants_as_operands():
    builder = limen.Builder()
    a = builder.input("a", 13)
    gray = [builder.xor(x, y) for x, y in zip(a, [*a[1:], 0], strict=True)]
    builder.output("square", functions.multiply(builder, a, a, max_depth=9))
    builder.output("mixed", functions.multiply(builder, gray, [1, a[0], 0, *a[3:]], max_depth=9))
    builder.output("constant", functions.add(builder, [1, 1], [1]))
    rows, results = run_on_all(builder, a=13)
    assert results == [[a * a, (a ^ a >> 1) * (a & ~7 | 1 | (a & 1) << 1), 4] for (a,) in rows]


def test_an_operand_must_be_bits():
    builder = limen.Builder()
    x, y = builder.input("a", 2)
    with pytest.raises(limen.LimenError, match="a bit must be 0 or 1"):
        functions.parity(builder, [x + y])
