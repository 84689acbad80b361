"""NIR, the common graph of spiking simulators and chips."""

import io
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from limen.circuit.circuit import Circuit
from limen.exports.exact import FLOAT32, exact_stages
from limen.exports.extras import require_extra
from limen.exports.matrices import require_dense
from limen.exports.naming import wire_lists

TIME_STEP = 1e-4  # NIR has none, and snnTorch's importer assumes this one


def to_nir(circuit: Circuit) -> Any:
    """A `nir.NIRGraph` of the strictly layered perceptron: Affine and LIF nodes in turn.

    A leaky neuron whose time constant is one step forgets its past, so it is a threshold gate. It fires above 1/2,
    which an integer sum plus 1 is exactly when the sum is at least 0.
    """
    require_extra("nir")
    check = partial(require_dense, advice="NIR has no sparse weights")
    network, number = exact_stages(circuit, "layered", [FLOAT32._replace(sum_bits=23)], check)  # room for the added 1
    import nir

    nodes = []
    for weights, bias, *_ in network.stages:
        ones = np.ones(len(bias), number)
        nodes.append(nir.Affine(weights.astype(number).toarray(), bias.astype(number) + ones))
        nodes.append(nir.LIF(tau=TIME_STEP * ones, r=ones, v_leak=0 * ones, v_threshold=ones / 2))
    graph = nir.NIRGraph.from_list(*nodes)
    graph.metadata = {"dt": TIME_STEP, **wire_lists(circuit)}
    return graph


def write_nir(circuit: Circuit, file: BinaryIO) -> None:
    graph, buffer = to_nir(circuit), io.BytesIO()
    import nir

    nir.write(buffer, graph)  # HDF5 reads back what it writes
    file.write(buffer.getbuffer())
