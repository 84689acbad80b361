"""A circuit in one of its numeric forms, with a number type in which no partial sum can round or overflow."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from limen.circuit.circuit import Circuit
from limen.errors import LimenError, require_choice
from limen.exports.chains import relu_chain, require_wires, step_chain
from limen.exports.compact import compact_stages
from limen.exports.flattening import as_signals
from limen.exports.layers import Layers
from limen.exports.stages import Stages

FORMS = ("compact", "layered", "relu")


class NumberType(NamedTuple):
    """Exact while every partial sum is below 2^sum_bits, and no factor is above 2^factor_bits."""

    name: str
    sum_bits: int
    factor_bits: int


FLOAT32 = NumberType("float32", 24, 11)  # TF32, on recent GPUs, keeps 11 bits of each factor
FLOAT64 = NumberType("float64", 53, 53)
INT64 = NumberType("int64", 61, 61)  # room for the ±1 encoding, and for the rounding of the bound itself


def exact_stages(
    circuit: Circuit, form: str, types: Sequence[NumberType], check: Callable[[Layers], None] | None = None
) -> tuple[Stages, str]:
    """The stages, and the name of the first of `types` that is exact for them. `check` sees any layers unwritten."""
    require_choice("the form", form, FORMS)
    signals = as_signals(circuit, require_wires=None if form == "compact" else require_wires)
    layers = None if form == "compact" else Layers(signals)
    if layers and check:
        check(layers)
    try:
        stages = step_chain(layers) if layers else compact_stages(signals)
        if form == "relu" and _first_exact(stages, [INT64]):
            stages = relu_chain(stages)
        if name := _first_exact(stages, types):
            return stages, name
    except OverflowError:  # a weight past 64 bits
        pass
    widest, fan_in = types[-1], max(map(len, signals.sums))
    # A ReLU unit passes on a whole sum, so there the weights of two layers multiply.
    room = widest.sum_bits // (2 if form == "relu" else 1) - 3 - math.ceil(math.log2(max(fan_in, 64)))
    limits = f"--max-weight {2 ** min(room, widest.factor_bits - 2)}" if room > 0 else "--max-weight 2 --max-fan-in 64"
    raise LimenError(f"this circuit's sums are not exact in {widest.name}; build or compile it with {limits}")


def _first_exact(network: Stages, types: Sequence[NumberType]) -> str | None:
    """The bound holds in any order of addition, since it adds up magnitudes."""
    tops = np.concatenate([np.ones(network.inputs), *(stage.tops for stage in network.stages)])
    reach = factor = 1.0
    for weights, bias, _, first, _ in network.stages:
        sizes, read = abs(weights.astype(np.float64)), tops[first : first + weights.shape[1]]
        reach = np.max(sizes @ read + np.abs(bias.astype(np.float64)), initial=reach)
        factor = np.max(np.maximum(sizes.data, read[sizes.indices]), initial=factor)
    return next((kind.name for kind in types if reach < 2**kind.sum_bits and factor <= 2**kind.factor_bits), None)
