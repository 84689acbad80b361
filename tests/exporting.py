"""Circuits and vectors that the tests of every export share."""

from functools import cache

import numpy as np
from reference import all_inputs, simulate

import limen

ODD_NAMES = [
    *(
        "module",
        "a b",
        "a_b",
        "1GAT(0)",
        "n5",
        "gate9",
        "x0",
        "é✓",
        ".end",
        "#c",
        "back\\",
        "=1+1",
        "$x",
        "\\N",
        "nul\0",
    ),
    *('"quoted"', "`define x", "/*", "// no", "(*", "two\nlines", "<script>&amp;", "x;endmodule", "$\\frac{1}$"),
]


def vectors(circuit):
    """Inputs, and the simulator's outputs, each [vector, wire]."""
    count = circuit.input_count
    inputs = all_inputs(count) if count <= 6 else np.random.default_rng(0).integers(0, 2, (count, 64))
    return inputs.T, simulate(circuit, inputs).T


def oddly_named():
    builder = limen.Builder()
    wires = [builder.input(name)[0] for name in ODD_NAMES]
    for i, name in enumerate(ODD_NAMES):
        builder.output(name, builder.at_least(wires[i] + wires[i - 1] - wires[i - 3], 1))
    return builder.build()


def heavy(bits):
    """Wrong on some input if its weights lose their last bit."""
    builder, weight = limen.Builder(), 2**bits + 1
    x, y, z = builder.input("a", 3)
    builder.output("out", builder.at_least(weight * x - (weight - 1) * y + 3 * z, 1))
    return builder.build()


def _corners():
    """Constants, inputs and one gate twice as outputs; an unused input; XOR forms; a gate that never fires."""
    builder = limen.Builder()
    a, b, c, _ = builder.input("a", 4, signed=True)
    mixed = builder.xor(builder.xor(a, b), builder.gate(builder.gate(c, 1) + builder.gate(a + b, 10**30), 1))
    builder.output("out", [0, 1, a, 1 - b, mixed, mixed, 1 - mixed])
    return builder.build()


def _wire():
    builder = limen.Builder()
    builder.output("out", builder.input("a"))
    return builder.build()


def _constant():
    builder = limen.Builder()
    builder.input("a")
    builder.output("out", 1)
    return builder.build()


def _hardened(**options):
    return limen.harden(limen.build("parity", bits=3), fault_rate=0.02, max_failure=1e-2, **options)


SAMPLES = {
    "corners": _corners,
    "wire": _wire,
    "constant": _constant,
    "odd names": oddly_named,
    "multiply": lambda: limen.build("multiply", bits=5),
    "parity": lambda: limen.build("parity", bits=40, max_depth=3),
    "summation": lambda: limen.to_summation(limen.build("add", bits=2)),
    "hardened": _hardened,
    "cables": lambda: _hardened(outputs="cables"),
}


@cache
def sample(name):
    return SAMPLES[name]()
