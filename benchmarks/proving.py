"""Proves built, compiled and hardened circuits right, and finds a fault on one input of 2^40."""

import time

from harness import CORPUS, Targets

import limen

SECRET = 0x9E3779B97F


def with_planted_fault(bits):
    """A multiplier with one wrong bit on one input."""
    builder = limen.Builder()
    a, b = builder.input("a", bits), builder.input("b", bits)
    product = limen.functions.multiply(builder, a, b, max_fan_in=16)
    agreeing = builder.sum(wire if SECRET >> i & 1 else 1 - wire for i, wire in enumerate(a + b))
    product[bits] = builder.xor(product[bits], builder.at_least(agreeing, 2 * bits))
    builder.output("out", product)
    return builder.build()


def cases():
    """A label, the circuits, the right verdict and the seconds allowed."""
    multiplier = limen.build("multiply", bits=16)
    yield "add 256", [limen.build("add", bits=256)], "proved", 10
    yield "compare 1024", [limen.build("compare", bits=1024)], "proved", 10
    yield "parity 10^6", [limen.build("parity", bits=10**6)], "proved", 60
    yield "multiply 16", [multiplier], "proved", 60
    yield "multiply 20, wrong on one input", [with_planted_fault(20), limen.build("multiply", bits=20)], "different", 60
    netlists = {path.stem: limen.load(path) for path in sorted(CORPUS.glob("iscas85/*.bench"))}
    for name, source in {"multiply 16": multiplier, "c6288": netlists["c6288"], "c7552": netlists["c7552"]}.items():
        yield f"{name}, hardened", [limen.harden(source, fault_rate=0.1, max_failure=1e-6), source], "proved", 60
    for name, source in netlists.items():
        yield f"{name}, compiled", [limen.compile(source), source], "proved", 60


def main():
    targets = Targets()
    limen.verify(limen.build("add", bits=20))  # loads the kernels
    for label, circuits, expected, allowed in cases():
        start = time.process_time()
        verdict = limen.verify(*circuits, time_limit=600, threads=1)
        seconds = time.process_time() - start if verdict.verdict == expected else float("inf")
        targets.check(f"{label}: {verdict.verdict} by {verdict.method}, CPU seconds", seconds, most=allowed)
    targets.exit()


if __name__ == "__main__":
    main()
