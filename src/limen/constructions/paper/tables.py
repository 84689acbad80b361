"""Any Boolean function, as a function of the number that its inputs spell."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.columns import binary
from limen.constructions.paper.symmetric import theorem_1

RunEnds = NDArray[np.int64]  # a row (start, stop) for each run: millions of them, without a Python object each


def corollary_1(builder: Builder, bits: Sequence[Bit], values: NDArray[np.bool_]) -> Bit:
    """Depth 3: the bit `values[x]`, where x is the number whose bits are `bits`."""
    return theorem_1(builder, [binary(builder, bits)], as_runs(run_ends(values)))


def run_ends(values: NDArray[np.bool_]) -> RunEnds:
    return np.flatnonzero(np.diff(values, prepend=False, append=False)).astype(np.int64).reshape(-1, 2)


def as_runs(ends: RunEnds) -> list[range]:
    return list(map(range, *ends.T.tolist()))
