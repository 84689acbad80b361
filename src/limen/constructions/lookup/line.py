"""Functions laid out along a line, where an input's position is a weighted sum of its bits."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form
from limen.constructions.paper.symmetric import telescope

Values = NDArray[np.bool_]
Edges = tuple[int, ...]  # the positions, in rising order, at which a function changes; before the first it is 0


@dataclass(frozen=True)
class Axis:
    """The low inputs, with these positive weights, give a position within a page; the high ones number the page.

    Any inputs between them pick a lane. Lanes are separate functions that lie side by side on the line.
    """

    weights: tuple[int, ...]
    lane_bits: int = 0
    page_bits: int = 0

    @cached_property
    def page(self) -> int:
        return sum(self.weights) + 1

    @property
    def size(self) -> int:
        return self.page << self.page_bits

    def position(self, builder: Builder, bits: Sequence[Bit]) -> Form:
        low = zip(self.weights, bits, strict=False)
        return builder.sum(bit if weight == 1 else weight * bit for weight, bit in low)

    def off_lane(self, builder: Builder, bits: Sequence[Bit], lane: int) -> Form:
        return mismatches(builder, bits[len(self.weights) : len(self.weights) + self.lane_bits], lane)

    def off_page(self, builder: Builder, bits: Sequence[Bit], page: int) -> Form:
        return mismatches(builder, bits[len(self.weights) + self.lane_bits :], page)


def mismatches(builder: Builder, bits: Sequence[Bit], number: int) -> Form:
    """How many of the bits differ from those of the number."""
    return builder.sum(1 - bit if number >> i & 1 else bit for i, bit in enumerate(bits))


def read_off(builder: Builder, value: Form, edges: Edges) -> Bit:
    """A function of a form that is 1 from its last edge on, in a gate for each run: Minnick's construction."""
    passed = [builder.gate(value, stop) for stop in edges[1::2]]
    return builder.gate(value - telescope(builder, passed, edges[::2]), 0)


def inputs_of(values: Values) -> int:
    return int(values.shape[-1]).bit_length() - 1


def looks_random(values: Values) -> bool:
    """Whether each row is long, and a general compressor finds little structure in it."""
    rows = np.packbits(np.atleast_2d(values), axis=1)
    return values.shape[-1] >= 2**11 and all(len(zlib.compress(row.tobytes(), 1)) > 0.9 * len(row) for row in rows)


def edges_of(values: Values) -> Edges:
    return tuple(np.flatnonzero(np.diff(values, prepend=False)).tolist())


def values_of(edges: Edges, size: int) -> Values:
    return np.repeat(np.arange(len(edges) + 1) % 2 == 1, np.diff([0, *edges, size]))


def complement(edges: Edges) -> Edges:
    return edges[1:] if edges[:1] == (0,) else (0, *edges)
