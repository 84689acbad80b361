"""AND and OR of any number of bits, as the smallest tree of least depth within a fan-in."""

from collections import deque
from collections.abc import Iterable

from limen.circuit.builder import Builder
from limen.circuit.form import Bit


def any_of(builder: Builder, bits: Iterable[Bit], fan_in: int) -> Bit:
    queue: deque[Bit] = deque({(form.terms, form.constant): form for form in map(builder.form, bits)}.values())
    take = (len(queue) - 2) % (fan_in - 1) + 2  # the one short gate goes first, where it costs no depth
    while len(queue) > 1:
        queue.append(builder.at_least(builder.sum(queue.popleft() for _ in range(take)), 1))
        take = fan_in
    return queue[0] if queue else 0


def all_of(builder: Builder, bits: Iterable[Bit], fan_in: int) -> Bit:
    return 1 - any_of(builder, (1 - bit for bit in bits), fan_in)


def tree_gates(leaves: int, fan_in: int) -> int:
    return max(-(-(leaves - 1) // (fan_in - 1)), 0)


def tree_depth(leaves: int, fan_in: int) -> int:
    return next(depth for depth in range(leaves + 1) if fan_in**depth >= leaves)
