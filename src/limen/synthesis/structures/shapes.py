"""The nets that one piece of logic gives, with more or fewer of its parts built afresh."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from limen.circuit.circuit import Circuit
from limen.constructions.arithmetic.columns import Shape, in_columns
from limen.constructions.arithmetic.summing import sum_plan
from limen.constructions.plan import Budget, on_wires
from limen.synthesis.covering import cells_of
from limen.synthesis.mapping.mapper import WIDEST
from limen.synthesis.net import Net
from limen.synthesis.structures.adders import with_whole_adders
from limen.synthesis.structures.cells import Block, net_of
from limen.synthesis.structures.comparisons import comparison_blocks
from limen.synthesis.structures.hastening import hastened
from limen.synthesis.structures.logic import Logic
from limen.synthesis.structures.splitting import split
from limen.synthesis.structures.sums import find_sums
from limen.synthesis.structures.tables import table_blocks

_MUCH = 0.02


class Shapes:
    def __init__(self, logic: Logic, budget: Budget) -> None:
        self._logic, self._budget = logic, budget
        self.cells = cells_of(logic.network.table(), logic.outputs, with_adders=True)
        self.cells = with_whole_adders(logic, self.cells)
        self._sums = list(find_sums(self.cells, logic.outputs))

    def net(self, blocks: Sequence[Block] = ()) -> Net:
        """A block's weights add up where it reads a wire twice, so a few gates may need splitting."""
        net = net_of(self._logic, self.cells, [*blocks, *self._comparisons], self._budget)
        return split(net, self._budget._replace(depth=2))

    def hastened(self, layers: int) -> Logic:
        return hastened(self._logic.of_cells(self.cells), min(self._budget.fan_in, WIDEST), layers)

    def sum_blocks(self, depth: int, at_any_cost: bool = False) -> list[Block]:
        """Sums within a depth. An adder costs about one gate as it is, since its readers take its sum bit in."""
        blocks = []
        for total in self._sums:
            repeats = len({literal >> 1 for literal in total.literals}) < len(total.literals)
            shape, budget = Shape(tuple(map(len, total.columns)), True, repeats), self._budget._replace(depth=depth)
            if (plan := sum_plan(shape, budget)) and (at_any_cost or plan.gates <= total.adders + 1):
                circuit = _sum_circuit(shape, budget, tuple(total.digits))
                blocks.append(Block(circuit, total.literals, tuple(total.digits.values())))
        return blocks

    def table_blocks(self, depth: int, late: Sequence[int] | None = None) -> list[Block]:
        """Tables for the outputs where they pay, or else at any cost for those at the positions `late`."""
        outputs = self._logic.outputs if late is None else [self._logic.outputs[position] for position in late]
        roots, budget = [output >> 1 for output in outputs], self._budget._replace(depth=depth)
        return list(table_blocks(self.cells, roots, budget, at_any_cost=late is not None))

    def is_much(self, blocks: Sequence[Block]) -> bool:
        """Whether they stand in for enough of the logic to be worth trying in more than one way."""
        return _MUCH * len(self.cells) < sum(len(block.literals) for block in blocks)

    @cached_property
    def _comparisons(self) -> list[Block]:
        return list(comparison_blocks(self._logic, self.cells, self._budget))


@lru_cache(256)
def _sum_circuit(shape: Shape, budget: Budget, places: tuple[int, ...]) -> Circuit:
    plan = sum_plan(shape, budget)
    assert plan
    return on_wires(
        lambda builder, bits: [*map(plan.make(builder, in_columns(bits, shape)).__getitem__, places)],
        [sum(shape.heights)],
    )
