"""How much of some columns one gate can read, within the limits on weight and fan-in."""

import numpy as np
from numpy.typing import NDArray

from limen.constructions.arithmetic.columns import Shape
from limen.constructions.plan import Budget

Costs = NDArray[np.float64]  # gates, or infinity where the limits forbid
Indices = NDArray[np.int64]


class Reach:
    def __init__(self, shape: Shape, budget: Budget) -> None:
        self.shape, self.budget = shape, budget
        self.greatest_carry = max(shape.carries)
        self.useful_layers = self.greatest_carry.bit_length() + 2  # for peeling a carry
        self.weight_bits = min(budget.weight.bit_length(), 2 * shape.width + self.useful_layers)
        self._wires = np.cumsum([0, *shape.heights])
        self._ends = np.maximum.accumulate([0, *(i + 1 if height else 0 for i, height in enumerate(shape.heights))])
        self.longest = min(self.weight_bits + shape.width - int(self._ends[-1]), shape.width)
        carries = np.array(shape.carries)
        self.carry_wires = carries + ((carries > 1) | (np.array(shape.estimates) > 0))  # at most, however it is peeled

    def heaviest(self, shift: int) -> int:
        """The largest step that may weigh 2^shift times as much."""
        return min(self.budget.weight >> min(shift, self.budget.weight.bit_length()), self.greatest_carry)

    def weighs(self, start: Indices | int, stop: Indices | int, shift: int = 0) -> NDArray[np.bool_]:
        """Whether one gate can weigh these columns, 2^shift times over. Empty columns at the top need no weight."""
        span = np.maximum(self._ends[stop] - start, 1)
        return np.asarray(span + shift + self.shape.repeats <= self.weight_bits)

    def wires(self, start: Indices | int, stop: Indices | int) -> Indices:
        return np.asarray(self._wires[stop] - self._wires[start])

    def reads(
        self, start: Indices | int, stop: Indices | int, more_wires: Costs | Indices | int = 0
    ) -> NDArray[np.bool_]:
        """Whether one gate can read these columns, and so many more wires."""
        return self.weighs(start, stop) & (self.wires(start, stop) + more_wires <= self.budget.fan_in)

    def wires_with_carry(self, start: Indices, stop: Indices) -> Indices:
        return np.asarray(self.wires(start, stop) + self.carry_wires[start])
