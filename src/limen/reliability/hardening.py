"""Hardens a circuit in whichever shape, and by whichever method, needs the fewest gates."""

import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from limen.circuit.circuit import MAX_NODES, Circuit, Kind
from limen.circuit.limits import Limits
from limen.circuit.metrics import info
from limen.errors import LimenError, require_choice, require_integer
from limen.garbage import without_collection
from limen.reliability.cable import Cable
from limen.reliability.candidates import MAX_CABLE_WIDTH, Candidate, Goal
from limen.reliability.capacity import Capacity
from limen.reliability.fused import Fused
from limen.reliability.method import Method
from limen.reliability.modular import modular_candidate
from limen.reliability.reshaping import reshaped, with_buffered_inputs
from limen.reliability.shapes import Survey
from limen.reliability.summation import RATE_LIMIT, summation_candidate
from limen.reliability.tails import LEAST_BOUND

_FOR_NARROW_GATES: dict[str, type[Method]] = {"fused": Fused, "cable": Cable}
_FOR_ANY_GATES = {"summation": summation_candidate, "modular": modular_candidate}
_RATE_LIMITS = {"fused": 1 / 3, "cable": 1 - 0.5 ** (1 / 3), "summation": RATE_LIMIT}  # with gates as narrow as can be
_MOST_GATES_TO_TRY = MAX_NODES // 4


@without_collection()
def harden(
    circuit: Circuit,
    *,
    fault_rate: float,
    max_failure: float | None = None,
    width: int | None = None,
    method: str | None = None,
    inputs: str = "reliable",
    outputs: str = "gates",
    max_depth: int | None = None,
    max_weight: int | None = None,
    max_fan_in: int | None = None,
) -> Circuit:
    """A circuit of the same function, whose `guarantee` bounds the chance of an internal failure.

    The bound holds on all inputs at once, whatever the damaged gates do. It is at most `max_failure`, or whatever
    cables of `width` wires give. With `outputs="cables"`, each output stays a cable for a reliable reader, and the
    bound covers every failure. With `inputs="sampled"`, each reading of an input may fail as a gate does.
    """
    if method is not None:
        require_choice("the method", method, [*_FOR_NARROW_GATES, *_FOR_ANY_GATES])
    require_choice("inputs", inputs, ("reliable", "sampled"))
    goal, limits = _goal(fault_rate, max_failure, width, outputs), Limits(max_depth, max_weight, max_fan_in)
    if circuit.guarantee or circuit.has_output_cables:
        raise LimenError("this circuit is already hardened; harden its source instead")

    search = _Search(circuit, goal, limits, sampled=inputs == "sampled")
    candidates = search.by(method or "fused") if method or width else search.by_any()
    if not candidates and method not in _FOR_ANY_GATES and (excess := search.capacity.excess):
        remedy = "--method summation keeps wide gates whole" if search.capacity.takes_gates else "harden it in parts"
        raise LimenError(
            f"at fault rate {goal.fault_rate}, this circuit is too large to harden in {MAX_NODES:,} nodes: "
            f"it has {excess}; {remedy}"
        )
    try:
        return replace(_smallest(candidates, method or "fused", goal, limits), origin=circuit.origin)
    except LimenError as error:
        other = [] if method or width else search.by("summation")
        raise LimenError(f"{error}{_what_summation_gives(other)}") from None


def _smallest(candidates: list[Candidate], method: str, goal: Goal, limits: Limits) -> Circuit:
    """Of the candidates that are too deep or too large, only the nearest is built, for the error to name."""
    if not candidates:
        raise _out_of_range(method, goal)
    if (bound := min(candidate.guarantee.failure_bound for candidate in candidates)) > goal.max_failure:
        raise LimenError(f"a width of {goal.width:,} proves a bound of {bound:.3g}, which is above the max failure")
    deepest = max(limits.max_depth or math.inf, min(candidate.depth for candidate in candidates))
    smallest, *others = sorted((c for c in candidates if c.depth <= deepest), key=lambda c: c.gates)
    worth_building = [smallest, *(other for other in others if other.gates <= _MOST_GATES_TO_TRY)]
    return limits.first_within(replace(c.make(), guarantee=c.guarantee) for c in worth_building)


