"""Whole jobs as a user runs them, from the command line and from Python, by the clock."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import CORPUS, Targets, seconds_per_call

import limen

THEOREM_4_1_GATES = 4_851_360  # for c6288 at fault rate 0.1 and failure 1e-6, by the printed formula
HARDEN = "--fault-rate 0.1 --max-failure 1e-6"


def command(line: str, folder: str) -> dict:
    words = [word.replace("CORPUS", str(CORPUS.resolve())) for word in line.split()]
    start = time.perf_counter()
    printed = subprocess.check_output([Path(sys.executable).with_name("limen"), *words, "--json"], cwd=folder)
    print(f"{time.perf_counter() - start:7.2f} s   limen {line}", flush=True)
    return json.loads(printed)


def commands(folder: str, targets: Targets) -> None:
    command("build parity --bits 36 -o small.limen", folder)
    command("run small.limen a=5", folder)
    command("faults CORPUS/iscas85/c6288.bench --model flip --fault-rate 0.001", folder)
    hardened = command(f"harden CORPUS/iscas85/c6288.bench {HARDEN} -o c6288.limen", folder)
    command("faults c6288.limen --fault-rate 0.1", folder)
    command("export c6288.limen -o c6288.th", folder)
    command("info CORPUS/epfl/hyp.aig", folder)
    command("run CORPUS/epfl/hyp.aig a=3 b=4", folder)
    command(f"harden CORPUS/epfl/multiplier.aig {HARDEN} -o multiplier.limen", folder)
    command("run multiplier.limen a=3 b=4", folder)
    command("faults multiplier.limen --fault-rate 0.1 --trials 10000", folder)
    targets.check("c6288 hardened: times fewer gates than Theorem 4.1", THEOREM_4_1_GATES / hardened["gates"], 46)


def calls() -> None:
    simulator = limen.Simulator(limen.load(Path(__file__).parents[1] / "examples" / "multiplier.bench"))
    a, b = np.random.default_rng(0).integers(0, 16, (2, 10**6))
    for label, inputs in {"one vector": {"a": 13, "b": 11}, "a million vectors": {"a": a, "b": b}}.items():
        simulator.run(inputs)
        seconds = seconds_per_call(lambda inputs=inputs: simulator.run(inputs), time.perf_counter)
        print(f"{1000 * seconds:7.2f} ms  Simulator.run, 4-bit multiplier, {label}")


def chain_setup_seconds(length: int, folder: str) -> float:
    """A long chain of XORs, on which any work that grows faster than the circuit shows."""
    lines = ["INPUT(n0)", f"OUTPUT(n{length})"]
    lines += [f"INPUT(x{i})\nn{i + 1} = XOR(n{i}, x{i})" for i in range(length)]
    (path := Path(folder, "chain.bench")).write_text("\n".join(lines))
    return seconds_per_call(lambda: limen.Simulator(limen.load(path)))


if __name__ == "__main__":
    checked = Targets()
    calls()
    with tempfile.TemporaryDirectory() as scratch:
        commands(scratch, checked)
        growth = chain_setup_seconds(100_000, scratch) / chain_setup_seconds(10_000, scratch)
        checked.check("a chain ten times as long: times the CPU to load and prepare", growth, most=20)
    checked.exit()
