"""Hardens built and public circuits at fault rate 0.1 and failure 1e-6, and damages each under every model."""

import time

import numpy as np
from harness import CORPUS, Targets

import limen

MODELS = ("malicious", "flip", "stuck-0", "stuck-1")


def sources():
    yield "multiply 16", limen.build("multiply", bits=16)
    yield "multiply 32, depth 5", limen.build("multiply", bits=32, max_depth=5)
    yield "parity 1024, depth 3", limen.build("parity", bits=1024, max_depth=3)
    yield from ((path.stem, limen.load(path)) for path in sorted(CORPUS.glob("iscas85/*.bench")))


def main():
    targets = Targets()
    for name, source in sources():
        start = time.process_time()
        hardened = limen.harden(source, fault_rate=0.1, max_failure=1e-6)
        seconds, (before, after) = time.process_time() - start, map(limen.info, (source, hardened))
        print(f"{name}: {before.gates:,} gates at depth {before.depth} become {after.gates:,} at depth {after.depth}")
        print(f"  in {seconds:.1f} CPU seconds, with the bound {hardened.guarantee.failure_bound:.3g}")
        words = np.random.default_rng(0).integers(0, 2**64, (source.input_count, 1000), np.uint64)
        right, got = (limen.Simulator(circuit).run_packed(words) for circuit in (source, hardened))
        targets.check("  words of 64 random vectors that differ", int((right != got).sum()), most=0)
        reports = (limen.faults(hardened, fault_rate=0.1, model=model, trials=100_000, upper=False) for model in MODELS)
        most_failures = max(report.internal_failures for report in reports)
        targets.check("  most internal failures of any model in 100,000 trials", most_failures, most=2)
        if name == "multiply 16":
            targets.check("  gates", hardened.gates, most=105_000)
            start = time.process_time()
            limen.faults(hardened, fault_rate=0.1, trials=10**6)
            targets.check("  CPU seconds for a million malicious trials", time.process_time() - start, most=20)
    targets.exit()


if __name__ == "__main__":
    main()
