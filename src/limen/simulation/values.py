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
        return np.require(values.reshape(1, -1), _limb_type(port), ["C", "A", "W"]).view(np.uint64)
    size = 8 * limb_count(port)
    data = b"".join([value.to_bytes(size, "little", signed=port.signed) for value in values.astype(object).flat])
    return np.array(np.frombuffer(data, "<u8").reshape(-1, size // 8).T, np.uint64, order="C")


def from_limbs(port: Port, limbs: Words) -> NDArray[Any]:
    """The values, which may take over the memory of `limbs`."""
    top: NDArray[Any] = limbs[-1].view(_limb_type(port))
    if port.signed:  # spread the sign over the rest of the top limb
        top <<= -port.width % 64
        top >>= -port.width % 64
    if len(limbs) == 1:
        return top
    data, size = limbs.T.astype("<u8").tobytes(), 8 * len(limbs)
    starts = range(0, len(data), size)
    return np.array([int.from_bytes(data[i : i + size], "little", signed=port.signed) for i in starts], object)


def _limb_type(port: Port) -> type[np.integer[Any]]:
    return np.int64 if port.signed else np.uint64
