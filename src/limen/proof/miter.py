"""The miter: a network that is 1 on the inputs where two circuits differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from limen.logic.copying import cone
from limen.logic.lowering import lower
from limen.logic.network import FALSE, LEAF, Network
from limen.proof.pairs import Pair
from limen.simulation import cells
from limen.simulation.jit import Words
from limen.simulation.kernel import aligned_words, play
from limen.simulation.lanes import BLOCK_WORDS
from limen.simulation.tape import Tape, record

Vector = list[int]  # a bit for each input, in flat order


@dataclass(frozen=True)
class Miter:
    network: Network
    inputs: Sequence[int]
    differences: list[int]  # a literal for each output that is not yet known to agree

    @cached_property
    def tape(self) -> Tape:
        any_difference = self.network.any_of(self.differences)
        return record(self.network, {cells.INPUT: self.inputs}, [any_difference])

    @cached_property
    def nodes(self) -> list[int]:
        """The cone of the differences."""
        return cone(self.network.table(), self.differences)

    @cached_property
    def rows(self) -> list[tuple[int, ...]]:
        """(node, kind, three operands) for each of those that is logic."""
        table = self.network.table()[self.nodes].tolist()
        return [(node, *row) for node, row in zip(self.nodes, table, strict=True) if row[0] != LEAF]

    def first_difference(self, words: Words) -> Vector | None:
        """The first of these packed vectors on which the circuits differ."""
        return first_marked(words, run(self.tape, words)[0])


def miter_of(pair: Pair) -> Miter:
    network = Network()
    inputs = network.leaves(pair.circuit.input_count)
    literals, differences = lower(pair.circuit, network, inputs), []
    for nodes in pair.circuit.output_nodes.reshape(pair.rows, -1).T.tolist():
        one, other, *excuses = (literals[node] for node in nodes)
        differences.append(network.majority(FALSE, network.xor(one, other), network.any_of(excuses) ^ 1))
    return Miter(network, inputs, unsettled(differences))


def unsettled(differences: Sequence[int]) -> list[int]:
    return [literal for literal in dict.fromkeys(differences) if literal != FALSE]


def run(tape: Tape, words: Words) -> Words:
    outputs = aligned_words(tape.output_count * words.shape[1]).reshape(tape.output_count, words.shape[1])
    play(tape, words, outputs, range(-(-words.shape[1] // BLOCK_WORDS)))
    return outputs


def first_marked(words: Words, marks: Words) -> Vector | None:
    if not marks.any():
        return None
    word = np.flatnonzero(marks)[0]
    lowest = int(marks[word]) & -int(marks[word])
    vector: Vector = np.minimum(words[:, word] & np.uint64(lowest), 1).tolist()
    return vector
