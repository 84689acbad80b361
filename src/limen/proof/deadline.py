"""The time limit."""

import math
import time


class OutOfTime(Exception):
    """A method has used up its share."""


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def within(self, seconds: float) -> "Deadline":
        """A share of the time that is left."""
        return Deadline(min(seconds, self.left))

    def expire(self) -> None:
        self._end = -math.inf

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime
