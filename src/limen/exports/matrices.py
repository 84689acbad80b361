"""The strictly layered perceptron as NumPy or SciPy matrices."""

from functools import partial
from operator import mul
from typing import Any, BinaryIO

import numpy as np

from limen.circuit.circuit import Circuit
from limen.errors import LimenError, require_choice
from limen.exports.exact import INT64, exact_stages
from limen.exports.layers import Layers
from limen.exports.naming import wire_lists
from limen.exports.stages import MAX_DENSE_ENTRIES, Integers

ENCODINGS = ("01", "pm1")


def to_matrices(circuit: Circuit, encoding: str = "01", sparse: bool = False) -> list[tuple[Any, Integers]]:
    """(weights, bias) in int64 for each layer: NumPy arrays, or with `sparse` SciPy CSR arrays.

    In the encoding "01", a layer is `weights @ x + bias >= 0`. In "pm1", false is -1 and true is 1, and a layer is
    `sign(weights @ x + bias)`, whose argument is never 0.
    """
    require_choice("the encoding", encoding, ENCODINGS)
    check = None if sparse else partial(require_dense, advice="ask for sparse matrices (--sparse)")
    network, _ = exact_stages(circuit, "layered", [INT64], check)
    return [
        (weights if sparse else weights.toarray(), bias if encoding == "01" else weights.sum(axis=1) + 2 * bias + 1)
        for weights, bias, *_ in network.stages
    ]


def require_dense(layers: Layers, advice: str) -> None:
    if (entries := sum(map(mul, (layers.inputs, *layers.widths), layers.widths))) > MAX_DENSE_ENTRIES:
        raise LimenError(
            f"dense layers would have {entries:,} weights, and the limit is {MAX_DENSE_ENTRIES:,}; {advice}"
        )


def write_npz(circuit: Circuit, file: BinaryIO, encoding: str = "01", sparse: bool = False) -> None:
    layers = to_matrices(circuit, encoding, sparse)
    arrays: dict[str, Any] = {"depth": len(layers), "encoding": encoding, **wire_lists(circuit)}
    for number, (weights, bias) in enumerate(layers):
        parts = ("data", "indices", "indptr", "shape") if sparse else ()
        arrays |= {f"{part}_{number}": getattr(weights, part) for part in parts} or {f"weights_{number}": weights}
        arrays[f"bias_{number}"] = bias
    np.savez_compressed(file, **arrays)
