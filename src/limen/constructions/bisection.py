"""The least value of a limit that works."""

from collections.abc import Callable


def least_value(works: Callable[[int], bool], start: int, most: int) -> int | None:
    """Gallops, and then bisects the bit length. A large weight is nearly always at or just under a power of two."""
    low, high = start - 1, start
    while not works(high):
        if high >= most:
            return None
        low, high = high, min(max(2 * high - start + 1, (high >> 4) ** 2), most)
    while high.bit_length() - low.bit_length() > 1:
        middle = 1 << (high.bit_length() + low.bit_length() - 1) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    guesses = [(1 << low.bit_length()) - below for below in range(3)]
    while high - low > 1:
        middle = next((guess for guess in guesses if low < guess < high), (low + high) // 2)
        low, high = (low, middle) if works(middle) else (middle, high)
    return high
