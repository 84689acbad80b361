"""Limen's simulator beside ABC's `&sim`, in vectors per CPU second. Needs `berkeley-abc` and the corpus."""

import resource
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from harness import CORPUS, Targets, medians, seconds_per_call

import limen

WORDS = 8192
ABC_WORDS = 1024  # of 32 bits
C6288 = CORPUS / "iscas85" / "c6288.bench"


def abc_seconds(script: str, folder: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["berkeley-abc", "-c", script], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def abc_rate(path: Path, gates: int) -> float:
    """`&sim` needs a latch, so it gets a dummy. A run of one frame is subtracted, to leave out ABC's start."""
    frames = 2 + 1_500_000 // gates
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in" + path.suffix).write_bytes(path.read_bytes())
        abc_seconds(f"read in{path.suffix}; strash; write_blif x.blif", folder)
        blif = Path(folder, "x.blif")
        blif.write_text(blif.read_text().replace(".end", ".latch dummy_d dummy_q 0\n.names dummy_q dummy_d\n1 1\n.end"))
        abc_seconds("read x.blif; strash; write x.aig", folder)
        many, one = (abc_seconds(f"&r x.aig; &sim -W {ABC_WORDS} -F {count}", folder) for count in (frames, 1))
    return 32 * ABC_WORDS * (frames - 1) / (many - one)


def packed_job(circuit: limen.Circuit, threads: int):
    words = np.random.default_rng(0).integers(0, 2**64, (circuit.input_count, WORDS), np.uint64)
    job = partial(limen.Simulator(circuit, threads).run_packed, words)
    job()
    return job


def fault_job(circuit: limen.Circuit, threads: int, trials: int):
    limen.faults(circuit, model="flip", fault_rate=0.001, trials=1)
    return partial(limen.faults, circuit, model="flip", fault_rate=0.001, trials=trials, threads=threads)


def beside_abc(label: str, path: Path, gates: int, job, vectors: int, targets: Targets, least: float) -> float:
    seconds, peer = medians(partial(seconds_per_call, job), partial(abc_rate, path, gates))
    ratio = vectors / seconds / peer
    targets.check(f"{label:<12} {gates:>7} gates  Limen {vectors / seconds:.2e}  ABC {peer:.2e}", ratio, least)
    return ratio


def main() -> None:
    targets, ratios = Targets(), []
    print("run_packed on one thread, as a ratio to ABC")
    for path in [*sorted(CORPUS.glob("iscas85/*.bench")), *sorted(CORPUS.glob("epfl/*.aig"))]:
        if (circuit := limen.load(path)).gates >= 1000:
            ratios.append(beside_abc(path.stem, path, circuit.gates, packed_job(circuit, 1), 64 * WORDS, targets, 3))
    targets.check("geometric mean", statistics.geometric_mean(ratios), 4)

    print("Fault trials (flips at 0.001, setting up included), as a ratio to ABC's fault-free vectors")
    c6288, trials = limen.load(C6288), 10**8
    beside_abc("c6288", C6288, c6288.gates, fault_job(c6288, 1, trials), trials, targets, 1)

    print("Two threads, as a ratio to one, by the clock")
    multiplier = limen.load(CORPUS / "epfl" / "multiplier.aig")
    for label, job in {
        "faults, c6288": partial(fault_job, c6288, trials=trials),
        "run_packed, multiplier": partial(packed_job, multiplier),
    }.items():
        one, two = medians(*(partial(seconds_per_call, job(threads), time.perf_counter) for threads in (1, 2)))
        targets.check(label, one / two, 1.7)
    targets.exit()


if __name__ == "__main__":
    main()
