"""A quick search for a difference, which proves nothing unless it covers every input."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from limen.circuit.circuit import Circuit
from limen.circuit.ports import Port
from limen.proof.deadline import Deadline
from limen.proof.exhaustion import Exhaustion
from limen.proof.miter import Miter, Vector, miter_of
from limen.proof.pairs import Wiring, side_by_side
from limen.proof.vectors import telling_vectors
from limen.simulation.threads import thread_count

_QUICK_WORK = 2**38  # cells times vectors: about a second
_BATCHES = 16
_BATCH_WORDS = 2**18  # over all wires, since making vectors costs more than running them


@dataclass(frozen=True)
class Comparison:
    vectors: int
    is_exhaustive: bool
    counterexample: Vector | None


def compare_by_simulation(one: Circuit, other: Circuit) -> Comparison:
    """Run two circuits, whose wires are in the same flat order, on the same vectors."""
    miter = miter_of(side_by_side([Wiring.straight(one), Wiring.straight(other)]))
    if (vectors := 2 ** len(miter.inputs)) * max(len(miter.tape.rows), 256) <= _QUICK_WORK:
        return Comparison(vectors, True, Exhaustion(miter, thread_count(None)).run(Deadline()))
    return sample(miter, one.inputs, Deadline())


def sample(miter: Miter, ports: Sequence[Port], deadline: Deadline) -> Comparison:
    affordable = min(_BATCH_WORDS // max(len(miter.inputs), 1), _QUICK_WORK // (64 * _BATCHES * len(miter.tape.rows)))
    words = max(1, min(affordable, 1024))
    for done, batch in enumerate(islice(telling_vectors(ports, words), _BATCHES), 1):
        if (vector := miter.first_difference(batch)) is not None:
            return Comparison(64 * words * done, False, vector)
        deadline.check()
    return Comparison(64 * words * _BATCHES, False, None)
