"""The claims about what the paper's constructions cost, measured on built circuits."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from math import log2, sqrt

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.circuit.metrics import Metrics
from limen.claims.growth import growth, levels_off, measure
from limen.claims.section import Section
from limen.constructions.paper import addition, comparison, sums, symmetric, tables
from limen.logic.lowering import lower
from limen.logic.network import LEAF, Network

TABLE_INPUTS = (8, 12, 16, 20)


def theorem_1() -> Section:
    built = {n: _parity(symmetric.theorem_1, n) for n in (10, 100, 1000, 10_000)}
    excess = {n: metrics.gates - 2 * sqrt(n) for n, metrics in built.items()}
    return Section(
        "Theorem 1",
        "A symmetric function of n bits takes depth 3 and 2 sqrt(n) + O(1) gates; here the O(1) is at most 2. "
        "Each row is parity, which is within one run of the worst case.",
        ("n", "depth", "largest weight", "gates", "gates - 2 sqrt(n)"),
        [(n, metrics.depth, metrics.max_weight, metrics.gates, excess[n]) for n, metrics in built.items()],
        max(excess.values()) <= 2 and all(metrics.depth <= 3 for metrics in built.values()),
    )


def parity_examples() -> Section:
    rows = [
        (n, name, printed, corrected, _parity(construction, n).gates)
        for n, name, construction, printed, corrected in [
            (11, "minnick", symmetric.minnick, 7, 6),
            (11, "theorem-1", symmetric.theorem_1, 8, 7),
            (36, "minnick", symmetric.minnick, 19, 19),
            (36, "theorem-1", symmetric.theorem_1, 13, 12),
        ]
    ]
    return Section(
        "The parity examples",
        "Parity of n bits takes the corrected number of gates, which is no more than the printed one.",
        ("n", "method", "printed", "corrected", "built"),
        rows,
        all(built == corrected <= printed for _, _, printed, corrected, built in rows),
    )


def remark_1() -> list[Section]:
    gates = {runs: _parity(symmetric.theorem_1, 2 * runs).gates for runs in (5, 50, 512, 5000)}

    def section(title: str, formula: str, size: Callable[[int], float]) -> Section:
        rows = [(runs, count, count - size(runs)) for runs, count in gates.items()]
        claim = f"A function with r runs takes {formula} + O(1) gates; here the O(1) is at most 2."
        return Section(title, claim, ("r", "gates", f"gates - {formula}"), rows, all(row[-1] <= 2 for row in rows))

    return [
        section("Remark 1, as printed", "2 sqrt(r)", lambda runs: 2 * sqrt(runs)),
        section("Remark 1, corrected", "2 sqrt(2r)", lambda runs: 2 * sqrt(2 * runs)),
    ]


def corollary_1() -> Section:
    claim = "Any function of n bits takes depth 3 and O(2^(n/2)) gates. Each row is one random function."
    return growth("Corollary 1", claim, {n: random_table(n) for n in TABLE_INPUTS}, 3, lambda n: 2 ** (n / 2))


def lemma_2() -> list[Section]:
    def section(title: str, claim: str, weight_bits: Callable[[int], int], order: Callable[[int], int]) -> Section:
        nodes = {n: _lowered_nodes(n, weight_bits(n)) for n in (16, 32, 64, 128)}
        rows = [(n, weight_bits(n), count, count / order(n)) for n, count in nodes.items()]
        holds = levels_off([row[-1] for row in rows])
        return Section(title, claim, ("n", "weight bits", "nodes", "nodes / order"), rows, holds)

    def long_weights(n: int) -> int:
        return round(n * log2(n))

    return [
        section(
            "Lemma 2, with n-bit weights",
            "A threshold gate of n inputs lowers to O(n^2) majority and XOR nodes, each at most six two-input AND "
            "and OR gates with inverters. Each row is one gate with random weights.",
            lambda n: n,
            lambda n: n * n,
        ),
        section(
            "Lemma 2, with longer weights",
            "With weights of b bits, the lowering takes O(n b) nodes. Here b is n log n.",
            long_weights,
            lambda n: n * long_weights(n),
        ),
    ]


def lemma_3() -> Section:
    claim = "With d = 3, the lowest bit of a count of n bits takes depth 4 and O(n^(1/3)) gates."
    built = {n: measure(partial(sums.lemma_3, place=0, layers=3), n) for n in (100, 1000, 10_000, 100_000)}
    return growth("Lemma 3", claim, built, 4, lambda n: n ** (1 / 3))


def corollary_2() -> Section:
    def one_bit(place: int, builder: Builder, *columns: list[Bit]) -> Bit:
        return sums.corollary_2(builder, columns, place + 1, layers=2)[place]

    def dearest_bit(n: int) -> Metrics:
        width = round(log2(n))
        built = (measure(partial(one_bit, place), *[n] * width) for place in range(2 * width))
        return max(built, key=lambda metrics: metrics.gates)

    claim = (
        "With d = 2, each bit of a sum of n numbers of log n bits takes depth 3 and O(sqrt(n)) gates. "
        "Each row is the bit with the most gates."
    )
    return growth("Corollary 2", claim, {n: dearest_bit(n) for n in (16, 64, 256, 1024)}, 3, sqrt)


def lemma_4() -> Section:
    claim = "Adding two n-bit numbers takes depth 7 and O(n log n) AND and OR gates."
    built = {n: measure(addition.lemma_4, n, n) for n in (16, 64, 256, 1024)}
    return growth("Lemma 4", claim, built, 7, lambda n: n * log2(n))


def theorem_4() -> list[Section]:
    def multiple_sum(n: int, layers: int) -> Metrics:
        return measure(lambda builder, *numbers: sums.multiple_sum(builder, numbers, layers), *[n] * n)

    def product(n: int, layers: int) -> Metrics:
        return measure(partial(sums.multiply, layers=layers), n, n)

    products = {n: product(n, 2) for n in (16, 32, 64, 128)}
    beyond_ands = {n: replace(metrics, gates=metrics.gates - n * n) for n, metrics in products.items()}
    by_layers = {layers: (multiple_sum(64, layers), product(32, layers)) for layers in (1, 2, 3, 4)}
    return [
        growth(
            "Theorem 4, multiple sum",
            "With d = 2, the sum of n numbers of n bits takes depth 10 and O(n^1.5) gates.",
            {n: multiple_sum(n, 2) for n in (16, 32, 64, 128, 256)},
            10,
            lambda n: n**1.5,
        ),
        growth(
            "Theorem 4, multiplication",
            "With d = 2, a product of n-bit numbers takes depth 11 and O(n^1.5) gates besides its n^2 two-input "
            "ANDs, which these rows leave out.",
            beyond_ands,
            11,
            lambda n: n**1.5,
        ),
        Section(
            "Theorem 4, depth against size",
            "Each further layer saves gates, in a sum of 64 numbers of 64 bits and in a product of 32-bit numbers "
            "with its ANDs.",
            ("d", "sum depth", "sum gates", "product depth", "product gates"),
            [(layers, a.depth, a.gates, b.depth, b.gates) for layers, (a, b) in by_layers.items()],
            all(b.gates < a.gates for series in zip(*by_layers.values(), strict=True) for a, b in pairwise(series)),
        ),
    ]


def theorem_6() -> Section:
    claim = "Comparing two n-bit numbers takes depth 3 and O(n) gates, 3n at most, with small weights."
    built = {n: measure(comparison.theorem_6, n, n) for n in (16, 64, 256, 1024)}
    section = growth("Theorem 6", claim, built, 3, lambda n: n)
    return replace(section, holds=section.holds and all(metrics.gates <= 3 * n for n, metrics in built.items()))


def theorem_7() -> Section:
    claim = "Adding two n-bit numbers takes depth 3 and O(n^2) AND and OR gates."
    return growth(
        "Theorem 7", claim, {n: measure(addition.theorem_7, n, n) for n in (8, 16, 32, 64)}, 3, lambda n: n**2
    )


@cache
def random_table(inputs: int) -> Metrics:
    """Corollary 1 on a seeded random function."""
    packed = np.frombuffer(random.Random(inputs).randbytes(2**inputs // 8), np.uint8)
    return measure(partial(tables.corollary_1, values=np.unpackbits(packed).astype(bool)), inputs)


def _parity(construction: Callable[[Builder, Sequence[Bit], Sequence[range]], Bit], n: int) -> Metrics:
    return measure(lambda builder, bits: construction(builder, bits, symmetric.runs_of(range(1, n + 1, 2))), n)


def _lowered_nodes(inputs: int, weight_bits: int) -> int:
    """The size as logic of a gate with seeded random weights, whose threshold is half of their sum."""
    rng, builder, network = random.Random(inputs), Builder(), Network()
    total = builder.sum(rng.getrandbits(weight_bits) * bit for bit in builder.input("x", inputs))
    builder.output("out", builder.at_least(total, total.high // 2))
    lower(builder.build(), network, network.leaves(inputs))
    return int((network.table()[:, 0] != LEAF).sum())
