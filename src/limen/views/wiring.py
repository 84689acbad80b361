"""The wires to draw for a small circuit. A sum that several gates have in common is drawn once."""

from collections import Counter

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.flat import flatten

_SHORTEST_SHARED = 3

Wiring = dict[int, tuple[Terms, int]]  # node -> (terms, bias), sources first; a shared sum is a negative node
_Sum = frozenset[tuple[int, int]]


def wiring(circuit: Circuit) -> Wiring:
    """It looks at the flat sums, so the picture does not depend on how a file happens to store them."""
    forms: Wiring = {}
    flat: Wiring = {}
    for nodes, kind, terms, bias in circuit.runs():
        if kind == Kind.FORM:
            forms |= dict.fromkeys(nodes, (terms, bias))
        elif kind != Kind.INPUT:
            flat |= dict.fromkeys(nodes, flatten(terms, bias, forms))
    readers = Counter(frozenset(terms.items()) for terms, _ in flat.values())
    parts = {total: _longest_part(total, list(readers)[:i]) for i, total in enumerate(readers)}
    readers.update(part for part, _ in parts.values())
    longer = [total for total, (part, _) in parts.items() if len(total) > len(part)]  # than a part's mere negation
    shared = {total: ~i for i, total in enumerate(longer) if readers[total] > 1 and len(total) >= _SHORTEST_SHARED}
    drawn: Wiring = {}
    for node, (terms, bias) in flat.items():
        part, sign = parts[total := frozenset(terms.items())]
        own = dict(sorted(total - _times(sign, part))) | ({shared[part]: sign} if part else {})
        if total in shared:
            drawn.setdefault(shared[total], (own, 0))
        drawn[node] = ({shared[total]: 1} if total in shared else own, bias)
    return drawn


def _longest_part(total: _Sum, earlier: list[_Sum]) -> tuple[_Sum, int]:
    """The longest earlier sum that `total` adds or subtracts whole, if any, and its sign."""
    signed = {1: total, -1: _times(-1, total)}
    found = [(part, s) for part in earlier for s in signed if len(part) >= _SHORTEST_SHARED and part <= signed[s]]
    return max(found, key=lambda pair: len(pair[0]), default=(frozenset(), 1))


def _times(sign: int, total: _Sum) -> _Sum:
    return frozenset((source, sign * weight) for source, weight in total)
