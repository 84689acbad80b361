"""Reads the layers of a trained perceptron, from NumPy or PyTorch, into exact numbers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from limen.circuit.form import ratio
from limen.errors import LimenError

_PROBES = [1e-30, 1e-3, 0.3, 0.7, 1.0, 2.5, 1e3, 1e30]


class Activation(NamedTuple):
    """Its values for sums below, at and above 0."""

    below: float
    at: float
    above: float


class Neuron(NamedTuple):
    """Its sum is weights·inputs + bias + shift·√variance. Only batch normalisation gives it the last term."""

    weights: list[Fraction]
    bias: Fraction
    shift: Fraction = Fraction(0)
    variance: Fraction = Fraction(0)


@dataclass
class Layer:
    name: str
    neurons: list[Neuron]
    activation: Activation | None = None  # if the model has its own
    is_normalised: bool = False


def read_layers(model: Any) -> list[Layer]:
    is_list = isinstance(model, Iterable) and not isinstance(model, (Mapping, str)) and not hasattr(model, "shape")
    if not is_list or (_is_module(model) and not _acts_as(model, "Sequential", "ModuleList")):
        raise LimenError(
            "the layers must be a torch.nn.Sequential, or a list of nn.Linear layers, (weights, biases) pairs or "
            f"weight matrices, not {type(model).__name__}"
        )
    layers: list[Layer] = []
    for number, part in enumerate(_in_order(model)):
        name = f"layer {number}"
        if _is_module(part):
            _read_module(f"{name} ({type(part).__name__})", part, layers)
        else:
            is_pair = isinstance(part, (tuple, list)) and len(part) == 2 and _numbers(name, part[0]).ndim == 2
            weights, biases = part if is_pair else (part, None)
            _add_linear(name, weights, biases, layers)
    if not layers:
        raise LimenError("a perceptron needs at least one layer of weights")
    return layers


def _in_order(model: Iterable[Any]) -> Iterator[Any]:
    for part in model:
        yield from _in_order(part) if _is_module(part) and _acts_as(part, "Sequential") else [part]


def _is_module(part: object) -> bool:
    return hasattr(part, "forward")


def _acts_as(module: Any, *names: str) -> bool:
    """A subclass with a `forward` of its own may compute anything, such as the signs of the weights that it stores."""
    from torch import nn

    return any(type(module).forward is getattr(nn, name).forward for name in names)


def _read_module(name: str, module: Any, layers: list[Layer]) -> None:
    if _acts_as(module, "Linear"):
        _add_linear(name, module.weight, module.bias, layers)
    elif _acts_as(module, "Identity", "Flatten", "Dropout"):
        return
    elif not layers or layers[-1].activation:
        raise LimenError(f"{name} must be nn.Linear, or follow one with no activation in between")
    elif _acts_as(module, "BatchNorm1d"):
        _normalise(name, module, layers[-1])
    else:
        layers[-1].activation = _probed(name, module)


def _add_linear(name: str, weights: Any, biases: Any, layers: list[Layer]) -> None:
    matrix = _numbers(name, weights)
    if matrix.ndim != 2 or not matrix.size:
        raise LimenError(f"the weights of {name} must be a matrix, not of shape {matrix.shape}")
    if layers and matrix.shape[1] != (before := len(layers[-1].neurons)):
        raise LimenError(
            f"the weights of {name} have shape {matrix.shape}; they need a row for each neuron, "
            f"and a column for each of the {before} neurons before"
        )
    offsets = _numbers(name, [0] * len(matrix) if biases is None else biases)
    if offsets.shape != (len(matrix),):
        raise LimenError(f"{name} has {len(matrix)} rows of weights, so it needs as many biases, not {offsets.shape}")
    rows = zip(matrix, _exact(name, offsets), strict=True)
    layers.append(Layer(name, [Neuron(_exact(name, row), bias) for row, bias in rows]))


def _normalise(name: str, module: Any, layer: Layer) -> None:
    """With running statistics, gain·(sum - mean)/√variance + shift has the sign of that times √variance."""
    count = len(layer.neurons)
    if module.running_mean is None or len(module.running_mean) != count or layer.is_normalised:
        raise LimenError(f"{name} needs running statistics for the {count} neurons of the nn.Linear just before it")
    affine = (module.weight, module.bias) if module.affine else ([1] * count, [0] * count)
    columns = (_exact(name, _numbers(name, own)) for own in (module.running_mean, module.running_var, *affine))
    for i, (old, mean, variance, gain, shift) in enumerate(zip(layer.neurons, *columns, strict=True)):
        if (variance := variance + Fraction(module.eps)) <= 0:
            raise LimenError(f"the variances of {name} must be above 0")
        layer.neurons[i] = Neuron([gain * weight for weight in old.weights], gain * (old.bias - mean), shift, variance)
    layer.is_normalised = True


def _probed(name: str, module: Any) -> Activation:
    """PyTorch has no step or sign module, so each model brings its own. Its values tell which it is."""
    import torch

    if module.state_dict():
        raise LimenError(f"{name} must be nn.Linear, nn.BatchNorm1d or an activation module; give its weights instead")
    with torch.no_grad():
        below, at, above = (set(module(torch.tensor([_PROBES]) * sign).flatten().tolist()) for sign in (-1, 0, 1))
    if not len(below) == len(at) == len(above) == 1 or not min(below) <= min(at) <= min(above) or below == above:
        raise LimenError(f"{name} must be a step or a sign, with one value below 0 and a greater one above")
    return Activation(float(*below), float(*at), float(*above))


def _numbers(name: str, values: Any) -> np.ndarray[Any, np.dtype[np.object_]]:
    """As Python's own numbers, which hold those of every tensor and array exactly."""
    try:
        return np.array(values.tolist() if hasattr(values, "tolist") else values, object)
    except ValueError:
        raise LimenError(f"{name} must be a matrix of weights, or a (weights, biases) pair") from None


def _exact(name: str, values: Iterable[Any]) -> list[Fraction]:
    return [Fraction(*ratio(value, f"each number of {name}")) for value in values]
