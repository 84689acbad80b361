"""A Python function over words as a circuit, within limits that hold for the whole of it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, partial
from typing import Any

from limen.circuit.circuit import Circuit
from limen.circuit.limits import Limits, out_of_reach
from limen.circuit.rewrites import prune
from limen.constructions.bisection import least_value
from limen.constructions.planner import USUAL_MAX_WEIGHT
from limen.garbage import without_collection
from limen.programs import jobs
from limen.programs.filling import filled
from limen.programs.mapping import mapped
from limen.programs.scheduling import Choice, Schedule
from limen.programs.tracing import Bits, Traced, traced

_LEAST_FAN_IN = 2


@without_collection()
def program(
    function: Callable[..., Any],
    *,
    bits: Bits,
    signed: bool | Collection[str] = False,
    max_depth: int | None = None,
    max_weight: int | None = None,
    max_fan_in: int | None = None,
) -> Circuit:
    """The circuit that computes what `function` does on integers. It is called once, on words.

    Its parameters are the input ports. `bits` is one width for all, a list of widths, or a dict by name, in which a
    list of widths gives a list of words. `signed` is True for all, or some names. It returns a word (the port `out`),
    a list of them (`out0`, `out1`, ...) or a dict of either.
    """
    stated = Limits(max_depth, max_weight, max_fan_in)
    source = traced(function, bits, signed)
    for weight in _weights(stated):
        layout = _Layout(source, weight, max_fan_in and max(max_fan_in, _LEAST_FAN_IN))
        if (choice := layout.choice(stated)) is not None:
            circuit = layout.circuit(choice)
            # The layout's own counts bound the depth and a fan-in from 2 up. The rest is worth measuring.
            return stated.first_within([circuit]) if max_weight or max_fan_in == 1 else circuit
    raise out_of_reach(_nearest(source, stated))


def _weights(stated: Limits) -> list[int | None]:
    """Weights go past the usual limit only where nothing lighter meets the limits that were stated."""
    return [stated.max_weight] if stated.max_weight else [USUAL_MAX_WEIGHT, None]


class _Layout:
    """A program under limits on weight and fan-in, at any depth."""

    def __init__(self, source: Traced, weight: int | None, fan_in: int | None) -> None:
        self._source = source
        limits = Limits(None, weight, fan_in)
        self._skeleton, self._outputs = mapped(source.trace, source.inputs.wires, source.literals, limits)
        self._schedule = Schedule(self._skeleton, self._outputs)

    def least_depth(self) -> int:
        return self._schedule.depth(self._schedule.shallowest())

    def choice(self, stated: Limits) -> Choice | None:
        if not stated.max_depth:
            return self._schedule.chosen_by(lambda hole: jobs.usual(hole.job, hole.limits, bool(stated.stated())))
        shallowest = self._schedule.shallowest()
        if self._schedule.depth(shallowest) > stated.max_depth:
            return None
        return self._schedule.relaxed(shallowest, stated.max_depth)

    def circuit(self, choice: Choice) -> Circuit:
        draft, literals = filled(self._skeleton, choice, self._outputs)
        return prune(draft.finish(self._source.inputs.ports(), self._source.outputs.ports(), literals))


def _nearest(source: Traced, stated: Limits) -> list[dict[str, int]]:
    """The least value that works for each limit on its own."""
    fan_in = stated.max_fan_in and max(stated.max_fan_in, _LEAST_FAN_IN)
    needed = {"max_fan_in": fan_in} if fan_in and fan_in != stated.max_fan_in else {}
    limits = replace(stated, max_fan_in=fan_in)

    @cache
    def least_depth(weight: int | None, fan_in: int | None) -> int:
        return _Layout(source, weight, fan_in).least_depth()

    def works(name: str, value: int | None) -> bool:
        own = replace(limits, **{name: value})
        return any(least_depth(weight, own.max_fan_in) <= (own.max_depth or 0) for weight in _weights(own))

    nearest = [{"max_depth": min(least_depth(weight, fan_in) for weight in _weights(stated))} | needed]
    for name, limit in limits.stated().items():
        if (
            name != "max_depth"
            and works(name, None)
            and (least := least_value(partial(works, name), limit + 1, 2**4096))
        ):
            nearest.append(needed | {name: least})
    return nearest
