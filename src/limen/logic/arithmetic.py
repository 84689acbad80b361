"""Weighted sums of literals in binary: weights split into signed powers of two, added column by column."""

import math

from limen.circuit.columns import as_columns, signed_digits
from limen.logic.network import FALSE, TRUE, Network

Addends = list[tuple[int, int]]  # (weight, literal), with weights above zero


def at_least(network: Network, addends: Addends, threshold: int) -> int:
    """The literal of [sum >= threshold].

    An addend that is enough alone is an OR, and one that the rest cannot do without is an AND. So AND and OR
    gates, and a binary number against a constant, become plain chains with no adders.
    """
    rest, chain = sorted(addends), []
    total = sum([weight for weight, _ in rest])
    while 0 < threshold <= total:
        weight, literal = rest[-1]
        if weight >= threshold:
            chain.append((literal, TRUE))
        elif total - weight < threshold:
            chain.append((literal, FALSE))
            threshold -= weight
        else:
            break
        total -= weight
        rest.pop()
    if not 0 < threshold <= total:
        result = TRUE if threshold <= 0 else FALSE
    elif len(rest) == 3:  # no one is enough, and any two are
        result = network.majority(*(literal for _, literal in rest))
    else:
        unit, reduced = _without_common_factor(rest)
        result = twos_complement(network, reduced, -threshold // unit)[-1] ^ 1
    for literal, decides in reversed(chain):
        result = network.majority(decides, literal, result)
    return result


def twos_complement(network: Network, addends: Addends, constant: int) -> list[int]:
    """The bits of sum + constant, least significant first. The last is the sign."""
    highest = constant + sum([weight for weight, _ in addends])
    return _low_bits(network, addends, constant, max(highest, ~constant).bit_length() + 1)


def condense(network: Network, addends: Addends, constant: int, low: int, high: int) -> tuple[Addends, int]:
    """sum + constant as a binary number plus a constant, if that is shorter. It must lie from `low` to `high`."""
    unit, reduced = _without_common_factor(addends)
    least = max(0, -((constant - low) // unit))
    weights = [weight for weight, _ in reduced]
    most = min(sum(weights), (high - constant) // unit)
    width = (most - least).bit_length()
    room = width + (width > 1)
    if len(weights) <= room and sum([len(signed_digits(own, own.bit_length() + 1)) for own in weights]) <= room:
        return addends, constant
    bits = _low_bits(network, reduced, -least, width)
    return [(unit << place, bit) for place, bit in enumerate(bits)], constant + unit * least


def _without_common_factor(addends: Addends) -> tuple[int, Addends]:
    unit = math.gcd(*[weight for weight, _ in addends]) or 1
    return unit, addends if unit == 1 else [(weight // unit, literal) for weight, literal in addends]


def _low_bits(network: Network, addends: Addends, constant: int, width: int) -> list[int]:
    """sum + constant, modulo 2**width."""
    columns, constant = as_columns(addends, constant, width)
    bits: list[int] = []
    carries: list[int] = []
    for place in range(width):
        column = carries + columns[place] + [TRUE] * (constant >> place & 1)
        column += [FALSE] * max(3 - len(column), 1 - len(column) % 2)
        # The last adder may hold constants, so it goes through the network's simplifications.
        bit, chained = network.adder_chain(column[:-2])
        bits.append(network.xor(bit, *column[-2:]))
        carries = [carry for carry in (*chained, network.majority(bit, *column[-2:])) if carry != FALSE]
    return bits
