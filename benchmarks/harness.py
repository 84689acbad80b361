"""What the benchmarks share: the corpus, timing, and a table that checks figures against their targets."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

CORPUS = Path(os.environ.get("LIMEN_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))


def seconds_per_call(job: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """The mean over half a second of calls, or over one call if that takes longer."""
    start, calls = clock(), 0
    while not calls or clock() - start < 0.5:
        job()
        calls += 1
    return (clock() - start) / calls


def medians(*measurements: Callable[[], float], rounds: int = 3) -> list[float]:
    """Takes turns, so that a busy spell on the machine falls on every side."""
    results = [[measure() for measure in measurements] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


class Targets:
    def __init__(self) -> None:
        self.missed = 0

    def check(self, label: str, figure: float, least: float = 0, most: float = float("inf")) -> None:
        met = least <= figure <= most
        self.missed += not met
        target = f"at least {least:,}" if least else f"at most {most:,}"
        shown = f"{figure:,}" if isinstance(figure, int) else f"{figure:,.2f}"
        print(f"{label:<64} {shown:>10}  {target:<18} {'met' if met else 'MISSED'}", flush=True)

    def exit(self) -> None:
        sys.exit(1 if self.missed else 0)
