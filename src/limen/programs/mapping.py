"""Turns a trace into a skeleton: its logic into gates and forms, and its sums and calls into holes."""

import heapq
from collections.abc import Sequence
from functools import cache

from limen.circuit.limits import Limits
from limen.constructions.arithmetic.columns import Shape
from limen.programs.cones import Cone, Grouping, Wide
from limen.programs.demand import Demand
from limen.programs.jobs import Total
from limen.programs.recipes import Linear, Recipe, parity_recipe, small_recipe, wire_recipe
from limen.programs.skeleton import Skeleton
from limen.programs.sums import at_least_zero, total_bits
from limen.programs.trace import FALSE, Call, Sum, Trace

_WIDEST_XOR_FORM = 7  # past this, a form is long enough to need its own gate, and peeling is cheaper
_ENOUGH = 8  # as a weight or a fan-in, for any recipe


def mapped(trace: Trace, inputs: int, outputs: Sequence[int], limits: Limits) -> tuple[Skeleton, list[int]]:
    """The skeleton, and its wire for each output. Nodes 1 to `inputs` are the inputs of both."""
    # Narrow gates pay for every bit of a sum, so there a shared sum is added up once.
    demand = Demand(trace, outputs, most_uses=1 if limits.max_fan_in else 2)
    mapper = _Mapper(Skeleton(inputs, limits), [*range(0, 2 * inputs + 1, 2), *[FALSE] * (len(trace.nodes) - inputs)])
    grouping = Grouping(trace.nodes, demand.readers, lambda *function: mapper.recipe(*function) is not None)
    groups = grouping.groups(demand.roots)
    final = {literal >> 1 for literal in outputs if demand.readers[literal >> 1] == 1}
    for node, operation in enumerate(trace.nodes):
        if node in groups:
            mapper.values[node] = mapper.logic(groups[node], node in final)
        elif call := demand.calls.get(node):
            assert isinstance(operation, (Sum, Call))
            mapper.values[node : node + operation.width] = mapper.call(call)[: operation.width]
        elif isinstance(operation, Sum) and (wanted := demand.wanted(node, operation.width)):
            for place, bit in zip(wanted, mapper.sum(operation, *demand.merged(node), wanted), strict=True):
                mapper.values[node + place] = bit
    return mapper.skeleton, list(map(mapper.skeleton.wire, mapper.read(outputs)))


class _Mapper:
    def __init__(self, skeleton: Skeleton, values: list[int]) -> None:
        self.skeleton, self.values = skeleton, values  # the skeleton's literal for each node of the trace
        self._room = min(skeleton.limits.max_weight or _ENOUGH, _ENOUGH), min(skeleton.fan_in, _ENOUGH)

    def read(self, literals: Sequence[int]) -> list[int]:
        return [self.values[literal >> 1] ^ literal & 1 for literal in literals]

    def recipe(self, bits: int, truth: int) -> Recipe | None:
        return small_recipe(bits, truth, *self._room)

    def logic(self, group: Cone | Wide, is_final: bool) -> int:
        """A final bit is an output, and nothing else reads it."""
        literals = self.read(group.literals)
        if isinstance(group, Wide):
            return self._parity(literals) if group.is_xor else self._conjunction(literals)
        recipe = self.recipe(len(literals), group.truth)
        assert recipe
        if is_final and len(recipe.gates) > 1 and (short := wire_recipe(len(literals), group.truth, *self._room)):
            return self.skeleton.gate(short.result, [*literals, self.skeleton.gate(short.gates[0], literals)])
        return self.skeleton.follow(recipe, literals)

    def call(self, call: Call) -> list[int]:
        """A product or a quotient reads each bit so often that wires pay, unless every layer counts."""
        operands = self.read(call.operands)
        if call.job.function in ("multiply", "divide") and self.skeleton.limits.max_weight:
            operands = list(map(self.skeleton.wire, operands))
        return self.skeleton.hole(call.job, operands, call.width)

    def sum(self, operation: Sum, terms: dict[int, int], constant: int, wanted: list[int]) -> list[int]:
        weights: dict[int, int] = {}
        for node, weight in terms.items():
            literal = self.values[node]
            constant += weight * (literal & 1)
            weights[literal & ~1] = weights.get(literal & ~1, 0) + (-weight if literal & 1 else weight)
        weights = {literal: weight for literal, weight in weights.items() if weight and literal != FALSE}
        total, literals = Linear(tuple(weights.values()), constant), list(weights)
        if wanted != [top := operation.width - 1]:
            return total_bits(self.skeleton, total, literals, wanted)
        total = total if operation.signed else total._replace(bias=constant - (1 << top))
        return [at_least_zero(self.skeleton, total, literals) ^ operation.signed]

    def _parity(self, literals: list[int]) -> int:
        if recipe := _xor_recipe(len(literals), self._room[0], self.skeleton.fan_in):
            return self.skeleton.follow(recipe, literals)
        return self.skeleton.hole(Total(Shape((len(literals),), wraps=True), (0,)), literals, 1)[0]

    def _conjunction(self, literals: list[int]) -> int:
        """A tree that reads the latest bits last. Its one short gate goes first, where it costs no depth."""
        if 1 < len(literals) <= self.skeleton.fan_in:
            return self.skeleton.gate(Linear((1,) * len(literals), -len(literals)), literals)
        queue = sorted((self.skeleton.lateness(literal), literal) for literal in literals)
        take = (len(queue) - 2) % (self.skeleton.fan_in - 1) + 2
        while len(queue) > 1:
            taken = [heapq.heappop(queue)[1] for _ in range(take)]
            gate = self._conjunction(taken)
            heapq.heappush(queue, (self.skeleton.lateness(gate), gate))
            take = self.skeleton.fan_in
        return queue[0][1]


@cache
def _xor_recipe(bits: int, weight: int, fan_in: int) -> Recipe | None:
    if bits <= _WIDEST_XOR_FORM and (recipe := parity_recipe(bits)).fits(weight, fan_in):
        return recipe
    if bits > 3:
        return None
    truth = sum((row.bit_count() & 1) << row for row in range(1 << bits))
    return small_recipe(bits, truth, weight, min(fan_in, _ENOUGH))
