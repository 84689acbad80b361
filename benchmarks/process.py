"""What a fresh process costs. A child starts out as large as its parent, so callers must stay small."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import CORPUS

HARDEN = "--fault-rate 0.1 --max-failure 1e-6"

# OpenBLAS's idle threads spin as NumPy loads, which nobody waits for but which would count as CPU time.
_ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}


class Cost(NamedTuple):
    seconds: float  # of CPU, on all threads
    clock: float
    gibibytes: float
    output: str
    errors: str

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s CPU {self.clock:7.2f} s clock {self.gibibytes:5.2f} GiB"


def command(line: str, folder: str, status: int = 0, **variables: str) -> Cost:
    """Runs `limen` with these words, in which CORPUS stands for that folder."""
    words = [word.replace("CORPUS", str(CORPUS.resolve())) for word in line.split()]
    cost = _cost([Path(sys.executable).with_name("limen"), *words], folder, status, variables)
    print(f"{cost}   limen {line}", flush=True)
    return cost


def python(code: str, folder: str) -> Cost:
    return _cost([sys.executable, "-c", code], folder, 0, {})


def _cost(words: list, folder: str, status: int, variables: dict[str, str]) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(words, cwd=folder, stdout=output, stderr=errors, env=_ENVIRONMENT | variables)
        _, ending, usage = os.wait4(child.pid, 0)
        clock, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(ending)
        output.seek(0), errors.seek(0)
        seconds, gibibytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20  # Linux counts in KiB
        cost = Cost(seconds, clock, gibibytes, output.read(2**20), errors.read())
    if child.returncode != status:
        sys.exit(f"{words} ended with status {child.returncode}: {cost.errors}")
    return cost
