"""Every input, through the simulator."""

import math
import timeit
from collections.abc import Callable

from limen.proof.deadline import Deadline
from limen.proof.miter import Miter, Vector
from limen.proof.vectors import ONES, counting
from limen.simulation.kernel import aligned_words
from limen.simulation.lanes import BLOCK_BITS
from limen.simulation.threads import in_chunks

Progress = Callable[[int, int], None]  # called with the amount done and the total

_MOST_INPUTS = 48
_SLAB_INPUTS = 17  # all their values at once still fit the cache


class Exhaustion:
    """Tries every value of the inputs that the differences depend on, a slab of vectors at a time."""

    def __init__(self, miter: Miter, threads: int) -> None:
        needed = set(miter.nodes)
        self.wires = [wire for wire, literal in enumerate(miter.inputs) if literal >> 1 in needed]
        self.miter, self.threads = miter, threads
        self._narrow = Miter(miter.network, [miter.inputs[wire] for wire in self.wires], miter.differences)
        self._pattern = counting(min(len(self.wires), _SLAB_INPUTS))
        self._slabs = 2 ** (len(self.wires) - len(self._pattern))

    def seconds(self) -> float:
        """An estimate, from the time that the first slab takes."""
        if len(self.wires) > _MOST_INPUTS:
            return math.inf
        if self._slabs == 1:
            return 0
        return float(
            min(timeit.repeat(lambda: self._search(range(1)), number=1, repeat=9)) * self._slabs / self.threads
        )

    def run(self, deadline: Deadline, progress: Progress | None = None) -> Vector | None:
        cells = len(self._narrow.tape.rows) * 2 ** len(self._pattern) // BLOCK_BITS
        for done, vector in in_chunks(self._search, self._slabs, cells // 8, self.threads):
            if vector is not None:
                values = dict(zip(self.wires, vector, strict=True))
                return [values.get(wire, 0) for wire in range(len(self.miter.inputs))]
            if progress:
                progress(done, self._slabs)
            if done < self._slabs:
                deadline.check()
        return None

    def _search(self, slabs: range) -> tuple[int, Vector | None]:
        (fast, width), count = self._pattern.shape, len(self.wires)
        words, previous = aligned_words(count * width).reshape(count, width), 0
        words[:fast], words[fast:] = self._pattern, 0
        for slab in slabs:
            for wire in range((slab ^ previous).bit_length()):
                words[fast + wire] = ONES if slab >> wire & 1 else 0
            if (vector := self._narrow.first_difference(words)) is not None:
                return slab, vector
            previous = slab
        return slabs.stop, None
