"""The few threshold gates that stand for each kind of logic in a netlist."""

from collections import deque
from collections.abc import Callable, Sequence

from limen.circuit.draft import Draft

Logic = Callable[[Draft, list[int]], int]  # adds gates that read the sources' literals, and gives the result
Product = tuple[int, ...]  # the literals of an AND


def constant(value: int) -> Logic:
    return lambda draft, _: draft.constant(value)


def threshold_gate(weights: Sequence[int], threshold: int) -> Logic:
    return lambda draft, literals: draft.gate(literals, weights, threshold)


def wire(_: Draft, literals: list[int]) -> int:
    """Another name for a net, which takes no gate."""
    return literals[0]


def parity(inverted: bool, draft: Draft, literals: list[int]) -> int:
    """A tree of full adders' sum bits: two gates for each three sources, and each narrow enough to harden."""
    queue = deque([literals[0] ^ inverted, *literals[1:]])
    if len(queue) == 1:
        return draft.gate(queue, [1], 1)
    while len(queue) > 1:
        group = [queue.popleft() for _ in range(min(3, len(queue)))]
        ones = [1] * len(group)
        queue.append(draft.gate([*group, draft.gate(group, ones, 2)], [*ones, -2], 1))
    return queue[0]


def multiplexer(draft: Draft, literals: list[int]) -> int:
    low, high, select = literals
    return draft.gate([low, select, draft.gate([select, high], [1, 1], 2)], [1, -1, 2], 1)


def cube_product(cube: str, literals: Sequence[int]) -> Product:
    """A cube such as `1-0` asks for the first literal and the complement of the third."""
    return tuple(literal ^ (value == "0") for value, literal in zip(cube, literals, strict=True) if value != "-")


def sum_of_products(draft: Draft, products: Sequence[Product], inverted: bool, made: dict[Product, int]) -> int:
    """A gate for each product of several literals that is not yet in `made`, and one to join several products."""
    if not products or not all(products):
        return draft.constant(int(bool(products) != inverted))
    last, needed = products[0], len(products[0])
    if len(products) > 1:
        for product in products:
            if product not in made:
                made[product] = draft.gate(product, [1] * len(product), len(product)) if product[1:] else product[0]
        last, needed = tuple(dict.fromkeys(made[product] for product in products)), 1
    return draft.gate(last, [-1] * len(last), 1 - needed) if inverted else draft.gate(last, [1] * len(last), needed)
