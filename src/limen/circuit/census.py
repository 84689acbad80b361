"""Counts the flat circuit's wires from its arrays alone, so that a refusal need not wait for a pass over its nodes."""

import numpy as np
from numpy.typing import NDArray

from limen.circuit.circuit import Circuit, Kind

_FORMS_FOLLOWED = 4

Integers = NDArray[np.int64]


class Census:
    """Floors for the threshold gates. A sum goes uncounted if its terms might cancel, or its forms nest too deep.

    With `inputs_only`, so does a sum that reads a gate.
    """

    def __init__(self, circuit: Circuit, inputs_only: bool = False) -> None:
        count, kinds, is_first = len(circuit.kinds), circuit.kinds, ~circuit.is_copy
        firsts, run_of = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        # A row for each run of equal nodes: the wires of its sum, or -1, and the nodes of the first and the last.
        self._wires, self._lows, self._highs = (np.full(len(firsts), blank) for blank in (0, count, -1))
        sizes = circuit.starts[firsts + 1] - circuit.starts[firsts]
        runs = np.flatnonzero(sizes)
        sources, sizes = circuit.sources[np.repeat(is_first, np.diff(circuit.starts))], sizes[runs]
        starts, source_kinds = np.cumsum(sizes) - sizes, kinds[sources]
        is_form = source_kinds == Kind.FORM
        is_barred = ~is_form & (source_kinds != Kind.INPUT) & inputs_only
        is_nested, is_left_out = (np.logical_or.reduceat(flags, starts) for flags in (is_form, is_barred))
        self._wires[runs] = np.where(is_nested | is_left_out, -1, sizes)
        self._lows[runs], self._highs[runs] = np.minimum.reduceat(sources, starts), np.maximum.reduceat(sources, starts)

        is_nested &= ~is_left_out
        owners, sources = np.repeat(runs[is_nested], sizes[is_nested]), sources[np.repeat(is_nested, sizes)]
        forms = np.where(kinds[sources] == Kind.FORM, run_of[sources], -1)
        for _ in range(_FORMS_FOLLOWED):
            must_wait = np.zeros(len(firsts), bool)
            must_wait[owners[(forms >= 0) & (self._wires[forms] < 0)]] = True
            waits = must_wait[owners]
            self._combine(owners[~waits], sources[~waits], forms[~waits], count)
            owners, sources, forms = owners[waits], sources[waits], forms[waits]
        self._gates = np.flatnonzero((kinds[firsts] == Kind.THRESHOLD) & (self._wires > 0))
        self._copies = np.diff(firsts, append=count)[self._gates]

    @property
    def wires(self) -> int:
        return int(self._wires[self._gates] @ self._copies)

    @property
    def distinct_terms(self) -> int:
        """Of their sums, counting equal sums and multiples once. Sums that start or end at other wires differ."""
        gates = self._gates
        _, distinct = np.unique(self._lows[gates] << 32 | self._highs[gates], return_index=True)
        return int(self._wires[gates[distinct]].sum())

    def _combine(self, owners: Integers, sources: Integers, forms: Integers, count: int) -> None:
        """Terms whose wires lie in separate ranges of nodes cannot cancel."""
        wires = np.where(forms < 0, 1, self._wires[forms])
        lows, highs = (np.where(forms < 0, sources, ends[forms]) for ends in (self._lows, self._highs))
        order = np.argsort(owners * (count + 1) + lows, kind="stable")
        starts, lows, highs = np.flatnonzero(np.diff(owners, prepend=-1)), lows[order], highs[order]
        runs = owners[starts]
        self._wires[runs] = np.add.reduceat(wires, starts)
        self._lows[runs], self._highs[runs] = lows[starts], np.maximum.reduceat(highs, starts)
        self._wires[owners[1:][(owners[1:] == owners[:-1]) & (lows[1:] <= highs[:-1])]] = -1
