"""The claims about most functions, which rest on counting them."""

import random
from collections import Counter
from itertools import accumulate, count, pairwise
from math import ceil, comb, exp, sqrt

from limen.claims.section import Section
from limen.claims.sizes import TABLE_INPUTS, random_table

SAMPLES = 100_000
_SHORTFALL = 0.25
_RARE_BITS = 10  # "almost all" leaves out a share of 2**-10


def theorem_2() -> list[Section]:
    return [_distribution_of_runs(15), _chance_of_few_runs()]


def theorem_3() -> Section:
    rows = [(n, gates_needed(n), gates_needed(n) / 2 ** (n / 3), random_table(n).gates) for n in TABLE_INPUTS]
    return Section(
        "Theorem 3",
        "Almost all functions of n bits need Omega(2^(n/3)) gates at any depth. By counting circuits, 99.9% need at "
        "least the gates shown, so the ratio should not fall. Corollary 1 is built for one random function.",
        ("n", "gates needed", "needed / 2^(n/3)", "gates of Corollary 1"),
        rows,
        all(a[2] <= b[2] for a, b in pairwise(rows)) and all(needed <= built for _, needed, _, built in rows),
    )


def chance_of_runs(n: int, runs: int) -> float:
    """For a random symmetric function of n bits. Each run has its two ends among the n + 2 gaps around the counts."""
    return comb(n + 2, 2 * runs) / (1 << n + 1)


def gates_needed(n: int) -> int:
    """Circuits with fewer gates than this compute only a rare few of the functions of n bits.

    There are at most 2**(m * m) threshold functions of m wires, and each gate has one more wire to read.
    """
    description_bits = accumulate(wires**2 for wires in count(n))
    return next(gates for gates, bits in enumerate(description_bits, 1) if bits > 2**n - _RARE_BITS)


def _distribution_of_runs(n: int) -> Section:
    sampled = _sampled_runs(n)
    rows = [(runs, chance_of_runs(n, runs), sampled[runs] / SAMPLES) for runs in range(n // 2 + 2)]
    return Section(
        "Theorem 2, the number of runs",
        f"A random symmetric function of n bits has about n/4 runs. For n = {n}, the shares among {SAMPLES:,} "
        "sampled functions lie within four standard errors of the exact ones.",
        ("runs", "exact", "sampled"),
        rows,
        all(abs(share - exact) <= 4 * sqrt(exact * (1 - exact) / SAMPLES) for _, exact, share in rows),
    )


def _chance_of_few_runs() -> Section:
    rows = []
    for n in (15, 31, 63, 255, 1023):
        pairs, sampled = (n + 1) // 2, _sampled_runs(n)
        few = range(ceil((1 - _SHORTFALL) * pairs / 4))
        exact = sum(chance_of_runs(n, runs) for runs in few)
        few_pairs = sum(comb(pairs, k) * 3 ** (pairs - k) for k in few) / (1 << 2 * pairs)
        chernoff = exp(-(_SHORTFALL**2) * (n + 1) / 16)
        rows.append(
            (n, len(few), min(sampled), sum(sampled[runs] for runs in few) / SAMPLES, exact, few_pairs, chernoff)
        )
    return Section(
        "Theorem 2, the chance of few runs",
        f"The chance of fewer than (1 - t)(n + 1)/8 runs is below exp(-t^2 (n + 1)/16); here t = {_SHORTFALL}. The "
        "proof counts only the runs that start at an odd count, so its own exact chance lies between the two.",
        ("n", "runs below", "fewest sampled", "sampled", "exact", "odd starts, exact", "Chernoff"),
        rows,
        all(exact <= few_pairs < chernoff for *_, exact, few_pairs, chernoff in rows),
    )


def _sampled_runs(n: int) -> Counter[int]:
    rng = random.Random(n)
    functions = (rng.getrandbits(n + 1) for _ in range(SAMPLES))
    return Counter((values & ~(values << 1)).bit_count() for values in functions)
