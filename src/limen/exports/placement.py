"""Gives each sum a layer, so that few neurons are spent on carrying signals from one layer to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import mul, sub

import numpy as np

from limen.exports.signals import Signals


@dataclass
class Placement:
    """The inputs are layer 0. Only what the outputs need is placed: any other signal has 0 for both its layers."""

    depth: int
    made: dict[int, list[int]]  # sum -> the signals that are functions of it; earlier sums first
    layers: dict[int, int]  # sum -> the layer of its gates
    born: list[int]  # for each signal, the first layer that has it
    last: list[int]  # for each signal, the last layer that must have it


def earliest(signals: Signals) -> Placement:
    """Each sum right after its deepest source."""
    sums, needed, made = signals.sums, set(signals.outputs), {}
    families: list[list[int]] = [[] for _ in sums]
    for sources in (signals.gates, signals.digits):
        for signal, source in sources.items():
            families[source.sum].append(signal)
    for index in reversed(range(len(sums))):
        if family := list(filter(needed.__contains__, families[index])):
            made[index] = family
            needed.update(sums[index])
    made, layers = dict(reversed(made.items())), {}
    born, last = [0] * len(signals.tops), [0] * len(signals.tops)
    for index, family in made.items():
        before = 0
        for signal in sums[index]:
            if born[signal] > before:
                before = born[signal]
        for signal in sums[index]:
            if last[signal] < before:
                last[signal] = before
        layers[index] = before + 1
        for signal in family:
            born[signal] = last[signal] = before + 1
    depth = max(layers.values(), default=1)
    for signal in signals.outputs:
        last[signal] = depth
    return Placement(depth, made, layers, born, last)


def thriftiest(signals: Signals) -> Placement:
    """The same depth, with sums put off wherever their sources are cheaper to carry than their results.

    A sum that pays alone for its sources stays put even where many would gain by moving together, as a multiplier's
    partial products do. One that pays only its share can lose. So both are tried.
    """
    start, tops = earliest(signals), signals.tops
    read = np.fromiter(chain.from_iterable(map(signals.sums.__getitem__, start.made)), np.int64)
    shares = (tops / np.bincount(read, minlength=len(tops)).clip(1)).tolist()
    candidates = (_delayed(signals, start, prices) for prices in (tops, shares))
    return min(candidates, key=lambda placed: sum(map(mul, tops, map(sub, placed.last, placed.born))))


def _delayed(signals: Signals, start: Placement, prices: Sequence[float]) -> Placement:
    """From the outputs back, move each sum until a further layer of its sources would cost more than it saves."""
    layers, born, last = dict(start.layers), list(start.born), list(start.last)
    latest = [start.depth] * len(born)
    for index, family in reversed(start.made.items()):
        layer, sources = start.depth, signals.sums[index]
        for signal in family:
            if latest[signal] < layer:
                layer = latest[signal]
        if layer > layers[index]:
            saving: float = sum(map(signals.tops.__getitem__, family))
            for signal in sorted(sources, key=last.__getitem__):
                if (saving := saving - prices[signal]) < 0:
                    layer = min(layer, last[signal] + 1)
                    break
            layers[index] = layer
            for signal in family:
                born[signal] = layer
            for signal in sources:
                last[signal] = max(last[signal], layer - 1)
        for signal in sources:
            if latest[signal] >= layer:
                latest[signal] = layer - 1
    return Placement(start.depth, start.made, layers, born, last)
