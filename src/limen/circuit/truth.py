"""Truth tables."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_TABLE_INPUTS = 24


@dataclass(frozen=True, eq=False)
class TruthTable:
    """`values[j, x]` is output wire j on the input x, whose bit i is input wire i. Ports map names to widths."""

    values: NDArray[np.bool_]
    inputs: dict[str, int]
    outputs: dict[str, int]
