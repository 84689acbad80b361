"""What is left of the limits for a construction, whose operands may be forms and may share wires."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from limen.circuit.circuit import Terms
from limen.programs.jobs import Job, Total

_ROOMY_WEIGHT, _ROOMY_FAN_IN = 16, 32  # with this much left, a construction is better off reading forms as they are


def weight_left(job: Job, operands: Sequence[Terms], limit: int | None) -> tuple[Job, int | None]:
    """A wire's weights add up over its operands. A sum that is told so pays only for those within one column."""
    if not limit:
        return job, None
    weight = limit >> _load_bits(operands)
    if isinstance(job, Total):
        rest = iter(operands)
        by_column = limit >> max(_load_bits(islice(rest, height)) for height in job.shape.heights)
        if by_column > 2 * max(weight, _ROOMY_WEIGHT):  # being told costs it half
            return job._replace(shape=replace(job.shape, repeats=True)), by_column
    return job, weight


def fan_in_left(operands: Sequence[Terms], limit: int | None) -> int | None:
    sizes = [max(len(terms), 1) for terms in operands]
    return limit and max(limit // max(sizes), limit - sum(sizes) + len(sizes))


def is_roomy(weight: int | None, fan_in: int | None, most_weight: float, most_fan_in: int) -> bool:
    has_weight = weight is None or weight >= min(most_weight, _ROOMY_WEIGHT)
    return has_weight and (fan_in is None or fan_in >= min(most_fan_in, _ROOMY_FAN_IN))


def _load_bits(operands: Iterable[Terms]) -> int:
    """The doublings that cover the greatest total weight of one wire."""
    loads: Counter[int] = Counter()
    for terms in operands:
        for wire, weight in terms.items():
            loads[wire] += abs(weight)
    return (max(loads.values(), default=1) - 1).bit_length()
