"""An immutable circuit: flat arrays of nodes, each of which reads only earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limen.circuit.ports import Port
from limen.display import Tabular, describe_ports, html_table

MAX_NODES = 20_000_000
MAX_TERMS = 100_000_000
MAX_INPUTS = 4_000_000

Terms = dict[int, int]  # source node -> weight, never zero


class Kind(IntEnum):
    """What a node makes of its sum, which is its bias plus its weighted sources."""

    INPUT = 0  # has no sum
    FORM = 1  # is the sum itself: shared storage, free and never faulty
    THRESHOLD = 2  # a gate: 1 if the sum is at least 0
    SUMMATION = 3  # a gate: the sum in two's complement, which only BIT nodes read
    BIT = 4  # an output wire of the summation gate that it reads; its bias is the bit's position
    READER = 5  # a threshold outside the circuit, which votes on an output cable and never fails


GATES = (Kind.THRESHOLD, Kind.SUMMATION)


@dataclass(frozen=True)
class Guarantee(Tabular):
    """What hardening proved: at `fault_rate`, an internal failure has at most the chance `failure_bound`."""

    method: str
    cable_width: int
    fault_rate: float
    failure_bound: float


@dataclass(frozen=True)
class Origin:
    """The function that `build` was asked for, and a digest of the gates that it made."""

    function: str
    operands: dict[str, Any]
    fingerprint: str


@dataclass(frozen=True, eq=False, repr=False)
class Circuit:
    """Node i reads `sources[starts[i]:starts[i + 1]]`. Weights and biases are Python integers."""

    kinds: NDArray[np.uint8]
    starts: NDArray[np.int64]
    sources: NDArray[np.int64]
    weights: NDArray[np.object_]
    biases: NDArray[np.object_]
    output_nodes: NDArray[np.int64]  # in flat order, as the INPUT nodes are
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    guarantee: Guarantee | None = None
    origin: Origin | None = None

    def __post_init__(self) -> None:
        for array in (self.kinds, self.starts, self.sources, self.weights, self.biases, self.output_nodes):
            array.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Circuit of {self.gates} gates, {self.input_count} inputs, {len(self.output_nodes)} outputs>"

    def _repr_html_(self) -> str:
        from limen.circuit.metrics import info  # which imports this file

        ports = {"inputs": describe_ports(self.inputs), "outputs": describe_ports(self.outputs)}
        return html_table("Circuit", ports | vars(info(self)) | {"guarantee": self.guarantee})

    @property
    def input_count(self) -> int:
        return int(np.count_nonzero(self.kinds == Kind.INPUT))

    @property
    def gates(self) -> int:
        return int(np.isin(self.kinds, GATES).sum())

    @property
    def has_output_cables(self) -> bool:
        return Kind.READER in self.kinds

    def terms(self, node: int) -> Terms:
        start, stop = self.starts[node : node + 2].tolist()
        return dict(zip(self.sources[start:stop].tolist(), self.weights[start:stop].tolist(), strict=True))

    def term_owners(self) -> NDArray[np.int64]:
        """For each term, the node that it belongs to."""
        return np.repeat(np.arange(len(self.kinds)), np.diff(self.starts))

    @cached_property
    def is_copy(self) -> NDArray[np.bool_]:
        """For each node, whether it is the same as the one before it."""
        sizes, owners = np.diff(self.starts), self.term_owners()
        same = np.zeros(len(sizes), bool)
        same[1:] = (self.kinds[1:] == self.kinds[:-1]) & (sizes[1:] == sizes[:-1])
        same[1:] &= self.biases[1:] == self.biases[:-1]
        terms = np.flatnonzero(same[owners])
        twins = terms - sizes[owners[terms]]
        differ = (self.sources[terms] != self.sources[twins]) | (self.weights[terms] != self.weights[twins])
        same[owners[terms[differ]]] = False
        return same

    @property
    def is_shared(self) -> NDArray[np.bool_]:
        """For each node, whether it has readers that are not copies of one another."""
        return np.bincount(self.sources[~self.is_copy[self.term_owners()]], minlength=len(self.kinds)) > 1

    def runs(self) -> Iterator[tuple[range, int, Terms, int]]:
        """(nodes, kind, terms, bias) for each run of identical nodes, so that a cable is worked on once."""
        firsts = np.flatnonzero(~self.is_copy)
        sources, weights = self.sources.tolist(), self.weights.tolist()
        ends = np.append(firsts, len(self.kinds))[1:]
        columns = (firsts, ends, self.kinds[firsts], self.starts[firsts], self.starts[firsts + 1])
        for first, end, kind, start, stop, bias in zip(
            *(column.tolist() for column in columns), self.biases[firsts].tolist(), strict=True
        ):
            yield range(first, end), kind, dict(zip(sources[start:stop], weights[start:stop])), bias  # noqa: B905
