"""Every command and its Python call, on a small input and a large one, each in a fresh process.

With arguments, only the commands that they name.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from harness import CORPUS, Targets
from process import HARDEN, command, python

THEOREM_4_1_GATES = 4_851_360  # for c6288 at fault rate 0.1 and failure 1e-6, by the printed formula
SMALL, LARGE = "CORPUS/iscas85/c880.bench", "CORPUS/epfl/log2.aig"

# A command, and its call. Where the command reads a circuit, the call has it as `c`.
JOBS = [
    ("build sort --bits 12 --operands 9", "build('sort', bits=12, operands=9)"),
    ("build multiply --bits 150", "build('multiply', bits=150)"),
    ("tradeoff compare --bits 40", "tradeoff('compare', bits=40)"),
    ("tradeoff multiply --bits 24", "tradeoff('multiply', bits=24)"),
    (f"compile {SMALL}", "compile(c)"),
    ("compile CORPUS/epfl/voter.aig", "compile(c)"),
    (f"info {SMALL}", "info(c)"),
    ("info CORPUS/epfl/hyp.aig", "info(c)"),
    ("run product.limen a=3 b=4", "Simulator(c).run({'a': 3, 'b': 4})"),
    ("run CORPUS/epfl/hyp.aig a=3 b=4", "Simulator(c).run({'a': 3, 'b': 4})"),
    ("run product.limen --inputs million.csv", "Simulator(c).run(limen.read_table('million.csv', c.inputs))"),
    ("verify sum.limen", "verify(c)"),
    ("verify hard.limen CORPUS/iscas85/c6288.bench", "verify(c, limen.load('CORPUS/iscas85/c6288.bench'))"),
    (f"harden {SMALL} {HARDEN}", "harden(c, fault_rate=0.1, max_failure=1e-6)"),
    (f"harden {LARGE} {HARDEN}", "harden(c, fault_rate=0.1, max_failure=1e-6)"),
    (f"faults {SMALL} --fault-rate 0.001", "faults(c, fault_rate=0.001)"),
    ("faults hard.limen --fault-rate 0.1", "faults(c, fault_rate=0.1)"),
    (f"sweep {SMALL} --trials 1e5", "sweep({'c': c}, trials=100_000)"),
    (f"rank {SMALL}", "rank(c)"),
    (f"rank {LARGE}", "rank(c)"),
    (f"export {SMALL} -o out.th", "save(c, 'out.th')"),
    ("export hard.limen -o out.th", "save(c, 'out.th')"),
    ("export hard.limen -o out.onnx", "save(c, 'out.onnx')"),
    (f"export {LARGE} -o out.v", "save(c, 'out.v')"),
    ("draw CORPUS/iscas85/c17.bench -o out.svg", "draw(c, 'out.svg')"),
    ("draw hard.limen -o out.svg", "draw(c, 'out.svg')"),
]

CALL = """
import time, limen
{load}
start = time.process_time()
limen.{call}
print(time.process_time() - start)
"""

SIMULATOR = """
import sys, numpy, limen
sys.path.insert(0, {benchmarks!r})
from harness import seconds_per_call
circuit, count, random = limen.load({path!r}), 10**6, numpy.random.default_rng(0)
simulator = limen.Simulator(circuit, threads=1)
for label, call, values in [
    ("run, one vector", simulator.run, {{port.name: 1 for port in circuit.inputs}}),
    ("run, a million", simulator.run, {{p.name: random.integers(2**p.width, size=count) for p in circuit.inputs}}),
    ("run_bits, a million", simulator.run_bits, random.integers(2, size=(count, circuit.input_count), dtype=bool)),
    ("run_packed, a million", simulator.run_packed, numpy.ones((circuit.input_count, count // 64), "u8")),
]:
    call(values)
    print(f"{{1000 * seconds_per_call(lambda: call(values)):9.2f}} ms CPU   {{label}}")
"""


def prepare(folder: str, targets: Targets) -> None:
    command("build multiply --bits 24 -o product.limen", folder)
    command("build add --bits 40 -o sum.limen", folder)
    hardened = json.loads(command(f"harden CORPUS/iscas85/c6288.bench {HARDEN} -o hard.limen --json", folder).output)
    targets.check("c6288 hardened: times fewer gates than Theorem 4.1", THEOREM_4_1_GATES / hardened["gates"], 46)
    draw = random.Random(0).getrandbits
    with Path(folder, "million.csv").open("w") as table:
        table.write("a,b\n")
        table.writelines(f"{draw(24)},{draw(24)}\n" for _ in range(10**6))


def time_job(line: str, call: str, folder: str) -> None:
    command(line, folder)
    path = line.split()[1]
    code = CALL.format(load=f"c = limen.load({path!r})" * ("." in path), call=call)
    code = code.replace("CORPUS", CORPUS.resolve().as_posix())
    print(f"{float(python(code, folder).output):7.2f} s CPU{'':28}limen.{call}", flush=True)


def time_simulator(folder: str) -> None:
    for path in ("product.limen", str(CORPUS.resolve() / "iscas85" / "c6288.bench")):
        code = SIMULATOR.format(benchmarks=str(Path(__file__).resolve().parent), path=path)
        print(f"Simulator on {Path(path).name}", python(code, folder).output, sep="\n", end="")


if __name__ == "__main__":
    checked, wanted = Targets(), sys.argv[1:] or [line.split()[0] for line, _ in JOBS]
    with tempfile.TemporaryDirectory() as scratch:
        prepare(scratch, checked)
        for job in JOBS:
            if job[0].split()[0] in wanted:
                time_job(*job, scratch)
        if "run" in wanted:
            time_simulator(scratch)
    checked.exit()
