"""A function of one integer sum that is linear between steps, such as the sum less twice its carry."""

from typing import NamedTuple

Jumps = tuple[tuple[int, int], ...]  # (threshold, height), by rising threshold


class Staircase(NamedTuple):
    """offset + slope * s + the height of each jump whose threshold s reaches, for s from `low` to `high`.

    Each threshold is above `low` and at most `high`.
    """

    low: int
    high: int
    slope: int
    jumps: Jumps
    offset: int = 0

    def ends(self) -> tuple[int, int]:
        """The least and greatest value. Between jumps it is linear, so they lie beside a jump or at an end."""
        level = self.offset
        values = [level + self.slope * self.low]
        for threshold, height in self.jumps:
            values += (level + self.slope * (threshold - 1), level + height + self.slope * threshold)
            level += height
        values.append(level + self.slope * self.high)
        return min(values), max(values)

    def levelled(self) -> "Staircase":
        """The same function with no slope, so that it needs only steps of the sum, and not the sum itself."""
        if not self.slope:
            return self
        heights = dict(self.jumps)
        rises = ((s, self.slope + heights.get(s, 0)) for s in range(self.low + 1, self.high + 1))
        jumps = tuple(jump for jump in rises if jump[1])
        return Staircase(self.low, self.high, 0, jumps, self.offset + self.slope * self.low)
