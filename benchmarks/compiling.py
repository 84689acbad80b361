"""`limen compile` beside threABC's published sizes, and on netlists from outside the corpus.

Name some of: merged, narrow, deep, hyp, yosys. With none, all run.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

from harness import CORPUS, Targets
from process import Cost, command

DESIGNS = Path(__file__).with_name("designs") / "blocks.v"

# For each: the limits, the flow that sets the depth, the flows whose best is to be beaten, and the target.
COMPARISONS = {
    "merged": ("--max-weight 255", "synth1+merge", ["synth1+merge"], 0.70),
    "narrow": ("--max-weight 13 --max-fan-in 8", "synth1", ["synth1"], 0.85),
    "deep": ("--max-weight 255", None, ["synth1+merge", "area+merge"], 0.70),
}


def compiled(path: str, limits: str, folder: str) -> tuple[dict, Cost]:
    cost = command(f"compile {path} {limits} --json", folder)
    report = json.loads(cost.output)
    report["per node"] = report["gates"] / report["source"]["gates"]
    print("   ", "  ".join(f"{key} {report[key]:,}" for key in ("gates", "depth", "wires", "max_weight", "max_fan_in")))
    return report, cost


def beside_threabc(name: str, folder: str, targets: Targets) -> None:
    limits, depth_flow, flows, target = COMPARISONS[name]
    peer: dict[str, dict[str, dict]] = {}
    with (CORPUS.parent / "threabc.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            peer.setdefault(row["circuit"], {})[row["flow"]] = row
    ratios, costs, shares, peer_shares = {}, [], [], []
    for circuit, rows in peer.items():
        path = next(
            path for pattern in ("iscas85/{}.bench", "epfl/{}.aig") for path in CORPUS.glob(pattern.format(circuit))
        )
        depth = rows[depth_flow]["levels"] if depth_flow else 1_000_000
        report, cost = compiled(f"CORPUS/{path.relative_to(CORPUS)}", f"{limits} --max-depth {depth}", folder)
        gates = min(int(rows[flow]["gates"]) for flow in flows)
        ratios[circuit] = report["gates"] / gates
        costs.append(cost)
        if path.suffix == ".aig":
            shares.append(report["per node"])
            peer_shares.append(gates / report["source"]["gates"])
        print(f"    {ratios[circuit]:.2f} of threABC's {gates:,}")
    targets.check(f"{name}: gates over threABC's, geometric mean", geometric_mean(ratios.values()), most=target)
    others = sorted(ratios.values())[1:]
    targets.check(f"{name}: the same without the best circuit", geometric_mean(others), most=target)
    if name == "merged":
        targets.check(f"{name}: the greatest ratio", max(ratios.values()), most=1)
    targets.check(f"{name}: the most CPU seconds", max(cost.seconds for cost in costs), most=60)
    targets.check(f"{name}: the most GiB", max(cost.gibibytes for cost in costs), most=2)
    print(f"gates for each AND node, median: {median(shares):.2f}, and threABC {median(peer_shares):.2f}")


def largest(folder: str, targets: Targets) -> None:
    _, cost = compiled("CORPUS/epfl/hyp.aig", "--max-weight 255", folder)
    targets.check("hyp: CPU seconds", cost.seconds, most=600)
    targets.check("hyp: GiB", cost.gibibytes, most=2)


def synthesised(folder: str) -> None:
    shares = []
    for module in re.findall(r"^module (\w+)", DESIGNS.read_text(), re.MULTILINE):
        script = f"synth -flatten -top {module}; abc -g AND; aigmap; write_aiger -symbols {module}.aig"
        subprocess.run(["yosys", "-q", "-p", script, DESIGNS], cwd=folder, check=True)
        report, _ = compiled(f"{module}.aig", "--max-weight 255", folder)
        shares.append(report["per node"])
        print(f"    from {report['source']['gates']:,} AND nodes")
    print(f"gates for each AND node, median: {median(shares):.2f}")


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        command("compile CORPUS/iscas85/c432.bench --effort 0.1", folder)  # compiles the kernels
        for name in sys.argv[1:] or [*COMPARISONS, "hyp", "yosys"]:
            if name == "hyp":
                largest(folder, targets)
            elif name == "yosys":
                synthesised(folder)
            else:
                beside_threabc(name, folder, targets)
    targets.exit()


if __name__ == "__main__":
    main()
