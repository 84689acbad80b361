"""The claims that two layers of AND and OR gates need exponential size, by exact least covers at small n."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import LinearConstraint, milp

from limen.claims.section import Section

_WIDTHS = range(1, 7)
_EITHER = 2  # in a cube, an input is 0, 1 or this

Numbers = NDArray[np.int64]


def theorem_5() -> Section:
    return _doubling("Theorem 5", "a >= b", lambda a, b, _: a >= b)


def theorem_8() -> Section:
    return _doubling("Theorem 8", "the top bit of a + b", lambda a, b, n: a + b >= 1 << n)


def least_cover(values: NDArray[np.bool_]) -> int:
    """The fewest ANDs whose OR is this truth table. Some least cover uses only prime implicants."""
    if not values.any():
        return 0
    cube = values.reshape((2,) * (values.size.bit_length() - 1))
    points, primes = np.argwhere(cube), _prime_implicants(cube)
    covers = ((primes == points[:, None]) | (primes == _EITHER)).all(axis=2)
    each = np.ones(len(primes), np.int64)
    solution = milp(each, integrality=each, constraints=LinearConstraint(covers, lb=1), options={"mip_rel_gap": 0})
    assert solution.fun is not None  # all the primes together are a cover
    return round(solution.fun)


def _prime_implicants(cube: NDArray[np.bool_]) -> NDArray[np.intp]:
    """A row for each cube on which the function is 1, and which no input can be dropped from."""
    implicants = cube
    for axis in range(cube.ndim):
        implicants = np.concatenate([implicants, implicants.all(axis, keepdims=True)], axis)
    primes = implicants.copy()
    for axis in range(cube.ndim):
        np.moveaxis(primes, axis, 0)[:_EITHER] &= ~implicants.take(_EITHER, axis)
    return np.argwhere(primes)


def _doubling(title: str, name: str, function: Callable[[Numbers, Numbers, int], NDArray[np.bool_]]) -> Section:
    rows = []
    for n in _WIDTHS:
        numbers = np.arange(2**n)
        values = function(numbers[:, None], numbers, n)
        rows.append((n, least_cover(values), least_cover(~values)))  # an AND of ORs is a cover of the zeros
    return Section(
        title,
        f"In two layers of AND and OR gates, the first layer for {name} at least doubles with each bit of the n-bit "
        "operands. Each figure is the exact least.",
        ("n", "ANDs under an OR", "ORs under an AND"),
        rows,
        all(b[side] >= 2 * a[side] for a, b in pairwise(rows) for side in (1, 2)),
    )
