"""A circuit's own gates, of which those that are too wide or too heavy are split."""

from functools import lru_cache, partial

from limen.circuit.circuit import Circuit
from limen.circuit.columns import as_columns
from limen.constructions.arithmetic.columns import Shape, in_columns
from limen.constructions.arithmetic.summing import sum_plan
from limen.constructions.plan import AMPLE, Budget, ladder, on_wires
from limen.errors import LimenError
from limen.logic.network import FALSE, TRUE
from limen.synthesis.net import Gate, Net
from limen.synthesis.structures.loosening import Weighted, add_chain
from limen.synthesis.weights import lightened

MAX_GATES = 1_000_000


def split(net: Net, budget: Budget) -> Net:
    """A split gate takes `budget.depth` layers, or as few more as will do."""

    def add(new: Net, gate: Gate, literals: list[int]) -> int:
        gate = gate if gate.fits(budget) else lightened(gate)
        weighted = [(literals[node], weight) for node, weight in gate.terms.items()]
        if gate.fits(budget):
            return new.add(weighted, gate.bias, (gate.low, gate.high))
        if len(new.gates) > MAX_GATES:
            raise LimenError(
                f"within these limits the circuit needs over {MAX_GATES:,} gates, which is too many to compile"
            )
        weighted.sort(key=lambda pair: abs(pair[1]))
        return add_chain(new, weighted, gate.bias, partial(_add_core, new, budget), budget.fan_in)

    return net if all(gate.fits(budget) for gate in net.gates) else net.rebuilt(add)


def _add_core(net: Net, budget: Budget, weighted: Weighted, bias: int) -> int:
    """The signed digits of the weights make columns, with a constant that carries into the top if the gate is 1."""
    total = sum(weight for _, weight in weighted)
    gate = lightened(Gate(dict(enumerate(weight for _, weight in weighted)), bias, bias, bias + total))
    if not 0 < -bias <= total or gate.fits(budget):
        return net.add(((weighted[i][0], weight) for i, weight in gate.terms.items()), gate.bias)
    top = (max(-bias, total + bias + 1) - 1).bit_length()
    columns, constant = as_columns(((weight, literal) for literal, weight in weighted), (1 << top) + bias, top + 1)
    for place, column in enumerate(columns):
        column += [TRUE] * (constant >> place & 1)
    # Gates of one circuit differ a little in every column. Rounding up lets them share a plan.
    tallest = min(ladder(max(map(len, columns)), AMPLE))
    heights = tuple(tallest if len(column) > 3 else len(column) for column in columns)
    padded = (
        literal
        for column, height in zip(columns, heights, strict=True)
        for literal in [*column, *[FALSE] * height][:height]
    )
    return net.graft(_top_digit(Shape(heights, wraps=True, repeats=True), budget), padded)[0]


@lru_cache(256)
def _top_digit(shape: Shape, budget: Budget) -> Circuit:
    plan = next(filter(None, (sum_plan(shape, budget._replace(depth=depth)) for depth in ladder(budget.depth, AMPLE))))
    return on_wires(lambda builder, bits: plan.make(builder, in_columns(bits, shape))[-1:], [sum(shape.heights)])
