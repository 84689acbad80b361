"""What the hardening methods share: the choice of a cable's width, and the votes on the outputs."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import replace
from functools import cache

from limen.circuit.circuit import Circuit, Guarantee, Kind, Terms
from limen.circuit.draft import Draft, require_size
from limen.reliability.shapes import Shape, Survey
from limen.reliability.tails import half_or_more

MAX_CABLE_WIDTH = 50_000


class Method(ABC):
    """Replaces each gate's wire with a cable of wires, of which most are right."""

    name: str
    widths: range
    gates_per_wire: int

    def __init__(self, survey: Survey, fault_rate: float) -> None:
        self.survey, self.fault_rate = survey, fault_rate

    @abstractmethod
    def rate_limit(self, shape: Shape) -> float:
        """Below this fault rate, wide enough cables make such a gate as safe as one likes."""

    @abstractmethod
    def risk(self, shape: Shape, width: int) -> float:
        """A bound on the chance that such a gate is the first to go wrong, on any input."""

    @abstractmethod
    def add_node(self, draft: Draft, placed: list[int], node: int, terms: Terms, bias: int, width: int) -> int:
        """Add what stands for a gate, or for a form that reads gates. The result becomes `placed[node]`."""

    @abstractmethod
    def cable_sum(self, draft: Draft, place: int, width: int) -> int:
        """The form that counts the ones on a gate's cable."""

    def failure_bound(self, width: int) -> float:
        """A union over the gates and the outputs' votes."""
        gates = sum(count * self.risk(shape, width) for shape, count in self.survey.shapes.items())
        return min(1.0, gates + len(self.survey.output_gates) * half_or_more(width, self.fault_rate))

    def least_width(self, max_failure: float) -> int | None:
        is_enough = cache(lambda index: self.failure_bound(self.widths[index]) <= max_failure)
        last = 0
        while not is_enough(last):
            if last == len(self.widths) - 1:
                return None
            last = min(2 * last + 1, len(self.widths) - 1)
        found = bisect_left(range(last), True, lo=last // 2, key=is_enough)
        # Thresholds are whole numbers, so the bound falls in a sawtooth, and a narrower cable may do too.
        return self.widths[next(filter(is_enough, range(max(found - 4, 0), found + 1)))]

    def gate_count(self, width: int) -> int:
        """Without the outputs' votes."""
        return len(self.survey.shape_of) * width * self.gates_per_wire

    def least_terms(self, width: int) -> int:
        """Each wire of a cable is stored once as a reader and once as a source."""
        return 2 * len(self.survey.shape_of) * width

    def apply(self, width: int, output_cables: bool) -> Circuit:
        source, draft = self.survey.circuit, Draft()
        require_size(self.gate_count(width), self.least_terms(width))
        placed: list[int] = []
        for nodes, kind, terms, bias in source.runs():
            for node in nodes:
                if node in self.survey.reliable:
                    placed.append(draft.add(kind, {placed[s]: weight for s, weight in terms.items()}, bias))
                else:
                    placed.append(self.add_node(draft, placed, node, terms, bias, width))
        for gate in self.survey.output_gates:
            ones = {self.cable_sum(draft, placed[gate], width): 1}
            placed[gate] = draft.add(Kind.READER if output_cables else Kind.THRESHOLD, ones, majority_bias(width))
        hardened = draft.finish(source.inputs, source.outputs, [2 * placed[n] for n in source.output_nodes.tolist()])
        return replace(hardened, guarantee=Guarantee(self.name, width, self.fault_rate, self.failure_bound(width)))


def add_count(draft: Draft, first: int, width: int) -> int:
    """The form that counts the ones among consecutive wires."""
    return draft.add(Kind.FORM, dict.fromkeys(range(first, first + width), 1))


def majority_bias(width: int) -> int:
    return -(width // 2 + 1)
