"""Gives each sum a layer, so that few neurons are spent on carrying signals from one layer to the next."""

from collections import Counter
from dataclasses import dataclass

from limen.exports.signals import Signals


@dataclass
class Placement:
    """The inputs are layer 0. Only what the outputs need is placed."""

    depth: int
    made: dict[int, list[int]]  # sum -> the signals that are functions of it; earlier sums first
    layers: dict[int, int]  # sum -> the layer of its gates
    born: dict[int, int]  # signal -> the first layer that has it
    last: dict[int, int]  # signal -> the last layer that must have it


def earliest(signals: Signals) -> Placement:
    """Each sum right after its deepest source."""
    needed, made = set(signals.outputs), {}
    families: list[list[int]] = [[] for _ in signals.sums]
    for signal, source in (signals.gates | signals.digits).items():
        families[source.sum].append(signal)
    for index in reversed(range(len(signals.sums))):
        if family := [signal for signal in families[index] if signal in needed]:
            made[index] = family
            needed.update(signals.sums[index])
    made, layers, born = dict(reversed(made.items())), {}, dict.fromkeys(signals.inputs, 0)
    for index, family in made.items():
        layers[index] = 1 + max(map(born.__getitem__, signals.sums[index]), default=0)
        born |= dict.fromkeys(family, layers[index])
    depth, last = max(layers.values(), default=1), dict(born)
    for index, layer in layers.items():
        for signal in signals.sums[index]:
            last[signal] = max(last[signal], layer - 1)
    return Placement(depth, made, layers, born, last | dict.fromkeys(signals.outputs, depth))


def thriftiest(signals: Signals) -> Placement:
    """The same depth, with sums put off wherever their sources are cheaper to carry than their results.

    A sum that pays alone for its sources stays put even where many would gain by moving together, as a multiplier's
    partial products do. One that pays only its share can lose. So both are tried.
    """
    start = earliest(signals)
    readers = Counter(signal for index in start.made for signal in signals.sums[index])
    alone = {signal: float(signals.top(signal)) for signal in start.born}
    shared = {signal: alone[signal] / count for signal, count in readers.items()}
    candidates = (_delayed(signals, start, prices) for prices in (alone, shared))
    return min(candidates, key=lambda placed: sum(n * (placed.last[s] - placed.born[s]) for s, n in alone.items()))


def _delayed(signals: Signals, start: Placement, prices: dict[int, float]) -> Placement:
    """From the outputs back, move each sum until a further layer of its sources would cost more than it saves."""
    layers, born, last = dict(start.layers), dict(start.born), dict(start.last)
    latest = dict.fromkeys(born, start.depth)
    for index, family in reversed(start.made.items()):
        layer, sources = min(map(latest.__getitem__, family)), signals.sums[index]
        if layer > layers[index]:
            saving = float(sum(map(signals.top, family)))
            for signal in sorted(sources, key=last.__getitem__):
                if (saving := saving - prices[signal]) < 0:
                    layer = min(layer, last[signal] + 1)
                    break
        layers[index] = layer
        born |= dict.fromkeys(family, layer)
        for signal in sources:
            latest[signal], last[signal] = min(latest[signal], layer - 1), max(last[signal], layer - 1)
    return Placement(start.depth, start.made, layers, born, last)
