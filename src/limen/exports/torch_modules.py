"""The modules that `to_torch` returns. This file is imported only once PyTorch is known to be there."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from limen.exports.stages import Integers, Stage, Stages


class Step(nn.Module):
    """1 from 0 up, and 0 below."""

    def forward(self, sums: Tensor) -> Tensor:
        return (sums >= 0).to(sums.dtype)


class SparseLinear(nn.Module):
    """A Linear that stores only its wires. It is a weighted embedding bag, which every device and exporter has."""

    sources: Tensor
    starts: Tensor

    def __init__(self, stage: Stage, sources: NDArray[Any], number: str) -> None:
        super().__init__()
        self.weight = _parameter(stage.weights.data, number)
        self.bias = _parameter(stage.bias, number)
        self.register_buffer("sources", torch.tensor(sources, dtype=torch.int64))
        self.register_buffer("starts", torch.tensor(stage.weights.indptr[:-1], dtype=torch.int64))

    def forward(self, values: Tensor) -> Tensor:
        columns = values.reshape(-1, values.shape[-1]).T
        return self.of_columns(columns).T.reshape(*values.shape[:-1], len(self.bias))

    def of_columns(self, values: Tensor) -> Tensor:
        if not values.shape[1]:  # an embedding bag refuses an empty batch
            return values.new_zeros(len(self.bias), 0)
        sums = nn.functional.embedding_bag(
            self.sources, values.contiguous(), self.starts, mode="sum", per_sample_weights=self.weight
        )
        return sums + self.bias[:, None]


class Perceptron(nn.Sequential):
    """Computes in the type of its weights, whatever it is given."""

    def forward(self, bits: Tensor) -> Tensor:
        results: Tensor = super().forward(bits.to(next(self.parameters(), bits).dtype))  # type: ignore[no-untyped-call]
        return results.to(bits.dtype)


def perceptron(network: Stages, number: str) -> nn.Module:
    activations: dict[str, list[type[nn.Module]]] = {"none": [], "step": [Step], "relu": [nn.ReLU]}
    modules: list[nn.Module] = []
    for stage in network.stages:
        modules.append(
            _dense(stage, number) if network.fits_dense else SparseLinear(stage, stage.weights.indices, number)
        )
        modules += [activation() for activation in activations[stage.activation]]
    return Perceptron(*modules)


class Compact(nn.Module):
    """Keeps the live values in the rows of one table, which each stage reads and writes."""

    outputs: Tensor

    def __init__(self, network: Stages, number: str) -> None:
        super().__init__()
        rows, starts = _rows(network), network.starts
        self.inputs, self.height, self.dtype = network.inputs, int(rows.max(initial=0)) + 1, getattr(torch, number)
        self.stages = nn.ModuleList(
            _TableStage(stage, rows[stage.weights.indices], rows[start:stop], number)
            for stage, start, stop in zip(network.stages, starts, starts[1:], strict=False)
        )
        self.register_buffer("outputs", torch.tensor(rows[network.outputs]))

    def forward(self, bits: Tensor) -> Tensor:
        if bits.shape[-1] != self.inputs:
            raise ValueError(f"the last dimension must be the {self.inputs} input wires, not {bits.shape[-1]}")
        columns = bits.reshape(-1, self.inputs).T.to(self.dtype)
        table = torch.cat([columns, columns.new_zeros(self.height - self.inputs, columns.shape[1])]).contiguous()
        for stage in self.stages:
            stage(table)
        return table[self.outputs].T.reshape(*bits.shape[:-1], len(self.outputs)).to(bits.dtype)


class _TableStage(SparseLinear):
    targets: Tensor

    def __init__(self, stage: Stage, sources: Integers, targets: Integers, number: str) -> None:
        super().__init__(stage, sources, number)
        self.activation = Step() if stage.activation == "step" else nn.Identity()
        self.register_buffer("targets", torch.tensor(targets))

    def forward(self, table: Tensor) -> Tensor:
        return table.index_copy_(0, self.targets, self.activation(self.of_columns(table)))


def _rows(network: Stages) -> Integers:
    """A row of the table for each value. A row is used again after its value's last reader."""
    starts, count = network.starts.tolist(), len(network.stages)
    last_reader = np.full(starts[-1], count)
    for number, stage in enumerate(network.stages):
        last_reader[stage.weights.indices] = number
    last_reader[network.outputs] = count
    rows, height, free = np.arange(starts[-1]), network.inputs, list[int]()
    for number, stage in enumerate(network.stages):
        read = np.unique(stage.weights.indices)
        free += rows[read[last_reader[read] == number]].tolist()
        missing = max(len(stage.bias) - len(free), 0)
        free += range(height, height + missing)
        height += missing
        rows[starts[number] : starts[number + 1]] = [free.pop() for _ in stage.bias]
    return rows


def _dense(stage: Stage, number: str) -> nn.Linear:
    linear = nn.Linear(1, 1, device="meta")  # a real one would draw random weights, and so move the user's seed
    linear.out_features, linear.in_features = stage.weights.shape
    linear.weight, linear.bias = _parameter(stage.weights.toarray(), number), _parameter(stage.bias, number)
    return linear


def _parameter(values: NDArray[Any], number: str) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(values.astype(number)))
