"""A circuit as a network of majority and XOR nodes, exact for weights of any size."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.ranges import Ranges
from limen.garbage import without_collection
from limen.logic.arithmetic import Addends, at_least, condense, twos_complement
from limen.logic.network import FALSE, Network
from limen.logic.steps import Steps

# (equal wires, the gate of each, the literal that they compute) -> the literal that readers see on each.
# A wire is its gate's own node, or a BIT node of a summation gate.
Damage = Callable[[range, Sequence[int], int], Iterable[int]]

_LONG_SUM = 128  # past this, a form is worth adding up even for one reader


@without_collection()
def lower(circuit: Circuit, network: Network, inputs: Iterable[int], damage: Damage | None = None) -> list[int]:
    """Add the circuit to the network, and return the literal of each node that is a wire or a constant.

    Each form is added up once. Equal gates share their logic, but `damage` sees every gate apart.
    """
    unused_inputs, is_shared = iter(inputs), circuit.is_shared.tolist()
    literals: list[int] = []
    forms: dict[int, tuple[Addends, int]] = {}
    ranges = Ranges()  # without them, nested forms would gain a bit each
    steps, has_forms = Steps(), Kind.FORM in circuit.kinds
    summations: dict[int, list[int]] = {}
    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.INPUT:
            literals += islice(unused_inputs, len(nodes))
            continue
        if kind == Kind.BIT:
            (gate,) = terms
            literal = summations[gate][min(bias, len(summations[gate]) - 1)]
            literals += damage(nodes, [gate] * len(nodes), literal) if damage else [literal] * len(nodes)
            continue
        addends, constant = _sum(terms, bias, literals, forms)
        if kind == Kind.FORM:
            low, high = ranges.add_forms(nodes, terms, bias)
            if ends := steps.bit_ends(addends, constant):
                addends, constant = condense(network, addends, constant, *ends)
            elif is_shared[nodes[0]] or len(addends) > _LONG_SUM:
                addends, constant = condense(network, addends, constant, low, high)
            forms |= dict.fromkeys(nodes, (addends, constant))
            literals += [int(bias == 1)] * len(nodes)  # read only where the form is a constant output
        elif kind == Kind.SUMMATION:
            summations |= dict.fromkeys(nodes, twos_complement(network, addends, constant))
            literals += [FALSE] * len(nodes)
        else:
            literal = at_least(network, addends, -constant)
            if has_forms:
                steps.add(literal, addends, -constant)
            if damage and kind == Kind.THRESHOLD:
                literals += damage(nodes, nodes, literal)
            else:
                literals += [literal] * len(nodes)
    return literals


def _sum(
    terms: Terms, constant: int, literals: list[int], forms: dict[int, tuple[Addends, int]]
) -> tuple[Addends, int]:
    """A node's sum over literals. Equal literals merge, so an undamaged cable is as cheap as one wire."""
    signed: Iterable[tuple[int, int]] = zip(terms.values(), map(literals.__getitem__, terms), strict=True)
    if not forms.keys().isdisjoint(terms):
        signed = []
        for source, factor in terms.items():
            if source in forms:
                addends, offset = forms[source]
                signed += addends if factor == 1 else [(factor * weight, literal) for weight, literal in addends]
                constant += factor * offset
            else:
                signed.append((factor, literals[source]))
    merged: dict[int, int] = {}
    for weight, literal in signed:
        if literal & 1:
            constant, weight, literal = constant + weight, -weight, literal ^ 1
        merged[literal] = merged[literal] + weight if literal in merged else weight
    merged.pop(FALSE, None)
    positive = []
    for literal, weight in merged.items():
        if weight > 0:
            positive.append((weight, literal))
        elif weight:
            positive.append((-weight, literal ^ 1))
            constant += weight
    return positive, constant
