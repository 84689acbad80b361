"""The forms in which each layer reads only the one before: with steps, or with ReLU alone."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from limen.errors import LimenError
from limen.exports.layers import Layers
from limen.exports.stages import Stage, Stages, matrix

MAX_WIRES = 30_000_000


def require_wires(count: int) -> None:
    if count > MAX_WIRES:
        raise LimenError(
            f"strictly layered, this has over {MAX_WIRES:,} wires, which is the limit; "
            "the compact form for PyTorch and ONNX shares its sums"
        )


def step_chain(layers: Layers) -> Stages:
    written, wires = [], 0
    for layer in layers:
        wires += sum([len(layer.sums[step.sum]) for step in layer.neurons])
        require_wires(wires)
        written.append((matrix(layer.sums, layer.width_before), np.array(layer.neurons, np.int64).reshape(-1, 3)))
    stages = []
    for sums, neurons in written:
        rows, signs, thresholds = neurons.T
        weights = sums[rows]
        weights.data *= np.repeat(signs, np.diff(weights.indptr))
        stages.append(Stage(weights, -thresholds, "step", 0, np.ones(len(rows))))
    return _chained(stages)


def relu_chain(steps: Stages) -> Stages:
    """For an integer s, the step is relu(s + 1) - relu(s). The next layer does the subtraction.

    One unit is enough for a gate like AND, whose sum is never above 0, or like OR, which is 1 - relu(-s).
    """
    stages = []
    bits, offset = eye_array(steps.inputs, dtype=np.int64, format="csr"), np.zeros(steps.inputs, np.int64)
    for weights, bias, *_ in steps.stages:
        low, high = weights.minimum(0).sum(axis=1) + bias, weights.maximum(0).sum(axis=1) + bias
        like_or = (low >= -1) & (high > 0)
        paired = np.flatnonzero((low < -1) & (high > 0))
        neurons, units = np.append(np.arange(len(bias)), paired), np.arange(len(bias) + len(paired))
        signs = np.append(np.where(like_or, -1, 1), np.ones_like(paired))
        shifts = np.append(~like_or, np.zeros_like(paired))
        spread = csr_array((signs, (units, neurons)), shape=(len(units), len(bias)))
        tops = np.where(signs < 0, 1, np.maximum(high[neurons] + shifts, 0)).astype(np.float64)
        stages.append(Stage(spread @ weights @ bits, spread @ (weights @ offset + bias) + shifts, "relu", 0, tops))
        parts = np.where(units < len(bias), signs, -1)
        bits, offset = csr_array((parts, (neurons, units)), shape=(len(bias), len(units))), like_or.astype(np.int64)
    return _chained([*stages, Stage(bits, offset, "none", 0, np.ones(len(offset)))])


def _chained(stages: list[Stage]) -> Stages:
    starts = np.cumsum([0, stages[0].weights.shape[1], *(len(stage.bias) for stage in stages)]).tolist()
    placed = [stage._replace(first=first) for stage, first in zip(stages, starts, strict=False)]
    return Stages(starts[1], placed, np.arange(starts[-2], starts[-1]), is_chain=True)
