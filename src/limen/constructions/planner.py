"""Builds a named function by the construction with the fewest gates within the user's limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from limen.circuit.builder import Builder
from limen.circuit.circuit import MAX_INPUTS, Circuit
from limen.circuit.form import Bit
from limen.circuit.limits import Limits
from limen.constructions.paper.symmetric import minnick, muroga, runs_of, theorem_1, theorem_1_gates
from limen.errors import LimenError, require_choice, require_integer

Construction = Callable[[Builder, Sequence[Bit], Sequence[range]], Bit]

USUAL_MAX_WEIGHT = 2**16  # with no limit stated, heavier weights are a last resort
FUNCTIONS = ("parity", "majority", "symmetric")
CONSTRUCTIONS: dict[str, Construction] = {"muroga": muroga, "minnick": minnick, "theorem-1": theorem_1}


def build(
    function: str,
    *,
    bits: int,
    counts: Iterable[int] | None = None,
    method: str = "paper",
    max_depth: int | None = None,
    max_weight: int | None = None,
    max_fan_in: int | None = None,
) -> Circuit:
    """A circuit from the port `a` of `bits` wires to the port `out`.

    `majority` is 1 when at least half of the bits are, and `symmetric` when their number is in `counts`.
    """
    require_choice("the function", function, FUNCTIONS)
    require_choice("the method", method, ("paper", *CONSTRUCTIONS))
    bits, limits = require_integer("bits", bits, 1, MAX_INPUTS), Limits(max_depth, max_weight, max_fan_in)
    runs = _runs(function, bits, counts)
    names = _smallest_first(runs, bits) if method == "paper" else [method]

    def candidates() -> Iterator[Circuit]:
        for name in names:
            builder = Builder()
            builder.output("out", CONSTRUCTIONS[name](builder, builder.input("a", bits), runs))
            yield builder.build()

    if max_weight is None and bits >= USUAL_MAX_WEIGHT:  # no weight here exceeds bits + 1
        with suppress(LimenError):
            return replace(limits, max_weight=USUAL_MAX_WEIGHT).first_within(candidates())
    return limits.first_within(candidates())


def _runs(function: str, bits: int, counts: Iterable[int] | None) -> list[range]:
    if function == "symmetric":
        if counts is None:
            raise LimenError("symmetric needs the counts of ones on which it is 1, such as --counts 1,4-6")
        return runs_of(require_integer("a count", count, 0, bits) for count in counts)
    if counts is not None:
        raise LimenError(f"counts are for symmetric only, not for {function}")
    return runs_of(range(1, bits + 1, 2)) if function == "parity" else [range((bits + 1) // 2, bits + 1)]


def _smallest_first(runs: Sequence[range], bits: int) -> list[str]:
    """Ties go to the shallower circuit, then to the lighter weights."""
    stops = sum(run.stop <= bits for run in runs)
    ends = stops + sum(run.start > 0 for run in runs)
    if ends <= 1:
        return ["muroga"]  # one gate or none
    sizes = {"muroga": ends + 1, "minnick": stops + 1, "theorem-1": theorem_1_gates(len(runs))}
    return sorted(sizes, key=sizes.__getitem__)
