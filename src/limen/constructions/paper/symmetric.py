"""Functions of how many bits are 1: three constructions from the depth-size paper.

Each is given the `runs` of counts on which the function is 1, as ranges in rising order that do not touch.
Only the sum of `bits` matters, so `[form]` gives a function of any weighted sum, with weights of either sign.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from limen.circuit.builder import Builder
from limen.circuit.form import Bit, Form


def runs_of(counts: Iterable[int]) -> list[range]:
    ones = set(counts)
    starts = sorted(count for count in ones if count - 1 not in ones)
    stops = sorted(count + 1 for count in ones if count + 1 not in ones)
    return list(map(range, starts, stops))


def muroga(builder: Builder, bits: Sequence[Bit], runs: Sequence[range]) -> Bit:
    """Depth 2 and weights of 1: a gate at each end of each run, which differ just when the count is inside."""
    count = builder.sum(bits)
    inside = builder.sum(builder.at_least(count, run.start) - builder.at_least(count, run.stop) for run in runs)
    return builder.at_least(inside, 1)


def minnick(builder: Builder, bits: Sequence[Bit], runs: Sequence[range]) -> Bit:
    """Depth 2 and half the gates: a gate at the end of each run moves the threshold to the start of the next."""
    count = builder.sum(bits)
    passed = [builder.at_least(count, run.stop) for run in runs]
    next_start = telescope(builder, passed, [*(run.start for run in runs), count.high + 1])
    return builder.at_least(count - next_start, 0)


def theorem_1(builder: Builder, bits: Sequence[Bit], runs: Sequence[range]) -> Bit:
    """Depth 3: layer 1 finds the count's block of runs, and layer 2 tests the k-th run of whichever it is."""
    count, length = builder.sum(bits), block_length(len(runs))
    blocks = [runs[first : first + length] for first in range(0, len(runs), length)]
    reached = [builder.at_least(count, block[0].start) for block in blocks[1:]]
    tests = []
    for k in range(min(length, len(runs))):
        kth = [block[min(k, len(block) - 1)] for block in blocks]  # a short block repeats its last run
        start = telescope(builder, reached, [run.start for run in kth])
        stop = telescope(builder, reached, [run.stop for run in kth])
        tests += [builder.at_least(count - start, 0), builder.at_least(stop - count, 1)]
    # Every run passes one of its two tests, and only a run that holds the count passes both.
    return builder.at_least(builder.sum(tests), len(tests) // 2 + 1)


def telescope(builder: Builder, steps: Sequence[Bit], values: Sequence[int]) -> Form:
    """Lemma 1: the form that equals `values[i]` when just the first i steps are 1."""
    rises = (after - before for before, after in pairwise(values))
    return values[0] + builder.sum(rise * step for rise, step in zip(rises, steps, strict=True))


def block_length(runs: int) -> int:
    """The shortest blocks that give Theorem 1 its fewest gates."""
    return min(range(1, int(runs**0.5) + 2), key=lambda length: _gates(runs, length))


def _gates(runs: int, length: int) -> int:
    """One for each block, and two for each run in a block."""
    return -(-runs // length) + 2 * length
