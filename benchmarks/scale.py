"""The largest jobs, the quickest, and the refusals: the CPU time and peak memory of a fresh process for each."""

import json
import re
import tempfile
from pathlib import Path

from harness import Targets
from process import HARDEN, Cost, command

MOST_GROWTH = 15  # of time or memory, for ten times the size


def within(targets: Targets, cost: Cost, seconds: float) -> None:
    targets.check("  CPU seconds", cost.seconds, most=seconds)
    targets.check("  GiB", cost.gibibytes, most=2)


def start_up(folder: str, targets: Targets) -> None:
    within(targets, command("--help", folder), 0.3)
    command("build multiply --bits 6 -o small.limen", folder)
    first = command("run small.limen a=5 b=9", folder, NUMBA_CACHE_DIR=(cache := f"{folder}/kernels"))
    within(targets, first, 30)
    targets.check("  notices that it compiles", first.errors.count("Compiling"), 1)
    within(targets, command("run small.limen a=5 b=9", folder, NUMBA_CACHE_DIR=cache), 1.5)
    command("faults small.limen --fault-rate 0.1 --trials 1", folder)  # so that the jobs below find their kernels
    command("run small.limen a=5 b=9", folder)


def largest(folder: str, targets: Targets) -> None:
    within(targets, command("build parity --bits 1000000 --max-depth 3 -o parity.limen", folder), 10)
    for name, method in (("least", ""), ("fused", " --method fused")):
        hardened = command(f"harden CORPUS/epfl/multiplier.aig {HARDEN}{method} -o {name}.limen --json", folder)
        print(f"  {json.loads(hardened.output)['gates']:,} gates")
        within(targets, hardened, 30)
        run = command(f"run {name}.limen a={2**64 - 1} b=12345 --json", folder)
        assert json.loads(run.output) == {"f": (2**64 - 1) * 12345}
        within(targets, run, 30)
        within(targets, command(f"faults {name}.limen --fault-rate 0.1 --trials 10000", folder), 30)


def write_chain(path: Path, length: int) -> None:
    """Of XORs, so deep that any work that grows faster than the circuit shows."""
    with path.open("w") as file:
        file.write(f"INPUT(x[0])\nOUTPUT(n{length})\nn1 = BUF(x[0])\n")
        file.writelines(f"INPUT(x[{i}])\nn{i + 1} = XOR(n{i}, x[{i}])\n" for i in range(1, length))


def growth(folder: str, targets: Targets) -> None:
    for size in (1000, 10_000, 30_000, 300_000):
        write_chain(Path(folder, f"chain{size}.bench"), size)
    for line, size in (
        ("build parity --bits {0} --max-depth 3 -o parity{0}.limen", 300_000),
        ("run chain{0}.bench x=1", 30_000),
        (f"harden chain{{0}}.bench {HARDEN} -o chain{{0}}.limen", 1000),
        ("faults chain{0}.limen --fault-rate 0.1 --trials 10000 --no-upper", 1000),
    ):
        small, large = (command(line.format(size * factor), folder) for factor in (1, 10))
        targets.check("  times the CPU", large.seconds / small.seconds, most=MOST_GROWTH)
        targets.check("  times the memory", large.gibibytes / small.gibibytes, most=MOST_GROWTH)
        targets.check("  GiB", large.gibibytes, most=2)


def refusals(folder: str, targets: Targets) -> None:
    with Path(folder, "huge.bench").open("wb") as file:
        file.truncate(5 * 2**30)
    Path(folder, "wide.aig").write_text("aig 5000000 5000000 0 0 0\n")
    for line in (
        "info huge.bench",
        "info wide.aig",
        "build parity --bits 5000000",
        "build sort --bits 64 --operands 1024",
        "build add --bits 16384 --max-depth 3 --max-weight 1",
        "faults small.limen --fault-rate 0.1 --trials 1e16",
        f"harden CORPUS/th/binarized_dnn_128_4_float.th {HARDEN}",
        "export parity.limen -o parity.th",
        "export parity.limen -o parity.npz --sparse",
        "export least.limen -o least.th",
        "export least.limen -o least.aig",
        "export least.limen -o least.onnx --form layered",
        f"harden parity.limen {HARDEN}",
        "harden CORPUS/epfl/hyp.aig --fault-rate 0.25 --max-failure 1e-6",
    ):
        refusal = command(line, folder, status=2)
        assert re.search("the limit|at most|from 1 to", refusal.errors), refusal.errors
        targets.check("  CPU seconds, reading the file included", refusal.seconds, most=1)


if __name__ == "__main__":
    checked = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        for part in (start_up, largest, growth, refusals):
            part(scratch, checked)
    checked.exit()
