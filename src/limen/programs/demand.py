"""Which bits of a trace are needed, and which sums are better merged into the sums that read them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from limen.circuit.circuit import Terms
from limen.circuit.flat import flatten
from limen.programs.trace import FALSE, Addend, Call, Logic, Sum, Trace, place_values

_WHOLE_SHARE = 0.75  # a product cut shorter than this gains more from the rows that it can drop


class _Use(NamedTuple):
    """A sum that reads another as a whole, from `shift` places up."""

    reader: int
    addend: int
    shift: int
    precision: float  # the low bits of it that matter


class Demand:
    """`readers[node]` is 0 for a bit that nothing needs. A sum with at most `most_uses` is merged into each."""

    def __init__(self, trace: Trace, outputs: Iterable[int], most_uses: int) -> None:
        self.readers = readers = [0] * len(trace.nodes)
        self.roots = [False] * len(trace.nodes)  # read by something other than logic
        self.calls: dict[int, Call] = {}  # those that are needed, with the twins that stand in for sums
        self._nodes, self._most_uses = trace.nodes, most_uses
        self._uses: dict[int, list[_Use]] = defaultdict(list)
        self._sums: dict[int, tuple[Terms, int]] = {}  # over merged sums, and over ~node for a bit
        self._require(outputs)
        for node, operation in reversed(list(enumerate(trace.nodes))):
            if isinstance(operation, Logic):
                if readers[node]:
                    readers[operation.x >> 1] += 1
                    readers[operation.y >> 1] += 1
            elif isinstance(operation, Sum):
                self._visit(node, operation)
            elif isinstance(operation, Call) and self.wanted(node, operation.width):
                self._call(node, operation)

    def wanted(self, node: int, width: int) -> list[int]:
        """The places of a result that are read."""
        return [place for place in range(width) if self.readers[node + place]]

    def merged(self, node: int) -> tuple[Terms, int]:
        """A sum as a weight for each node, and a constant. It is right in the places that are wanted.

        Where the top place alone is wanted, it is exact, since that bit is a comparison.
        """
        terms, constant = flatten(*self._sums[node], self._sums)
        return {~source: weight for source, weight in terms.items()}, constant

    def _require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            self.readers[literal >> 1] += 1
            self.roots[literal >> 1] = True

    def _call(self, node: int, call: Call) -> None:
        self.calls[node] = call
        self._require(call.operands)

    def _visit(self, node: int, total: Sum) -> None:
        uses = self._uses.pop(node, [])
        is_merged = 0 < len({use.reader for use in uses}) <= self._most_uses and not self.wanted(node, total.width)
        for use in uses:
            reader = self._nodes[use.reader]
            assert isinstance(reader, Sum)
            addend = reader.addends[use.addend]
            if is_merged:
                self._add(use.reader, node, addend.factor << use.shift)
            else:
                self._add_bits(use.reader, addend, use.precision + use.shift)
        wanted = self.wanted(node, total.width)
        if is_merged:
            self._expand(node, total, max(use.precision for use in uses))
        elif wanted and total.twin and wanted[-1] >= _WHOLE_SHARE * total.width:
            self._call(node, total.twin)
        elif wanted:
            self._expand(node, total, math.inf if wanted == [total.width - 1] else wanted[-1] + 1)

    def _expand(self, node: int, total: Sum, precision: float) -> None:
        self._sums[node] = {}, total.constant
        for index, addend in enumerate(total.addends):
            left = precision - (addend.factor & -addend.factor).bit_length() + 1
            if inner := self._inner_sum(addend, left):
                self._uses[inner[0]].append(_Use(node, index, inner[1], left - inner[1]))
            else:
                self._add_bits(node, addend, left)

    def _inner_sum(self, addend: Addend, precision: float) -> tuple[int, int] | None:
        """The sum that an addend is, as far as its low `precision` bits tell, and how far it is shifted."""
        bits = addend.bits
        shift = next((place for place, bit in enumerate(bits) if bit != FALSE), 0)
        if not isinstance(inner := self._nodes[bits[shift] >> 1], Sum) or shift >= precision:
            return None
        own = tuple(range(bits[shift] & ~1, (bits[shift] & ~1) + 2 * inner.width, 2))
        is_whole = bits[shift:] == own and addend.signed == inner.signed
        agrees = precision <= len(bits) and bits[shift : int(precision)] == own[: int(precision) - shift]
        return (own[0] >> 1, shift) if is_whole or agrees else None

    def _add_bits(self, node: int, addend: Addend, precision: float) -> None:
        for place, (bit, value) in enumerate(zip(addend.bits, place_values(addend.bits, addend.signed), strict=True)):
            if place < precision:
                self._require([bit])
                weight = addend.factor * value
                self._add(node, ~(bit >> 1), -weight if bit & 1 else weight, weight * (bit & 1))

    def _add(self, node: int, source: int, weight: int, offset: int = 0) -> None:
        terms, constant = self._sums[node]
        terms[source] = terms.get(source, 0) + weight
        self._sums[node] = terms, constant + offset
