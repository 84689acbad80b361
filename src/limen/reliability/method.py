"""What the methods that keep to threshold gates share: each wire becomes a cable, of which most wires are right."""

from abc import ABC, abstractmethod
from collections import defaultdict
from functools import partial
from itertools import filterfalse

from limen.circuit.circuit import Circuit, Guarantee, Kind, Terms
from limen.circuit.draft import Draft, require_size
from limen.reliability.candidates import MAX_CABLE_WIDTH, Candidate, Goal
from limen.reliability.shapes import Shape, Survey
from limen.reliability.widths import Sizing, Widths

Places = dict[int, int]  # for each source of a node, what stands for it


class Method(ABC):
    name: str
    choices: range  # of width
    reading_is_free: bool  # in gates

    def __init__(self, survey: Survey, fault_rate: float) -> None:
        self.survey, self.fault_rate = survey, fault_rate

    @abstractmethod
    def rate_limit(self, shape: Shape) -> float:
        """Below this fault rate, wide enough cables make such a gate as safe as one likes."""

    @abstractmethod
    def risk(self, shape: Shape, width: int) -> float:
        """A bound on the chance that such a gate is the first to go wrong, on any input."""

    @abstractmethod
    def add_form(self, draft: Draft, places: Places, terms: Terms, bias: int, width: int) -> int:
        """Add what stands for a form, for the gates that read `width` wires of each cable."""

    @abstractmethod
    def add_gate(self, draft: Draft, places: Places, gate: int, terms: Terms, bias: int, reads: int, wires: int) -> int:
        """Add a gate's cable, and return its first wire."""

    @abstractmethod
    def add_reading(self, draft: Draft, first: int, width: int) -> int:
        """Add what stands for a cable, for the gates that read `width` wires of it."""

    def least_terms(self, widths: Widths) -> int:
        """Each wire of a cable is stored once as a reader and once as a source."""
        return 2 * int(widths.cables.sum())

    def gate_count(self, widths: Widths) -> int:
        """Without the outputs' votes."""
        return int(widths.cables.sum()) + (0 if self.reading_is_free else int(widths.reads.sum()))

    def candidate(self, goal: Goal, tailored: bool, most_gates: int) -> Candidate | None:
        """As in the paper, with one width and a vote on each output, or else with no wire to spare."""
        choices = range(1, min(most_gates, MAX_CABLE_WIDTH) + 1, self.choices.step)
        sizing, votes = Sizing(self.survey, self.risk, choices, goal), goal.output_cables or not tailored
        own = sizing.tailored(votes, self.reading_is_free) if tailored else None
        # Sharing out the risk equally is not always best, so one width for all may still win, if it is below the mean.
        most_wires = min(most_gates, int(own.cables.sum())) if own else most_gates
        even = sizing.uniform(votes, most_wires // max(len(self.survey.shape_of), 1))
        if not (widths := min(filter(None, [own, even]), key=self.gate_count, default=None)):
            return None
        gates = self.gate_count(widths) + len(self.survey.output_gates) * (votes and not goal.output_cables)
        guarantee = Guarantee(self.name, int(widths.cables.max(initial=1)), self.fault_rate, widths.bound)
        depth = self.survey.depth * (1 if self.reading_is_free else 2)
        return Candidate(gates, guarantee, partial(self._apply, widths, goal.output_cables), depth)

    def _apply(self, widths: Widths, output_cables: bool) -> Circuit:
        source, reliable, draft = self.survey.circuit, self.survey.reliable, Draft()
        require_size(self.gate_count(widths), self.least_terms(widths))
        reads = dict(zip(self.survey.shape_of, widths.reads.tolist(), strict=True))
        wires = dict(zip(self.survey.shape_of, widths.cables.tolist(), strict=True))
        nodes = [(node, kind, terms, bias) for run, kind, terms, bias in source.runs() for node in run]
        read_at: dict[int, set[int]] = defaultdict(set)
        for node, _, terms, _ in reversed(nodes):
            for read in filterfalse(reliable.__contains__, terms):
                read_at[read] |= {reads[node]} if node in reads else read_at[node]

        firsts: dict[int, int] = {}
        readings: dict[tuple[int, int], int] = {}

        def places(terms: Terms, width: int) -> Places:
            return {read: firsts[read] if read in reliable else readings[read, width] for read in terms}

        for node, kind, terms, bias in nodes:
            if node in reliable:
                firsts[node] = draft.add(kind, {firsts[read]: weight for read, weight in terms.items()}, bias)
            elif node in reads:
                firsts[node] = self.add_gate(
                    draft, places(terms, reads[node]), node, terms, bias, reads[node], wires[node]
                )
                readings |= {
                    (node, width): self.add_reading(draft, firsts[node], width) for width in sorted(read_at[node])
                }
            else:
                for width in sorted(read_at[node]):
                    readings[node, width] = self.add_form(draft, places(terms, width), terms, bias, width)
        for gate in self.survey.output_gates if widths.vote else ():
            ones = {add_count(draft, firsts[gate], widths.vote): 1}
            firsts[gate] = draft.add(Kind.READER if output_cables else Kind.THRESHOLD, ones, majority_bias(widths.vote))
        return draft.finish(source.inputs, source.outputs, [2 * firsts[n] for n in source.output_nodes.tolist()])


def add_count(draft: Draft, first: int, width: int) -> int:
    """The form that counts the ones among consecutive wires."""
    return draft.add(Kind.FORM, dict.fromkeys(range(first, first + width), 1))


def majority_bias(width: int) -> int:
    return -(width // 2 + 1)
