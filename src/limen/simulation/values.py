"""A port's values, between the integers that users give and the 64-bit limbs that get packed."""

import operator
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from limen.circuit.ports import Port
from limen.errors import LimenError
from limen.simulation.jit import Words

_LITTLE: Literal["little"] = "little"


def to_limbs(port: Port, given: Any) -> NDArray[np.uint64 | np.uint8]:
    """Integers that fit the port, with a last axis for the limbs of each."""
    count = limb_count(port.width)
    try:
        values = np.asarray(given)
        if count > 1 and values.dtype == object:
            with suppress(TypeError, OverflowError):  # the checks below take longer, and say what is wrong
                return _long_limbs(port, values).reshape(*values.shape, count)
        if values.dtype.kind not in "biu":  # read them again one by one, since NumPy may have rounded
            objects = np.asarray(given, object)
            values = np.fromiter(map(operator.index, objects.flat), object, objects.size).reshape(objects.shape)
    except (TypeError, ValueError):
        raise LimenError(f"port {port.name} takes an integer or an array of integers") from None
    if values.size and not _surely_fits(port, values):
        port.require_fit(int(values.min()))
        port.require_fit(int(values.max()))
    return _limbs(port, values).reshape(*values.shape, count)


def _surely_fits(port: Port, values: NDArray[Any]) -> bool:
    """In one pass. The OR of the values is negative if any is, and as long as the longest."""
    return values.dtype != object and not int(np.bitwise_or.reduce(values, None)) >> port.width - port.signed


def limb_count(width: int) -> int:
    return -(-width // 64)


def _limbs(port: Port, values: NDArray[Any]) -> NDArray[np.uint64 | np.uint8]:
    count = limb_count(port.width)
    if count == 1 and values.dtype in (np.bool_, np.uint8):  # widening them would take longer than packing
        return np.require(values.reshape(-1, 1), np.uint8, ["C", "W"])
    if count == 1:
        return np.require(values.reshape(-1, 1), _limb_type(port), ["C", "A", "W"]).view(np.uint64)
    if values.dtype != object:
        limbs, lowest = np.empty((values.size, count), _limb_type(port)), values.reshape(-1, 1)
        limbs[:, :1], limbs[:, 1:] = lowest, np.where(lowest < 0, -1, 0)
        return limbs.view(np.uint64)
    return _long_limbs(port, values)


def _long_limbs(port: Port, values: NDArray[Any]) -> Words:
    """Raises TypeError for all but Python's integers, and OverflowError for one that does not fit."""
    count = limb_count(port.width)
    to_bytes = partial(int.to_bytes, signed=True) if port.signed else int.to_bytes  # a keyword doubles the time
    pieces = np.fromiter(map(to_bytes, values.flat, repeat(8 * count), repeat(_LITTLE)), f"S{8 * count}", values.size)
    limbs = pieces.view("<u8").astype(np.uint64, copy=False).reshape(-1, count)
    if spare := -port.width % 64:
        top = limbs[:, -1].view(_limb_type(port))
        if (top << spare >> spare != top).any():
            raise OverflowError
    return limbs


def from_limbs(port: Port, limbs: Words) -> NDArray[Any]:
    """The values, which may take over the memory of `limbs`."""
    top: NDArray[Any] = limbs[:, -1].view(_limb_type(port))
    if port.signed:  # spread the sign over the rest of the top limb
        top <<= -port.width % 64
        top >>= -port.width % 64
    if port.width <= 64:
        return top
    pieces = limbs.astype("<u8", copy=False).view(f"V{8 * limbs.shape[1]}").ravel().tolist()
    from_bytes = partial(int.from_bytes, signed=True) if port.signed else int.from_bytes
    return np.fromiter(map(from_bytes, pieces, repeat(_LITTLE)), object, len(pieces))


def _limb_type(port: Port) -> type[np.integer[Any]]:
    return np.int64 if port.signed else np.uint64
