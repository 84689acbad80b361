"""The operations on words that Python has no operator for. On integers they give integers."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from limen.circuit.truth import require_room
from limen.constructions.tasks import MAX_OPERANDS
from limen.errors import LimenError, require_integer
from limen.programs.trace import TRUE, Trace
from limen.programs.vector import width_of
from limen.programs.word import Word, in_stages, select


def rotate_left(value: Any, count: Any, width: int) -> Any:
    """The low `width` bits of a value, rotated toward the top."""
    return _rotated(value, count, require_integer("a rotation's width", width, 1), 1)


def rotate_right(value: Any, count: Any, width: int) -> Any:
    return _rotated(value, count, require_integer("a rotation's width", width, 1), -1)


def concat(values: Iterable[Any], width: int) -> Any:
    """The low `width` bits of each value, side by side. The first is the least significant."""
    values, width = list(values), require_integer("the width of each part", width, 1)
    if not (trace := _trace_of(values)):
        return sum((operator.index(value) % (1 << width)) << width * i for i, value in enumerate(values))
    return Word.from_bits(trace, tuple(bit for value in values for bit in Word.of(trace, value).extended(width)))


def popcount(value: Any) -> Any:
    """The number of ones."""
    if value.signed if isinstance(value, Word) else value < 0:
        raise LimenError("popcount needs a value that is never negative; mask it first, as in x & 0xFF")
    return value.bit_count()


def sort(values: Iterable[Any]) -> list[Any]:
    """The values in rising order."""
    values = list(values)
    if len(values) < 2 or not (trace := _trace_of(values)):
        return sorted(values)
    require_integer("the number of words to sort", len(values), 1, MAX_OPERANDS["sort"])
    words = [Word.of(trace, value) for value in values]
    keys, flipped = Word.aligned(words)
    results = Word.call("sort", keys, [max(key.width for key in keys)] * len(keys))
    lows, highs = sorted(word.low for word in words), sorted(word.high for word in words)
    restored = (Word.from_bits(trace, (key ^ flipped).extended(key.width), bool(flipped)) for key in results)
    return list(map(Word.within, restored, lows, highs))


def lookup(table: Sequence[Any], index: Any) -> Any:
    """`table[index]`, for a table of integers or words."""
    if not isinstance(index, Word):
        return table[index]
    if index.signed or index.high >= len(table):
        raise LimenError(
            f"an index into a table of {len(table):,} must stay from 0 to {len(table) - 1:,}, and this word may not; "
            "pad the table, or reduce the index with % or a mask"
        )
    free = list(dict.fromkeys(bit & ~1 for bit in index.bits if bit > TRUE))
    require_room(len(free), 1)
    places = [sum(1 << place for place, bit in enumerate(index.bits) if bit & 1)]
    for literal in free:
        flips = sum(1 << place for place, bit in enumerate(index.bits) if bit & ~1 == literal)
        places += [place ^ flips for place in places]
    entries = [table[min(max(place, index.low), index.high)] for place in places]
    if free and all(hasattr(entry, "__index__") and not isinstance(entry, Word) for entry in entries):
        return _tabulated(list(map(operator.index, entries)), Word.from_bits(index.trace, tuple(free)))
    for literal in free:
        choice = Word.from_bits(index.trace, (literal,))
        entries = [select(choice, one, zero) for zero, one in zip(entries[::2], entries[1::2], strict=True)]
    return entries[0]


def _tabulated(values: list[int], index: Word) -> Word:
    low, high = min(values), max(values)
    if low == high:
        return Word.of(index.trace, low)
    width = width_of(low, high)
    require_room(index.width, width)
    values = [value % (1 << width) for value in values]
    (result,) = Word.call("table", [index], [max(values).bit_length()], values)
    return Word(index.trace, result.bits, low, high)


def _rotated(value: Any, count: Any, width: int, way: int) -> Any:
    if isinstance(count, Word):
        start = concat([Word.of(count.trace, value)], width)
        return in_stages(start, count % width, lambda word, places: _rotated(word, places, width, way))[:width]
    places, value = way * operator.index(count) % width, concat([value], width)
    if isinstance(value, Word):
        return Word.from_bits(value.trace, value.bits[-places:] + value.bits[:-places])
    return (value << places | value >> width - places) % (1 << width)


def _trace_of(values: Sequence[Any]) -> Trace | None:
    return next((value.trace for value in values if isinstance(value, Word)), None)
