"""The compact form: each gate once, reading any earlier layer, and each shared sum added up once."""

from collections import defaultdict
from typing import Literal

import numpy as np

from limen.circuit.circuit import Terms
from limen.exports.placement import earliest
from limen.exports.signals import Signals, Step
from limen.exports.stages import Stage, Stages, matrix

_Row = tuple[object, Terms, int, int]  # a value's key, its weights on earlier values, its bias, and its largest size


def compact_stages(signals: Signals) -> Stages:
    """Each layer is up to three stages: the sums with several readers, the steps, and the digits."""
    placed, layers = earliest(signals), defaultdict(list)
    for index, layer in placed.layers.items():
        layers[layer].append(index)
    # A signal's key is its number, a shared sum's is ("sum", index), and a step that no gate takes is its own key.
    place: dict[object, int] = {signal: i for i, signal in enumerate(signals.inputs)}
    stages: list[Stage] = []

    def add(rows: list[_Row], activation: Literal["none", "step"]) -> None:
        if rows:
            keys, terms, bias, tops = zip(*rows, strict=True)
            weights = matrix(terms, len(place))
            stages.append(Stage(weights, np.array(bias, np.int64), activation, 0, np.array(tops, np.float64)))
            place.update(zip(keys, range(len(place), len(place) + len(keys)), strict=True))

    def written_out(index: int, factor: int) -> Terms:
        return {place[signal]: factor * weight for signal, weight in signals.sums[index].items()}

    def read(index: int, factor: int) -> Terms:
        return {place["sum", index]: factor} if ("sum", index) in place else written_out(index, factor)

    for _, indices in sorted(layers.items()):
        made = [signal for index in indices for signal in placed.made[index]]
        digits = {signal: signals.digits[signal] for signal in made if signal in signals.digits}
        steps: dict[object, Step] = {signal: signals.gates[signal] for signal in made if signal not in digits}
        key_of = {step: key for key, step in steps.items()}
        for step in (Step(index, 1, at) for index, stairs, _ in digits.values() for at, _ in stairs.jumps):
            steps[key_of.setdefault(step, step)] = step
        shared = [i for i in indices if len(placed.made[i]) > 1 or placed.made[i][0] in digits]
        add([(("sum", i), written_out(i, 1), 0, max(map(abs, signals.ranges[i]))) for i in shared], "none")
        add([(key, read(index, sign), -at, 1) for key, (index, sign, at) in steps.items()], "step")
        rows: list[_Row] = []
        for signal, (index, stairs, top) in digits.items():
            jumps = {place[key_of[Step(index, 1, at)]]: height for at, height in stairs.jumps}
            rows.append((signal, read(index, stairs.slope) | jumps if stairs.slope else jumps, stairs.offset, top))
        add(rows, "none")
    return Stages(len(signals.inputs), stages, np.array([place[s] for s in signals.outputs], np.int64), is_chain=False)
