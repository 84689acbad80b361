"""Each named function in integer arithmetic, and the inputs on which circuits for it are likeliest to be wrong."""

import itertools
import random

import limen


def wrapped(value, width, signed):
    value %= 2**width
    return value - 2**width if signed and value >> (width - 1) else value


def expected(function, values, widths, signed=False, counts=(), weights=None, table=None):
    """The value of each output port."""
    if function == "table":
        return [table[values[0]]]
    if function in ("parity", "popcount", "majority", "symmetric"):
        count = sum(w for i, w in enumerate(weights) if values[0] >> i & 1) if weights else values[0].bit_count()
        half = 2 * count >= sum(weights or widths)
        return [{"parity": count % 2, "popcount": count, "majority": half, "symmetric": count in counts}[function]]
    if function in ("sum", "sort"):
        return sorted(values) if function == "sort" else [sum(values)]
    a, b = values
    if function == "divide":
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else -1
        return [wrapped(quotient, widths[0], signed), wrapped(a - quotient * b, min(widths), signed)]
    return [{"compare": a >= b, "equal": a == b, "add": a + b, "subtract": a - b, "multiply": a * b}[function]]


def vectors(widths, signed, count=600):
    """All inputs if they are few. Otherwise every density, near ties, long carries and products by a power of two."""
    if sum(widths) <= 12:
        rows = itertools.product(*(range(2**width) for width in widths))
    elif len(widths) == 1:
        rng, width = random.Random(0), widths[0]
        rows = ([sum(1 << i for i in rng.sample(range(width), ones))] for ones in range(width + 1))
    else:
        rng = random.Random(0)
        rows = (_hard_case(rng, widths, signed, kind % 6) for kind in range(count))
    return [[wrapped(value, width, signed) for value, width in zip(row, widths, strict=True)] for row in rows]


def _hard_case(rng, widths, signed, kind):
    density = rng.choice([0, 0.02, 0.5, 0.98, 1, rng.random()])
    row = [wrapped(sum((rng.random() < density) << i for i in range(width)), width, signed) for width in widths]
    nudge = rng.choice([0, 1, -1, 1 << rng.randrange(widths[0]), -1 << rng.randrange(widths[0])])
    if kind == 0:
        row[1] = row[0] + nudge
    elif kind in (1, 2):
        row[0] = -1 - sum(row[1:]) + nudge
    elif kind == 3 and row[1]:
        row[0] = 2 ** rng.randrange(sum(widths)) // row[1] + rng.randrange(2)
    elif kind == 4:
        row[1] >>= rng.randrange(widths[1])
    return row


def assert_computes(circuit, function, signed=False, **details):
    widths = [port.width for port in circuit.inputs]
    rows = vectors(widths, signed)
    results = limen.Simulator(circuit).run(
        {port.name: [row[i] for row in rows] for i, port in enumerate(circuit.inputs)}
    )
    got = [list(row) for row in zip(*(column.tolist() for column in results.values()), strict=True)]
    assert got == [expected(function, row, widths, signed, **details) for row in rows]
