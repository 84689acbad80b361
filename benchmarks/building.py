"""Gates and time for each entry of the size table, beside the least size known before and the paper's.

Each entry is planned and built in a fresh process, so that no plan is cached.
"""

import multiprocessing
import time

import numpy as np
from harness import Targets

import limen

ANY = 2**1000
# function, bits, weight limit, and the least size known before Limen at each depth
ROWS = [
    ("parity", 36, 256, {2: 19, 3: 8, 4: 7}),
    ("parity", 1024, 256, {2: 513, 3: 45, 4: 23}),
    ("parity", 10**6, 2**16, {3: 1414, 4: 237}),
    ("symmetric", 1024, 256, {2: 254, 3: 36}),
    ("table", 16, 2**16, {3: 273}),
    ("table", 20, ANY, {3: 1066, 4: 987}),
    ("compare", 64, 256, {2: 14, 3: 13, 4: 12, 5: 11, 6: 10, 8: 8}),
    ("compare", 1024, 256, {3: 236, 4: 236, 5: 231, 6: 228, 8: 224}),
    ("add", 64, 256, {3: 150, 4: 123, 5: 109, 6: 98, 8: 90}),
    ("add", 256, 256, {3: 1182, 4: 578, 5: 451, 6: 402, 8: 376}),
    ("sum", 64, 2**16, {3: 1920, 4: 834, 5: 444, 6: 344, 8: 243}),
    ("multiply", 16, 2**16, {4: 465, 5: 382, 6: 355, 8: 324}),
    ("multiply", 32, 2**16, {4: 1728, 5: 1465, 6: 1286, 8: 1207}),
    ("multiply", 32, ANY, {3: 2080, 4: 1418, 5: 1255, 6: 1204, 8: 1163}),
    ("multiply", 64, 2**16, {4: 6597, 5: 5537, 6: 4809, 8: 4541}),
]
# function, bits, the paper's construction, and its depth
PAPER = [
    ("parity", 1024, "theorem-1", 3),
    ("symmetric", 1024, "theorem-1", 3),
    ("table", 16, "corollary-1", 3),
    ("compare", 1024, "theorem-6", 3),
    ("add", 64, "theorem-7", 3),
    ("add", 256, "lemma-4", 7),
    ("sum", 64, "theorem-4", 11),
    ("multiply", 32, "theorem-4", 12),
]


def operands(function, bits):
    """Random functions are drawn from seed 0."""
    if function == "symmetric":
        return {"bits": bits, "counts": np.flatnonzero(np.random.default_rng(0).integers(2, size=bits + 1))}
    if function == "table":
        return {"table": np.random.default_rng(0).integers(2, size=2**bits)}
    return {"bits": bits}


def timed_build(function, bits, depth, weight):
    given, build = operands(function, bits), limen.build
    start = time.process_time()
    gates = build(function, **given, max_depth=depth, max_weight=weight).gates
    return gates, time.process_time() - start


def main():
    targets = Targets()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for function, bits, weight, ceilings in ROWS:
            name = f"{function} {bits:,}, " + ("any weights" if weight == ANY else f"weight {weight:,}")
            results = {depth: pool.apply(timed_build, (function, bits, depth, weight)) for depth in ceilings}
            for depth, (gates, _) in results.items():
                targets.check(f"{name}, depth {depth}: gates", gates, most=ceilings[depth])
            slowest = max(seconds for _, seconds in results.values())
            targets.check(f"{name}: most CPU seconds", slowest, most=30 if (function, bits) == ("table", 20) else 5)
    print("\nAt the paper's own depth and weight")
    for function, bits, method, depth in PAPER:
        paper = limen.design(function, **operands(function, bits), method=method, max_depth=depth).metrics
        own = limen.build(function, **operands(function, bits), max_depth=paper.depth, max_weight=paper.max_weight)
        label = f"{function} {bits:,}, {method}, depth {paper.depth}, weight {paper.max_weight:,}: gates"
        targets.check(label, own.gates, most=paper.gates)
    targets.exit()


if __name__ == "__main__":
    main()
