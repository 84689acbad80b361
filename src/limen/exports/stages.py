"""A network as a list of sparse integer matrices, from which every numeric export is made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from limen.circuit.circuit import Terms

MAX_DENSE_ENTRIES = 2**26

Integers = NDArray[np.int64]
Matrix = csr_array


class Stage(NamedTuple):
    """activation(weights @ values[first:] + bias), where a step is 1 from 0 up. `tops` bounds each result's size."""

    weights: Matrix
    bias: Integers
    activation: Literal["none", "step", "relu"]
    first: int
    tops: NDArray[np.float64]


@dataclass
class Stages:
    """Values are numbered: the inputs, then the rows of each stage. In a chain, each reads only the one before."""

    inputs: int
    stages: list[Stage]
    outputs: Integers
    is_chain: bool

    @property
    def starts(self) -> Integers:
        """The number of each stage's first value, and then the count of values."""
        return np.cumsum([self.inputs, *(len(stage.bias) for stage in self.stages)])

    @property
    def fits_dense(self) -> bool:
        return self.is_chain and sum(math.prod(stage.weights.shape) for stage in self.stages) <= MAX_DENSE_ENTRIES


def matrix(rows: Sequence[Terms], columns: int) -> Matrix:
    """Raises OverflowError for a weight past 64 bits."""
    ends = np.cumsum([0, *map(len, rows)])
    sources = np.fromiter(chain.from_iterable(rows), np.int64)
    weights = np.fromiter(chain.from_iterable(map(dict.values, rows)), np.int64)
    return csr_array((weights, sources, ends), shape=(len(rows), columns))
