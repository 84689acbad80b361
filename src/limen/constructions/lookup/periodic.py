"""Symmetric functions that repeat, such as the count modulo 3: peel off the whole periods, and read what is left."""

from collections.abc import Iterator, Sequence

import numpy as np

from limen.circuit.builder import Builder
from limen.circuit.form import Bit
from limen.constructions.arithmetic.peeling import cheapest_steps, peel, step_gates
from limen.constructions.lookup.line import Edges, Values, edges_of, read_off, values_of
from limen.constructions.plan import Budget, Plan


def periodic_plans(bits: int, edges: Edges, budget: Budget) -> Iterator[Plan]:
    values = values_of(edges, bits + 1)
    if not (period := _period(values)):
        return
    # Shifted so that a period starts at an edge, and inverted so that it starts with 0, it ends with a free run.
    offset = period - edges_of(values[: period + 1])[-1]
    cycle = np.roll(values[:period], offset)
    reading, periods = edges_of(cycle ^ cycle[0]), (bits + offset) // period
    reading_depth = 1 if len(reading) == 1 else 2
    steps = cheapest_steps(periods, budget.depth - reading_depth, budget.weight // period)
    if not steps:
        return

    def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        count = builder.sum(bits) + offset
        bit = read_off(builder, count - period * peel(builder, count, period, periods, steps), reading)
        return [1 - bit if cycle[0] else bit]

    gates = step_gates(periods, steps) + len(reading) // 2 + 1
    yield Plan("periodic", make, gates, len(steps) + reading_depth, period * steps[0], bits)


def _period(values: Values) -> int | None:
    """The least period, if it fits in twice. The first half of the values then recurs there first."""
    text = values.tobytes()
    period = text.find(text[: (len(text) + 1) // 2], 1)
    return period if period > 1 and text[period:] == text[:-period] else None
