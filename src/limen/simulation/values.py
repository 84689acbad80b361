"""A port's values, between the integers that users give and the 64-bit limbs that get packed."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limen.circuit.ports import Port
from limen.errors import LimenError
from limen.simulation.jit import Words


def checked_values(port: Port, given: Any) -> NDArray[Any]:
    """An array of integers that fit the port."""
    try:
        values = np.asarray(given)
        if values.dtype.kind not in "biu":  # read them again one by one, since NumPy may have rounded
            objects = np.asarray(given, object)
            values = np.array([operator.index(value) for value in objects.flat], object).reshape(objects.shape)
    except (TypeError, ValueError):
        raise LimenError(f"port {port.name} takes an integer or an array of integers") from None
    if values.size:
        port.require_fit(int(values.min()))
        port.require_fit(int(values.max()))
    return values


def limb_count(port: Port) -> int:
    return -(-port.width // 64)


def to_limbs(port: Port, values: NDArray[Any]) -> Words:
    if port.width <= 64:
        return np.require(values.reshape(1, -1), np.uint64, ["C", "A", "W"])
    size = 8 * limb_count(port)
    data = b"".join([value.to_bytes(size, "little") for value in values.astype(object).flat])
    return np.array(np.frombuffer(data, "<u8").reshape(-1, size // 8).T, np.uint64, order="C")


def from_limbs(limbs: Words) -> NDArray[Any]:
    if len(limbs) == 1:
        return limbs.ravel()
    data, size = limbs.T.astype("<u8").tobytes(), 8 * len(limbs)
    return np.array([int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)], object)
