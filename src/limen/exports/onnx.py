"""ONNX models, in operators that every runtime has."""

from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from limen.circuit.circuit import Circuit
from limen.exports.exact import FLOAT32, FLOAT64, INT64, exact_stages
from limen.exports.extras import require_extra
from limen.exports.naming import wire_lists
from limen.exports.stages import Integers, Matrix, Stage, Stages

if TYPE_CHECKING:
    import onnx

_OPSET, _IR_VERSION = 17, 8  # onnx's own defaults are newer than runtimes accept
_DENSE_PER_WIRE = 4  # a sparse matrix with no more entries than this for each wire is stored whole


def to_onnx(circuit: Circuit, form: str = "compact") -> "onnx.ModelProto":
    """An exact model from float32 `inputs[batch, input wires]` to `outputs[batch, output wires]`, both 0/1.

    The forms are those of `to_torch`.
    """
    require_extra("onnx")
    network, number = exact_stages(circuit, form, [FLOAT32, FLOAT64] + [INT64] * (form != "relu"))
    from onnx import TensorProto, helper, numpy_helper

    graph = _Graph(number, helper.np_dtype_to_tensor_dtype(np.dtype(number)))
    values = "inputs" if number == "float32" else graph.add("Cast", "inputs", to=graph.element)
    values = (_dense_chain if network.fits_dense else _sparse_stages)(graph, network, values)
    if number != "float32" or values == "inputs":
        graph.add("Cast", values, to=TensorProto.FLOAT)
    names = [*(f"v{i}" for i in range(len(graph.nodes) - 1)), "outputs"]
    nodes = [
        helper.make_node(op, reads, [name], **more) for (op, reads, more), name in zip(graph.nodes, names, strict=True)
    ]
    inputs, outputs = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])]
        for name, width in (("inputs", network.inputs), ("outputs", len(network.outputs)))
    )
    constants = [numpy_helper.from_array(array, name) for name, array in graph.constants.items()]
    model = helper.make_model(
        helper.make_graph(nodes, "limen", inputs, outputs, constants),
        producer_name="limen",
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid("", _OPSET)],
    )
    helper.set_model_props(model, wire_lists(circuit))
    return model


def write_onnx(circuit: Circuit, file: BinaryIO, form: str = "compact") -> None:
    file.write(to_onnx(circuit, form).SerializeToString())


class _Graph:
    def __init__(self, number: str, element: int) -> None:
        self.number, self.element = number, element
        self.nodes: list[tuple[str, list[str], dict[str, Any]]] = []
        self.constants: dict[str, Any] = {}

    def add(self, operator: str, *operands: str, **attributes: Any) -> str:
        self.nodes.append((operator, list(operands), attributes))
        return f"v{len(self.nodes) - 1}"

    def constant(self, values: Any, number: str | None = None) -> str:
        self.constants[name := f"c{len(self.constants)}"] = np.asarray(values, number or self.number)
        return name

    def gather(self, values: str, rows: Any) -> str:
        return self.add("Gather", values, self.constant(rows, "int32"))

    def stack(self, parts: list[str]) -> str:
        return parts[0] if len(parts) == 1 else self.add("Concat", *parts, axis=0)

    def activate(self, stage: Stage, products: str, bias: Integers) -> str:
        sums = self.add("Add", products, self.constant(bias))
        if stage.activation == "step":
            return self.add("Cast", self.add("GreaterOrEqual", sums, self.constant(0)), to=self.element)
        return self.add("Relu", sums) if stage.activation == "relu" else sums


def _dense_chain(graph: _Graph, network: Stages, values: str) -> str:
    for stage in network.stages:
        values = graph.activate(
            stage, graph.add("MatMul", values, graph.constant(stage.weights.T.toarray())), stage.bias
        )
    return values


def _sparse_stages(graph: _Graph, network: Stages, inputs: str) -> str:
    """Each stage is a tensor `[rows, batch]`, and gathers what it reads from the earlier ones."""
    tensors, starts = [graph.add("Transpose", inputs)], np.append(0, network.starts)
    row_of = np.arange(starts[-1])  # in the value's own tensor

    def gathered(values: Integers) -> tuple[str, Integers]:
        """One tensor with the distinct values, and the row of each value in it."""
        distinct, places = np.unique(values, return_inverse=True)
        owners, firsts = np.unique(np.searchsorted(starts, distinct, "right") - 1, return_index=True)
        parts = zip(owners, np.split(row_of[distinct], firsts[1:]), strict=False)
        return graph.stack(
            [graph.gather(tensors[i], rows) for i, rows in parts] or [graph.gather(tensors[0], [0])]
        ), places

    for stage, start in zip(network.stages, starts[1:], strict=False):
        sources, columns = gathered(stage.weights.indices.astype(np.int64) + stage.first)
        shape = (len(stage.bias), columns.max(initial=0) + 1)
        products, order = _product(graph, Matrix((stage.weights.data, columns, stage.weights.indptr), shape), sources)
        tensors.append(graph.activate(stage, products, stage.bias[order, None]))
        row_of[start + order] = np.arange(len(order))
    return graph.add("Transpose", graph.gather(*gathered(network.outputs)))


def _product(graph: _Graph, weights: Matrix, sources: str) -> tuple[str, Integers]:
    """weights @ sources, and the order of its rows. ONNX has no sparse product, so rows of like length are batched."""
    if weights.shape[0] * weights.shape[1] <= _DENSE_PER_WIRE * weights.nnz or not weights.nnz:
        return graph.add("MatMul", graph.constant(weights.toarray()), sources), np.arange(weights.shape[0])
    lengths = np.diff(weights.indptr)
    classes = np.ceil(np.log2(np.maximum(lengths, 1)))
    batches, parts = [np.flatnonzero(classes == size) for size in np.unique(classes)], []
    for rows in batches:
        places = np.arange(max(lengths[rows].max(), 1))
        is_wire = places < lengths[rows, None]
        wires = np.where(is_wire, weights.indptr[rows, None] + places, 0)
        factors = graph.constant((weights.data[wires] * is_wire)[:, None, :])
        parts.append(graph.add("MatMul", factors, graph.gather(sources, weights.indices[wires])))
    return graph.add("Squeeze", graph.stack(parts), graph.constant([1], "int64")), np.concatenate(batches)