def _goal(fault_rate: float, max_failure: float | None, width: int | None, outputs: str) -> Goal:
    if not 0 < fault_rate < 0.5:
        raise LimenError(f"the fault rate must be above 0 and below 0.5, not {fault_rate}")
    if max_failure is None and width is None:
        raise LimenError("give a bound to prove, such as --max-failure 1e-6, or a --width")
    if max_failure is not None and not LEAST_BOUND <= max_failure < 1:
        raise LimenError(f"the max failure must be at least {LEAST_BOUND} and below 1, not {max_failure}")
    require_choice("outputs", outputs, ("gates", "cables"))
    width = None if width is None else require_integer("the width", width, 1, MAX_CABLE_WIDTH)
    return Goal(float(fault_rate), max_failure or 1.0, width, outputs == "cables")


class _Search:
    def __init__(self, circuit: Circuit, goal: Goal, limits: Limits, sampled: bool) -> None:
        self._circuit, self._goal, self._limits, self._sampled = circuit, goal, limits, sampled

    @cached_property
    def capacity(self) -> Capacity:
        return Capacity(self._circuit, self._goal, inputs_are_free=not self._sampled)

    @cached_property
    def _gate_for_gate(self) -> Circuit:
        return with_buffered_inputs(self._circuit) if self._sampled else self._circuit

    def _as_it_is(self) -> list[Circuit]:
        return [self._gate_for_gate] if self.capacity.takes_gates else []

    def by(self, method: str) -> list[Candidate]:
        """Gate for gate, as the method is published. Only gates too wide for it are reshaped."""
        if method in _FOR_ANY_GATES:
            return list(filter(None, [_FOR_ANY_GATES[method](self._gate_for_gate, self._goal)]))
        kinds = [_FOR_NARROW_GATES[method]]
        own = self._candidates(kinds, self._as_it_is(), tailored=False)
        return own or self._candidates(kinds, self._reshaped(), tailored=False)

    def by_any(self) -> list[Candidate]:
        circuits = [*self._reshaped(), *self._as_it_is()]
        return self._candidates(list(_FOR_NARROW_GATES.values()), circuits, tailored=True)

    def _reshaped(self) -> Iterator[Circuit]:
        """An input that joins a cable's sum weighs as much as the cable, unless it is made a cable too."""
        limits, is_tight = self._limits, bool(self._limits.max_weight or self._limits.max_fan_in)
        shapes = partial(reshaped, self._circuit, self._goal, narrow=not self.capacity.excess)
        if not self._sampled:
            yield from shapes(limits.max_depth, inputs_are_free=True)
        if self._sampled or is_tight:
            depth = limits.max_depth and max(limits.max_depth - 1, 1)
            yield from map(with_buffered_inputs, shapes(depth, inputs_are_free=False))

    def _candidates(self, kinds: list[type[Method]], circuits: Iterable[Circuit], tailored: bool) -> list[Candidate]:
        surveys = (Survey(circuit) for circuit in circuits if Kind.SUMMATION not in circuit.kinds)
        methods = (kind(survey, self._goal.fault_rate) for survey in surveys for kind in kinds)
        able = (m for m in methods if all(self._goal.fault_rate < m.rate_limit(shape) for shape in m.survey.shapes))
        found: list[Candidate] = []
        for method in able:
            # Wide cables are slow to analyse, and with no limit to meet, nothing larger than the best is of use.
            rivals = [candidate.gates + 1 for candidate in found if not self._limits.stated()]
            found += filter(None, [method.candidate(self._goal, tailored, min(rivals, default=sys.maxsize))])
        return found


def _what_summation_gives(candidates: list[Candidate]) -> str:
    if not candidates or candidates[0].gates > _MOST_GATES_TO_TRY:
        return ""
    figures = info(candidates[0].make())
    return (
        f"; in summation gates, --method summation gives {figures.gates:,} at depth {figures.depth}, "
        f"with a fan-in of {figures.max_fan_in:,} and weights of {figures.max_weight.bit_length():,} bits"
    )


def _out_of_range(method: str, goal: Goal) -> LimenError:
    if goal.fault_rate >= _RATE_LIMITS.get(method, 1):
        return LimenError(f"the {method} method needs a fault rate below {_RATE_LIMITS[method]:.3g} for this circuit")
    if method == "modular":
        return LimenError(f"at fault rate {goal.fault_rate}, no number of copies proves that bound; give a --width")
    return LimenError(
        f"at fault rate {goal.fault_rate}, this circuit would need over {MAX_NODES:,} nodes, "
        f"or cables of over {MAX_CABLE_WIDTH:,} wires"
    )
