"""Hardens a circuit by whichever method needs the fewest gates."""

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.limits import Limits
from limen.errors import LimenError, require_choice
from limen.reliability.cable import Cable
from limen.reliability.fused import Fused
from limen.reliability.method import MAX_CABLE_WIDTH, Method
from limen.reliability.shapes import Survey
from limen.reliability.tails import LEAST_BOUND

METHODS = {method.name: method for method in (Fused, Cable)}


def harden(
    circuit: Circuit,
    *,
    fault_rate: float,
    max_failure: float,
    method: str | None = None,
    outputs: str = "gates",
    max_depth: int | None = None,
    max_weight: int | None = None,
    max_fan_in: int | None = None,
) -> Circuit:
    """A circuit of the same function, whose `guarantee` bounds the chance of an internal failure.

    The bound holds on all inputs at once, whatever the damaged gates do. With `outputs="cables"`, each
    output stays a cable for a reliable reader, and the bound covers every failure.
    """
    if not 0 < fault_rate < 0.5:
        raise LimenError(f"the fault rate must be above 0 and below 0.5, not {fault_rate}")
    if not LEAST_BOUND <= max_failure < 1:
        raise LimenError(f"the max failure must be at least {LEAST_BOUND} and below 1, not {max_failure}")
    require_choice("outputs", outputs, ("gates", "cables"))
    if method is not None:
        require_choice("the method", method, METHODS)
    limits = Limits(max_depth, max_weight, max_fan_in)
    if Kind.SUMMATION in circuit.kinds:
        raise LimenError("only threshold gates can be hardened, and this circuit has summation gates")
    if circuit.has_output_cables:
        raise LimenError("this circuit is already hardened, with output cables; harden its source instead")

    survey = Survey(circuit)
    methods = [kind(survey, float(fault_rate)) for name, kind in METHODS.items() if method in (None, name)]
    plans = [
        (option, width)
        for option in methods
        if fault_rate < _rate_limit(option) and (width := option.least_width(max_failure))
    ]
    if not plans:
        raise _too_wide(max(methods, key=_rate_limit))
    plans.sort(key=lambda plan: plan[0].gate_count(plan[1]))
    return limits.first_within(option.apply(width, outputs == "cables") for option, width in plans)


def _rate_limit(method: Method) -> float:
    return min(map(method.rate_limit, method.survey.shapes), default=0.5)


def _too_wide(method: Method) -> LimenError:
    shape, limit = min(method.survey.shapes, key=method.rate_limit), _rate_limit(method)
    refusal = f"a gate that reads {shape.cable_count:,} other gates is too wide for fault rate {method.fault_rate}"
    if method.fault_rate < limit:
        return LimenError(f"{refusal}: its cables would need over {MAX_CABLE_WIDTH:,} wires; try a lower rate")
    return LimenError(f"{refusal}: the {method.name} method needs a rate below {limit:.3g} for it")
