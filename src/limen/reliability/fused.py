"""Cables without voters: each copy of a gate reads every wire of its cables, so its own threshold is the vote."""

from functools import lru_cache, partial

import numpy as np

from limen.circuit.circuit import Kind, Terms
from limen.circuit.draft import Draft
from limen.reliability.candidates import MAX_CABLE_WIDTH, Goal, least_width
from limen.reliability.hazards import Hazards, hazards_of
from limen.reliability.method import Method, Places, add_count
from limen.reliability.shapes import Shape, Values
from limen.reliability.tails import weighted_tails


class Fused(Method):
    name = "fused"
    choices = range(1, MAX_CABLE_WIDTH + 1)
    reading_is_free = True

    def rate_limit(self, shape: Shape) -> float:
        return min(0.5, max(map(_rate_limit, hazards_of(shape)), default=0.5))

    def risk(self, shape: Shape, width: int) -> float:
        return fused_risk(shape, self.fault_rate, width)

    def add_form(self, draft: Draft, places: Places, terms: Terms, bias: int, width: int) -> int:
        """A form that is `width` times the node's value, while nothing is damaged."""
        scale = 1 if self.survey.is_reliable(terms) else width
        scaled = {places[s]: weight * scale if s in self.survey.reliable else weight for s, weight in terms.items()}
        return draft.add(Kind.FORM, scaled, bias * scale)

    def add_gate(self, draft: Draft, places: Places, gate: int, terms: Terms, bias: int, reads: int, wires: int) -> int:
        _, threshold = _best_threshold(self.survey.shape_of[gate], self.fault_rate, reads)
        return draft.add(Kind.THRESHOLD, {self.add_form(draft, places, terms, bias, reads): 1}, -threshold, wires)

    def add_reading(self, draft: Draft, first: int, width: int) -> int:
        return add_count(draft, first, width)


def fused_risk(shape: Shape, rate: float, width: int) -> float:
    return _best_threshold(shape, rate, width)[0]


def and_width(goal: Goal, gates: int, fan_in: int) -> int | None:
    """The width of cable that meets the goal in a circuit of so many ANDs."""
    risk = partial(fused_risk, Shape(((1, fan_in),), Values(-fan_in, 0, 0)), goal.fault_rate)
    return least_width(risk, Fused.choices, goal.max_failure / gates)


@lru_cache(maxsize=65_536)
def _best_threshold(shape: Shape, rate: float, width: int) -> tuple[float, int]:
    """The least risk, and the threshold on the scaled sum that has it."""
    options = [hazards for hazards in hazards_of(shape) if rate < _rate_limit(hazards)] or hazards_of(shape)
    return min((_least_risk(hazards, rate, width) for hazards in options), default=(0.0, 0))


def _least_risk(hazards: Hazards, rate: float, width: int) -> tuple[float, int]:
    """The threshold lies `slack` units under the least true sum: more spares the true patterns, less the false."""
    slacks = np.arange(width * hazards.gap)
    risks = np.zeros(len(slacks))
    for cables, sets, true_margin, false_margin in hazards.cases:
        needs = [] if true_margin is None else [width * true_margin + slacks + 1]
        needs += [] if false_margin is None else [width * false_margin - slacks]
        need = np.min(needs, axis=0)  # on the same cables, the smaller push includes the larger
        tails = weighted_tails([(weight, count * width) for weight, count in cables], rate, int(need.max()) + 1)
        risks += np.minimum(float(sets) * np.minimum(tails[need], 1), 1)
    slack = int(risks.argmin())
    return float(risks[slack]), width * hazards.least_true - slack * hazards.unit


def _rate_limit(hazards: Hazards) -> float:
    """The average damage on a true pattern and on a false one must together fall short of their distance."""
    heaviest_true: dict[int, int] = {}
    heaviest_false: dict[int, int] = {}
    for cables, _, true_margin, false_margin in hazards.cases:
        total = sum(weight * count for weight, count in cables)
        for margin, heaviest in ((true_margin, heaviest_true), (false_margin, heaviest_false)):
            if margin is not None:
                heaviest[margin] = max(heaviest.get(margin, 0), total)
    return min(
        (above + below) / (up + down) if up + down else 1.0
        for above, down in heaviest_true.items()
        for below, up in heaviest_false.items()
    )
