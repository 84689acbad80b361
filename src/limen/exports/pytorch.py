"""PyTorch modules, and their saved form, which loads without Limen."""

import io
from typing import TYPE_CHECKING, BinaryIO

from limen.circuit.circuit import Circuit
from limen.errors import LimenError
from limen.exports.exact import FLOAT32, FLOAT64, exact_stages
from limen.exports.extras import require_extra
from limen.exports.naming import wire_lists
from limen.exports.stages import Stages

if TYPE_CHECKING:
    import torch

MAX_SAVED_STAGES = 5_000  # torch.export traces each one in Python


def to_torch(circuit: Circuit, form: str = "compact") -> "torch.nn.Module":
    """An exact module from 0/1 values `[..., input wires]` to `[..., output wires]`, in the type that it is given.

    "compact" has each gate once, with skip connections. "layered" is an `nn.Sequential` of Linear and a step in turn,
    and "relu" one of Linear and ReLU.
    """
    return _module(*_stages(circuit, form))


def _stages(circuit: Circuit, form: str) -> tuple[Stages, str]:
    require_extra("torch")
    return exact_stages(circuit, form, [FLOAT32, FLOAT64])


def _module(network: Stages, number: str) -> "torch.nn.Module":
    from limen.exports.torch_modules import Compact, perceptron  # only now, so that no refusal waits for PyTorch

    return (perceptron if network.is_chain else Compact)(network, number).requires_grad_(False).eval()


def write_pt2(circuit: Circuit, file: BinaryIO, form: str = "compact") -> None:
    network, number = _stages(circuit, form)
    if (stages := len(network.stages)) > MAX_SAVED_STAGES:
        raise LimenError(
            f"this would have {stages:,} matrix products in a row, and the limit is {MAX_SAVED_STAGES:,}; "
            "compile the circuit with --max-depth"
        )
    module = _module(network, number)
    import torch

    example, buffer = torch.zeros(2, circuit.input_count), io.BytesIO()
    program = torch.export.export(module, (example,), dynamic_shapes=[{0: torch.export.Dim("batch")}])
    torch.export.save(program, buffer, extra_files=wire_lists(circuit))  # its writer cannot survive a full disk
    file.write(buffer.getbuffer())
