"""Finds the sums that are only one bit, such as a + b - 2[a + b >= 2], which would otherwise be added up in full."""

from limen.circuit.staircase import Staircase
from limen.logic.arithmetic import Addends
from limen.logic.network import TRUE

_LONGEST = 16  # addends; a longer sum is not worth remembering


class Steps:
    """Which literals are steps of which sums. These are facts about the network, so damage cannot falsify them."""

    def __init__(self) -> None:
        self._steps: dict[int, tuple[Addends, int, int]] = {}  # node -> a sum, a threshold, and the step's literal

    def add(self, literal: int, addends: Addends, threshold: int) -> None:
        if literal > TRUE and 1 < len(addends) <= _LONGEST:
            self._steps[literal >> 1] = addends, threshold, literal

    def bit_ends(self, addends: Addends, constant: int) -> tuple[int, int] | None:
        """The two values of a sum that is one other sum, or none, with steps of it, if they are neighbours."""
        if not 1 < len(addends) <= 2 * _LONGEST:
            return None
        if not (latest := self._steps.get(max([literal for _, literal in addends]) >> 1)):
            return None
        inner, jumps, rest = latest[0], [], {}
        for weight, literal in addends:
            own, threshold, step = self._steps.get(literal >> 1, (None, 0, 0))
            if own != inner:
                rest[literal] = weight
            elif literal == step:
                jumps.append((threshold, weight))
            else:
                jumps.append((threshold, -weight))
                constant += weight
        total, (unit, first) = sum([weight for weight, _ in inner]), inner[0]
        slope = (rest.get(first, 0) - rest.get(first ^ 1, 0)) // unit
        if rest != {literal ^ (slope < 0): abs(slope) * weight for weight, literal in inner if slope}:
            return None
        low, high = Staircase(0, total, slope, tuple(sorted(jumps)), constant - min(slope, 0) * total).ends()
        return (low, high) if high - low <= 1 else None
