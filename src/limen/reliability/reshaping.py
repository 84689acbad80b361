"""Other circuits of the same function, whose gates may be cheaper to protect."""

from collections.abc import Iterator
from typing import NamedTuple

from limen.circuit.circuit import MAX_NODES, Circuit, Kind
from limen.circuit.draft import Draft
from limen.circuit.limits import Limits
from limen.circuit.rewrites import prune
from limen.reliability.candidates import Goal
from limen.reliability.fused import and_width


class _Style(NamedTuple):
    adder: str | None
    weight: int
    fan_in: int
    rate_limit: float  # from here up, such gates cost more to protect than they save


_STYLES = [
    _Style("pairwise", 1, 2, 0.5),
    _Style("majority", 1, 3, 0.25),
    _Style("weighted", 2, 4, 0.06),
    _Style(None, 4, 9, 0.002),
    _Style(None, 16, 32, 0.0001),
]
_WIDEST_AND = 32
_MOST_TIMES_OTHER = 4  # no shape is so much cheaper to protect than another that it makes up for this many gates


def reshaped(
    circuit: Circuit, goal: Goal, max_depth: int | None, inputs_are_free: bool, narrow: bool
) -> Iterator[Circuit]:
    """The circuit's function built afresh in narrow gates if that is known, and with `narrow` its own logic too."""
    styles = [style for style in _STYLES if goal.fault_rate < style.rate_limit]
    widths = _and_widths(goal, circuit.gates + 1)
    most_gates = MAX_NODES // widths.get(2, 1)
    # A gate joins at most `fan_in` signals into one, so too many inputs rule a style out before it is planned.
    roomy = [style for style in styles if circuit.origin and circuit.input_count <= 1 + most_gates * (style.fan_in - 1)]
    if not narrow and not roomy:
        return
    from limen.synthesis.narrowing import Narrowing  # only now, so that a refusal does not wait for Numba
    from limen.synthesis.rebuilding import rebuilder, rebuilt

    narrowing = Narrowing(circuit, inputs_are_free) if narrow else None
    if narrowing and not max_depth:
        most_gates = min(most_gates, _MOST_TIMES_OTHER * narrowing.most_gates() + 100)
    if roomy and (planner := rebuilder(circuit)):
        for style in roomy:
            if found := rebuilt(circuit, planner, Limits(max_depth, style.weight, style.fan_in), most_gates):
                most_gates = min(most_gates, _MOST_TIMES_OTHER * found.gates + 100)
                yield found
    if not narrowing:
        return
    # A tree of ANDs with fan-in f has f / (f - 1) cables for each leaf.
    widest = min(widths, key=lambda fan_in: widths[fan_in] * fan_in / (fan_in - 1), default=2)
    yield from filter(None, (narrowing.circuit(style.adder, widest, most_gates) for style in styles if style.adder))


def _and_widths(goal: Goal, gates: int) -> dict[int, int]:
    """For each fan-in that is worth a look, the width of cable in a circuit of so many ANDs."""
    fan_ins = range(2, min(max(int(0.6 / goal.fault_rate), 3), _WIDEST_AND + 1))
    return {fan_in: width for fan_in in fan_ins if (width := and_width(goal, gates, fan_in))}


def with_buffered_inputs(circuit: Circuit) -> Circuit:
    """Each input is read through a gate. Hardened, those become its cable: gates that each sample the input once."""
    draft = Draft()
    placed: list[int] = []
    for nodes, kind, terms, bias in circuit.runs():
        for _ in nodes:
            node = draft.add(kind, {placed[source]: weight for source, weight in terms.items()}, bias)
            placed.append(draft.add(Kind.THRESHOLD, {node: 1}, -1) if kind == Kind.INPUT else node)
    return prune(draft.finish(circuit.inputs, circuit.outputs, [2 * placed[n] for n in circuit.output_nodes.tolist()]))
