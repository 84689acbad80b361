"""Nodes that only compare a count with a constant, each as one gate on what is counted. A voter is the plainest case.

Simulation suggests the constant. The adders' equation restates the count in the few wires that leave them, so the
proof by SAT need only look at the logic near the end.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from limen.constructions.lookup.threshold import one_gate
from limen.constructions.plan import Budget, on_wires
from limen.logic.arithmetic import at_least
from limen.logic.network import FALSE, Network
from limen.proof.solver import Solver
from limen.synthesis.net import Gate, merged_terms, plain_gate
from limen.synthesis.structures.cells import Block
from limen.synthesis.structures.cones import Cells, cone_of, evaluated, literals_of
from limen.synthesis.structures.logic import Logic
from limen.synthesis.structures.networks import Group, adders_in, count_uses, groups_of
from limen.synthesis.structures.twins import definitions_of, may_differ

_FEWEST_ADDERS = 6
_MOST_VALUES = 4096  # of a count, since the vectors must meet those on both sides of the constant
_VECTORS_PER_VALUE = 16
_CONFLICTS = 20_000
_MOST_FAILURES = 4


def comparison_blocks(logic: Logic, cells: Cells, budget: Budget) -> Iterator[Block]:
    adders = [adder for adder in adders_in(cells) if None not in adder.results[1:]]  # a lone XOR counts nothing
    readers, outputs = defaultdict(list), {output >> 1 for output in logic.outputs}
    for node, cell in cells.items():
        for literal in cell.literals:
            readers[literal >> 1].append(node)
    claims = []
    for group, _ in groups_of(adders, count_uses(cells, logic.outputs, adders)):
        if len(group) < _FEWEST_ADDERS or 2 ** max(place for place, _ in group.values()) > _MOST_VALUES:
            continue
        inner, (terms, bias) = _inner_nodes(group, cells, readers), _equation(group, logic.network)
        operands = {literal >> 1 for adder in group for literal in adder.operands}
        count = plain_gate({node: w for node, w in terms.items() if node in operands and node not in inner}, bias)
        if count.terms and count.fits(budget) and count.high - count.low < _MOST_VALUES:
            leaving = [(abs(w), 2 * node + (w > 0)) for node, w in terms.items() if node not in count.terms]
            offset = sum(max(w, 0) for node, w in terms.items() if node not in count.terms)
            roots = [node for node in inner if node in outputs or any(reader not in inner for reader in readers[node])]
            for result, least in _guesses(cells, roots, count):
                claims.append((result, count, least, at_least(logic.network, leaving, least + offset)))
    solver, failures = Solver(definitions_of(logic.network) if claims else {}), 0
    for result, count, least, restated in claims:
        if failures < _MOST_FAILURES and may_differ(solver, result, restated, _CONFLICTS) is False:
            make = partial(one_gate, [*count.terms.values()], least - count.bias)
            yield Block(on_wires(make, [len(count.terms)]), literals_of([*count.terms]), (result,))
        else:
            failures += 1


def _equation(group: Group, network: Network) -> tuple[dict[int, int], int]:
    """A sum that is always 0. A result that no cell gives becomes a node of the network."""
    weighted = []
    for (operands, results), (place, is_negative) in group.items():
        scale = (-1 if is_negative else 1) << place
        weighted += [(literal, scale) for literal in operands]
        weighted += [(result or network.xor(*operands), -scale << i) for i, result in enumerate(results)]
    return merged_terms(weighted, 0)


def _inner_nodes(group: Group, cells: Cells, readers: Mapping[int, list[int]]) -> dict[int, None]:
    """The adders' results, and the cells that follow from those and from the adders' operands."""
    found = [literal >> 1 for adder in group for literal in adder.results if literal]
    inner, operands = dict.fromkeys(found), {FALSE, *(literal >> 1 for adder in group for literal in adder.operands)}
    for node in found:
        for reader in readers[node]:
            sources = (literal >> 1 for literal in cells[reader].literals)
            if reader not in inner and all(source in inner or source in operands for source in sources):
                inner[reader] = None
                found.append(reader)
    return inner


def _guesses(cells: Cells, roots: Sequence[int], count: Gate) -> Iterator[tuple[int, int]]:
    """The literals of roots that seem to be 1 from some least value of the count up, and that value."""
    random, vectors = np.random.default_rng(0), _VECTORS_PER_VALUE * (count.high - count.low + 1)
    densities = random.random(vectors, np.float32)
    leaves = {node: (random.random(vectors, np.float32) < densities) ^ (w < 0) for node, w in count.terms.items()}
    totals = np.asarray(count.bias + sum(weight * leaves[node] for node, weight in count.terms.items()))
    cone = cone_of(cells, roots, [*leaves])
    if {literal >> 1 for cell in cone.values() for literal in cell.literals} <= {FALSE, *cone, *leaves}:
        truths = evaluated(cone, leaves)
        for literal in (2 * root + inverted for root in roots for inverted in (0, 1)):
            is_one = np.broadcast_to(truths[literal >> 1] ^ bool(literal & 1), totals.shape)
            if is_one.any() and not is_one.all() and totals[is_one].min() > totals[~is_one].max():
                yield literal, int(totals[is_one].min())
