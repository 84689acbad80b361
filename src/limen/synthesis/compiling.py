"""Any circuit in as few threshold gates as can be found, within limits on depth, weight and fan-in."""

import math
from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.limits import Limits, out_of_reach
from limen.circuit.metrics import Metrics, info
from limen.constructions.plan import AMPLE, Budget
from limen.constructions.planner import USUAL_MAX_WEIGHT
from limen.conversion.threshold import to_threshold
from limen.display import Tabular
from limen.errors import LimenError
from limen.garbage import without_collection
from limen.proof.exhaustion import Progress
from limen.proof.sampling import Comparison, compare_by_simulation
from limen.synthesis.net import MAX_SUM, net_of_circuit
from limen.synthesis.rebuilding import rebuilder, rebuilt
from limen.synthesis.search import Search
from limen.synthesis.starts import Starts
from limen.synthesis.strategy import best_net
from limen.synthesis.structures.logic import logic_of
from limen.synthesis.weights import with_least_weights

MAX_WIRES = 5_000_000
_MOST_LOGIC = 1_000_000  # binary digits of weights, each of which is at most a full adder
_LITTLE_LOGIC = 20_000
_DIGITS_PER_GATE = 40  # with more, as in a trained network, logic would hide far more than it reveals


class Options(TypedDict, total=False):
    max_depth: int | None
    max_weight: int | None
    max_fan_in: int | None
    effort: float
    progress: Progress | None


@dataclass(frozen=True)
class Compilation(Tabular):
    """A circuit, the limits in force, whether stated or chosen, and the vectors on which it matched its source."""

    circuit: Circuit
    metrics: Metrics
    limits: Limits
    comparison: Comparison


def compile(circuit: Circuit, **options: Unpack[Options]) -> Circuit:
    """The same function and ports in the fewest gates found within `max_depth`, `max_weight` and `max_fan_in`.

    `effort` scales the length of the search, and `progress` is called with the work done and the total.
    """
    return compilation(circuit, **options).circuit


@without_collection()
def compilation(
    circuit: Circuit,
    *,
    max_depth: int | None = None,
    max_weight: int | None = None,
    max_fan_in: int | None = None,
    effort: float = 1,
    progress: Progress | None = None,
) -> Compilation:
    """What `compile` makes, what it chose, and how it checked the result."""
    stated = Limits(max_depth, max_weight, max_fan_in)
    if not isinstance(effort, int | float) or not 0 < effort < math.inf:
        raise LimenError(f"the effort must be a number above 0, not {effort!r}")
    source = to_threshold(circuit) if Kind.SUMMATION in circuit.kinds else circuit
    found, limits = _smallest(source, stated, effort, progress)
    if need := limits.exceeded_by(info(found)):
        while True:  # another target leads the search another way, so a limit is named only once it has worked
            found, limits = _smallest(source, replace(stated, **need), effort, progress)
            if not (more := limits.exceeded_by(info(found))):
                raise out_of_reach([need])
            need |= more
    result = replace(found, origin=circuit.origin)
    if (comparison := compare_by_simulation(circuit, result)).counterexample is not None:
        raise LimenError("the compiled circuit differs from its source, which is a fault in Limen; please report it")
    return Compilation(result, info(result), limits, comparison)


def _smallest(source: Circuit, stated: Limits, effort: float, progress: Progress | None) -> tuple[Circuit, Limits]:
    """The search's circuit, which may be too deep, unless the source itself is better. Then the limits in force."""
    figures, is_plain = info(source), source.guarantee is None and not source.has_output_cables
    for weight in [stated.max_weight] if stated.max_weight else [USUAL_MAX_WEIGHT, None]:
        found, limits = _searched(source, figures, replace(stated, max_weight=weight), effort, progress)
        is_within = not limits.exceeded_by(info(found))
        if is_plain and not limits.exceeded_by(figures) and (source.gates < found.gates or not is_within):
            return source, limits
        if is_within or figures.max_weight <= USUAL_MAX_WEIGHT:
            break
    return found, limits


def _searched(
    source: Circuit, figures: Metrics, limits: Limits, effort: float, progress: Progress | None
) -> tuple[Circuit, Limits]:
    """The best circuit found, which may be too deep, and the limits with a depth."""
    has_net = figures.wires <= MAX_WIRES
    digits = sum(map(int.bit_count, source.weights[~source.is_copy[source.term_owners()]]))
    is_thin = digits <= max(_LITTLE_LOGIC, _DIGITS_PER_GATE * figures.gates)
    has_logic = digits <= _MOST_LOGIC and (is_thin or not has_net)
    if not has_net and not has_logic:
        raise LimenError(f"the circuit has {figures.wires:,} wires, and the limit for compiling is {MAX_WIRES:,}")
    fan_in = min(max(limits.max_fan_in or AMPLE, 2), AMPLE)
    budget = Budget(min(limits.max_depth or AMPLE, AMPLE), min(limits.max_weight or MAX_SUM, MAX_SUM), fan_in)
    planner = rebuilder(source)
    circuits = [source if has_net else None, planner and rebuilt(source, planner, limits, MAX_WIRES // 100)]
    nets = [net_of_circuit(circuit) for circuit in circuits if circuit and info(circuit).wires <= MAX_WIRES]
    search = Search(budget, min((net.size()[0] for net in nets), default=digits), effort, progress)
    starts = Starts(search, nets, logic_of(source) if has_logic else None)
    if limits.max_depth is None:
        search.budget = budget._replace(depth=starts.usual_depth())
    net = with_least_weights(best_net(search, starts))
    limits = replace(limits, max_depth=limits.max_depth or max(search.budget.depth, net.depth()))
    return net.circuit(source.inputs, source.outputs), limits
