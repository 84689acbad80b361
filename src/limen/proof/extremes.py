"""Turns a test of whether a shared sum is at its greatest or least into an AND, which is all that it is.

Wide AND gates often share a running sum. Lowered as it stands, that is a counter, which a solver finds hard.
"""

from limen.circuit.circuit import Circuit, Kind, Terms
from limen.circuit.draft import Draft
from limen.circuit.flat import flatten
from limen.circuit.ranges import Ranges
from limen.circuit.rewrites import prune


def with_plain_extremes(circuit: Circuit) -> Circuit:
    """The same function, with a few more gates."""
    is_shared = circuit.is_shared
    if not is_shared[circuit.kinds == Kind.FORM].any():
        return circuit
    rewriter, places = _Rewriter(), list[int]()
    for nodes, kind, terms, bias in circuit.runs():
        terms = {places[node]: weight for node, weight in terms.items()}
        if kind == Kind.FORM:
            places += [rewriter.form(terms, bias, is_shared[node]) for node in nodes]
        else:
            terms, bias = rewriter.plain(terms, bias) if kind == Kind.THRESHOLD else (terms, bias)
            first = rewriter.draft.add(kind, terms, bias, len(nodes))
            places += range(first, first + len(nodes))
    literals = [2 * places[node] for node in circuit.output_nodes.tolist()]
    return prune(rewriter.draft.finish(circuit.inputs, circuit.outputs, literals))


class _Rewriter:
    def __init__(self) -> None:
        self.draft, self._ranges = Draft(), Ranges()
        self._private: dict[int, tuple[Terms, int]] = {}  # the forms that have one reader
        self._steps: dict[int, int] = {}  # how far, at least, a form's other values are from each extreme

    def form(self, terms: Terms, bias: int, is_shared: bool) -> int:
        """Add a form, and after it the gates that say whether it is at its least and at its greatest."""
        node = self.draft.add(Kind.FORM, terms, bias)
        self._ranges.add_forms(range(node, node + 1), terms, bias)
        self._steps[node] = min((abs(w) * self._steps.get(source, 1) for source, w in terms.items()), default=1)
        if not is_shared:
            self._private[node] = terms, bias
        for sign in (-1, 1):
            literals = [self._at_extreme(source, sign * weight > 0) for source, weight in terms.items()]
            self.draft.gate(literals, [1] * len(literals), len(literals))
        return node

    def plain(self, terms: Terms, bias: int) -> tuple[Terms, int]:
        """A gate's sum, in which a form that decides the gate by leaving an extreme goes only one step from it."""
        flat, offset = flatten(terms, bias, self._private)
        low, high = self._ranges.ends(flat, offset)
        changed = dict(flat)
        for form, weight in flat.items():
            if form in self._steps:
                step, (least, most) = abs(weight) * self._steps[form], self._ranges.ends({form: weight}, 0)
                if most - least <= step:
                    continue
                if high - step < 0:
                    del changed[form]
                    changed[self._at_extreme(form, weight > 0) >> 1] = step
                    offset, low = offset + most - step, low + most - step - least
                elif low + step >= 0:
                    del changed[form]
                    changed[self._at_extreme(form, weight < 0) >> 1] = -step
                    offset, high = offset + least + step, high + least + step - most
        return (changed, offset) if changed != flat else (terms, bias)

    def _at_extreme(self, node: int, greatest: bool) -> int:
        return 2 * (node + 1 + greatest) if node in self._steps else 2 * node + (not greatest)
