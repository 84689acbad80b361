"""Theorem 6.2's circuit: copy i of a gate reads all its cables through one multi-majority gate, the i-th of a row."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from limen.circuit.circuit import GATES, Circuit, Guarantee, Kind
from limen.circuit.draft import Draft, require_size
from limen.circuit.flat import flatten
from limen.reliability.candidates import MAX_CABLE_WIDTH, Candidate, Goal, least_width
from limen.reliability.replicas import Replicas, Source
from limen.reliability.tails import half_spoiled

RATE_LIMIT = 1 - math.sqrt(0.5)  # where a pair of gates is as likely to be spoiled as not


@dataclass
class _Group:
    """Gates of one layer that share a row of multi-majority gates, which vote on the cables of `wires`."""

    gates: list[int] = field(default_factory=list)
    wires: set[int] = field(default_factory=set)


def summation_candidate(circuit: Circuit, goal: Goal) -> Candidate | None:
    """Cables of `goal.width` wires, or else the narrowest that meet the goal, if any do."""
    source = Source(circuit)
    groups = _groups(source)
    paired = sum(len(group.gates) for group in groups if group.wires)
    alone = len(source.gates) - paired  # these read only inputs, which need no vote

    def bound(width: int) -> float:
        """A copy is wrong only if it or its multi-majority gate is damaged, and a gate if half of its copies are."""
        spoiled = partial(half_spoiled, width, fault_rate=goal.fault_rate)
        return min(1.0, paired * spoiled(gates_each=2) + alone * spoiled(gates_each=1))

    width = goal.width or least_width(bound, range(1, MAX_CABLE_WIDTH + 1, 2), goal.max_failure)
    if width is None:
        return None
    rows = len(source.gates) + sum(bool(group.wires) for group in groups)
    return Candidate(
        width * rows + source.voting_gates(goal.output_cables),
        Guarantee("summation", width, float(goal.fault_rate), bound(width)),
        partial(_build, source, groups, width, goal.output_cables),
    )


def add_multi_majorities(draft: Draft, counts: Sequence[int], width: int) -> list[range]:
    """Lemma 6.1, `width` times. For each form that counts a cable of `width` wires, its majority from every gate.

    Each count has a field of the sum to itself, biased so that its top bit is set from half of the width up.
    """
    bits = width.bit_length()
    places = range(0, bits * len(counts), bits)[::-1]
    total = draft.add(Kind.FORM, {count: 1 << place for count, place in zip(counts, places, strict=True)})
    field_bias = (1 << bits - 1) - (width + 1) // 2
    first = draft.add(Kind.SUMMATION, {total: 1}, sum(field_bias << place for place in places), copies=width)
    tops = [[draft.add(Kind.BIT, {first + i: 1}, place + bits - 1) for i in range(width)] for place in places]
    return [range(wires[0], wires[-1] + 1) for wires in tops]


def _groups(source: Source) -> list[_Group]:
    """Layer by layer. No group reads more wires than the widest gate does, so sharing raises no weight or fan-in."""
    wires_of = _wires_read(source)
    widest = max(map(len, wires_of.values()), default=0)
    depths: dict[int, int] = {}
    layers: defaultdict[int, list[_Group]] = defaultdict(lambda: [_Group()])
    for node, (kind, terms, _) in source.exposed.items():
        if kind == Kind.BIT:
            (gate,) = terms
            depths[node] = depths[gate]
        elif kind in GATES:
            wires = wires_of[node]
            depths[node] = 1 + max(map(depths.__getitem__, wires), default=0)
            layer = layers[depths[node]]
            if len(layer[-1].wires) + len(wires - layer[-1].wires) > widest:
                layer.append(_Group())
            layer[-1].gates.append(node)
            layer[-1].wires |= wires
    return [group for depth in sorted(layers) for group in layers[depth]]


def _wires_read(source: Source) -> dict[int, frozenset[int]]:
    """For each gate, the other gates' wires that its flat sum holds."""
    forms = {node: (terms, bias) for node, (kind, terms, bias) in source.exposed.items() if kind == Kind.FORM}

    @cache
    def wires(terms: tuple[tuple[int, int], ...]) -> frozenset[int]:
        return frozenset(node for node in flatten(dict(terms), 0, forms)[0] if node in source.exposed)

    return {gate: wires(tuple(source.exposed[gate].terms.items())) for gate in source.gates}


def _forms_read(source: Source, gates: list[int]) -> list[int]:
    """The exposed forms beneath these gates, in order."""
    forms, pending = set(), list(gates)
    while pending:
        for node in source.exposed[pending.pop()].terms:
            if node not in forms and node in source.exposed and source.exposed[node].kind == Kind.FORM:
                forms.add(node)
                pending.append(node)
    return sorted(forms)


def _build(source: Source, groups: list[_Group], width: int, output_cables: bool) -> Circuit:
    bits_of = defaultdict(list)
    for node, (kind, terms, _) in source.exposed.items():
        if kind == Kind.BIT:
            bits_of[next(iter(terms))].append(node)
    forms_of = [_forms_read(source, group.gates) for group in groups]
    _require_room(source, groups, forms_of, width)

    replicas = Replicas(source, width)
    for group, forms in zip(groups, forms_of, strict=True):
        # A wire that cancels out of every gate's sum has no vote, and so is left out of the forms' copies.
        voted: dict[int, range] = {}
        if wires := sorted(group.wires):
            majorities = add_multi_majorities(replicas.draft, [replicas.count(wire) for wire in wires], width)
            voted = dict(zip(wires, majorities, strict=True))
        for form in forms:
            voted[form] = replicas.copy(form, voted)
        for gate in group.gates:
            replicas.cables[gate] = replicas.copy(gate, voted)
            for bit in bits_of[gate]:
                replicas.cables[bit] = replicas.copy(bit, replicas.cables)
    return replicas.finish(output_cables)


def _require_room(source: Source, groups: list[_Group], forms_of: list[list[int]], width: int) -> None:
    """A long weight takes the room of a term for each 64 bits."""
    copied = [node for node in source.exposed.values() if node.kind != Kind.FORM]
    copied += [source.exposed[form] for forms in forms_of for form in forms]
    votes = sum(len(group.wires) + 1 for group in groups if group.wires)  # a multi-majority gate and its bits
    counted = len(set(source.voted_outputs).union(*(group.wires for group in groups)))
    weight_bits = sum(math.comb(len(group.wires), 2) for group in groups) * width.bit_length()
    terms = sum(len(node.terms) for node in copied) + votes + counted
    require_size(width * (len(copied) + votes), width * terms + weight_bits // 64)
