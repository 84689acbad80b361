"""A weighted sum of literals as columns of bits, which the lowering and the programs both add up."""

from collections.abc import Iterable
from functools import lru_cache


def as_columns(addends: Iterable[tuple[int, int]], constant: int, width: int) -> tuple[list[list[int]], int]:
    """A sum of (weight, literal), modulo 2**width. A negative digit takes the inverse of its bit, less 1."""
    columns: list[list[int]] = [[] for _ in range(width)]
    for weight, literal in addends:
        for place, is_negative in signed_digits(weight, width):
            columns[place].append(literal ^ is_negative)
            if is_negative:
                constant -= 1 << place
    return columns, constant


@lru_cache(maxsize=4096)
def signed_digits(weight: int, width: int) -> list[tuple[int, int]]:
    """The fewest (place, is negative) that add up to a weight modulo 2**width: 15 is 16 - 1. A tie stays in binary."""
    size, mask = abs(weight), (1 << width) - 1
    ways = (size & mask, 0), ((3 * size & ~size) >> 1 & mask, (size & ~(3 * size)) >> 1 & mask)
    fewest, digits = min(ways, key=lambda way: (way[0] | way[1]).bit_count()), []
    for is_negative, places in enumerate(fewest[::-1] if weight < 0 else fewest):
        while places:
            digits.append((place := places.bit_length() - 1, is_negative))
            places ^= 1 << place
    return digits
