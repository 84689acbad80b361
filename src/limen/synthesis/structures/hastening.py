"""Regroups the logic on the longest paths, so that late signals pass through fewer gates.

A chain of ANDs, ORs and majorities that ends in a late signal e is G or (P and e), where neither G nor P waits for e.
A tree of XORs takes its operands in any order.
"""

from collections.abc import Callable, Container, Sequence
from functools import reduce
from typing import NamedTuple, TypeVar

from limen.logic.copying import copy_of, logic_node
from limen.logic.network import FALSE, MAJORITY, TRUE, XOR, Network
from limen.synthesis.structures.logic import Logic

Value = TypeVar("Value")

_LONGEST_CHAIN = 16
_MOST_XOR_OPERANDS = 16


class _Time(NamedTuple):
    """When a node is ready if it is mapped greedily: its level, and the sources of the gate at that level.

    An AND can take in any number of ANDs but only one other gate, and an OR likewise. An XOR is a sum, so it is both.
    """

    level: int
    sources: int
    is_and: bool = False
    is_or: bool = False


def hastened(logic: Logic, fan_in: int, layers: int) -> Logic:
    """Work on the paths that are within some `layers` of the longest."""
    rows, plain, fast = list(logic.rows()), _Timed(logic.inputs, fan_in), _Timed(logic.inputs, fan_in)
    levels = {node: plain.time(literal).level for node, literal in plain.copy(rows, ()).items()}
    longest = max(levels[output >> 1] for output in logic.outputs)
    slacks = {output >> 1: longest - levels[output >> 1] for output in logic.outputs}
    for node, _, operands in reversed(rows):
        for source in (literal >> 1 for literal in operands):
            slack = slacks[node] + max(levels[node] - levels[source] - 1, 0)
            slacks[source] = min(slacks.get(source, slack), slack)
    copies = fast.copy(rows, {node for node, slack in slacks.items() if slack < layers})
    return Logic(fast.network, logic.ports, [copy_of(copies, output) for output in logic.outputs])


class _Timed:
    """A network that knows when each node is ready."""

    def __init__(self, inputs: int, fan_in: int) -> None:
        self.network, self._fan_in = Network(), fan_in
        self._inputs = self.network.leaves(inputs)
        self._times = {FALSE: _Time(0, 0, is_and=True)} | {literal >> 1: _Time(0, fan_in) for literal in self._inputs}
        self._rows: dict[int, tuple[int, list[int]]] = {}

    def time(self, literal: int) -> _Time:
        time = self._times[literal >> 1]
        return _Time(time.level, time.sources, time.is_or, time.is_and) if literal & 1 else time

    def copy(self, rows: Sequence[tuple[int, int, list[int]]], urgent: Container[int]) -> dict[int, int]:
        copies = dict(enumerate([FALSE, *self._inputs]))
        for node, kind, operands in rows:
            literal = self._add(kind, [copy_of(copies, literal) for literal in operands])
            if node in urgent:
                literal = min(
                    literal, self._bypassed(literal), self._regrouped(literal), key=lambda n: self.time(n)[:2]
                )
            copies[node] = literal
        return copies

    def _add(self, kind: int, operands: Sequence[int]) -> int:
        literal = logic_node(self.network, kind, *operands)
        if literal >> 1 not in self._times:
            self._rows[literal >> 1] = kind, (operands := _inverted(kind, operands, literal & 1))
            self._times[literal >> 1] = self._after(kind, [*map(self.time, operands)])
        return literal

    def _after(self, kind: int, times: Sequence[_Time]) -> _Time:
        """A gate takes in its latest sources if it can. An XOR comes a level after its carry."""
        level, own, (_, size, is_and, is_or) = max(times).level, [time for time in times if time.sources], min(times)
        if len(own) < 2:
            return max(times)
        is_and, is_or = not size and (is_and or kind == XOR), not size and is_or and kind != XOR
        last = [time for time in own if time.level == level]
        unlike = sum(not ((time.is_and or is_or) and (time.is_or or is_and)) for time in last)
        sources = len(own) + sum(time.sources - 1 for time in last)
        if unlike < 2 and sources <= self._fan_in:
            time = _Time(level, sources, is_and and not unlike, is_or and not unlike)
        else:
            time = _Time(level + 1, len(own), is_and, is_or)
        return _Time(time.level + 1, len(own) + 1, True, True) if kind == XOR else time

    def _operands(self, literal: int, kind: int) -> list[int]:
        """With the latest last; none if the literal is of another kind."""
        own_kind, operands = self._rows.get(literal >> 1, (None, []))
        return sorted(_inverted(kind, operands, literal & 1), key=self.time) if own_kind == kind else []

    def _bypassed(self, literal: int) -> int:
        chain: list[list[int]] = []
        best, earliest, late = None, self.time(literal), literal
        while len(chain) < _LONGEST_CHAIN and (operands := self._operands(late, MAJORITY)):
            *sides, late = operands
            chain.append(sides)
            time = _bypass(chain, late, self.time, lambda *times: self._after(MAJORITY, times))
            if len(chain) > 1 and time[:2] < earliest[:2]:
                best, earliest = (chain.copy(), late), time
        return _bypass(*best, int, lambda *operands: self._add(MAJORITY, operands)) if best else literal

    def _regrouped(self, literal: int) -> int:
        operands = self._operands(literal, XOR)
        while operands and len(operands) < _MOST_XOR_OPERANDS and (inner := self._operands(operands[-1], XOR)):
            operands = [*operands[:-1], *inner]
            operands.sort(key=self.time)
        inverted, operands = operands.count(TRUE) % 2, [operand for operand in operands if operand > TRUE]
        while len(operands) > 1:
            choices = [[FALSE, *operands[:2]], operands[:3]][: len(operands) - 1]
            taken = min(choices[::-1], key=lambda choice: self._after(XOR, [*map(self.time, choice)]).level)
            operands = sorted([*operands[3 - (taken[0] == FALSE) :], self._add(XOR, taken)], key=self.time)
        return operands[0] ^ inverted if operands else literal


def _inverted(kind: int, operands: Sequence[int], flip: int) -> list[int]:
    """The operands of a node's complement, if `flip`."""
    return [operand ^ flip if kind == MAJORITY or not i else operand for i, operand in enumerate(operands)]


def _bypass(
    chain: Sequence[Sequence[int]], late: int, value: Callable[[int], Value], majority: Callable[..., Value]
) -> Value:
    """Each link is the other two operands of a majority, outermost first. P can skip the ORs, which G covers."""

    def cofactor(links: Sequence[Sequence[int]], start: int) -> Value | None:
        links = list(links)
        while links and start in links[-1]:
            links.pop()
        return (
            reduce(lambda inner, link: majority(*map(value, link), inner), links[::-1], value(start)) if links else None
        )

    result = value(late)
    if (passes := cofactor([link for link in chain if TRUE not in link], TRUE)) is not None:
        result = majority(value(FALSE), passes, result)
    if (generates := cofactor(chain, FALSE)) is not None:
        result = majority(value(TRUE), generates, result)
    return result
