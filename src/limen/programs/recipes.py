"""Small functions as a form over their inputs and one layer of gates, which needs no gate of its own to be read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

import numpy as np


class Linear(NamedTuple):
    weights: tuple[int, ...]
    bias: int

    def at(self, row: int) -> int:
        return self.bias + sum(weight for i, weight in enumerate(self.weights) if row >> i & 1)


@dataclass(frozen=True)
class Recipe:
    """Each gate is [its sum >= 0]. The result weighs the inputs and then the gates."""

    gates: tuple[Linear, ...]
    result: Linear

    @cached_property
    def loads(self) -> tuple[int, ...]:
        """For each input, the greatest weight that a gate gives it."""
        return tuple(max(map(abs, column)) for column in zip(*(gate.weights for gate in self.gates), strict=True))

    @cached_property
    def short_result(self) -> Linear:
        """Without its weights of 0."""
        return Linear(tuple(filter(None, self.result.weights)), self.result.bias)

    def fits(self, weight: int, fan_in: int) -> bool:
        sums = [[abs(own) for own in linear.weights if own] for linear in (*self.gates, self.result)]
        return all(len(weights) <= fan_in and max(weights, default=0) <= weight for weights in sums)


@cache
def parity_recipe(bits: int) -> Recipe:
    """The count of ones, less two for each pair of them."""
    gates = tuple(Linear((1,) * bits, -pairs) for pairs in range(2, bits + 1, 2))
    return Recipe(gates, Linear((1,) * bits + (-2,) * len(gates), 0))


@cache
def small_recipe(bits: int, truth: int, weight: int, fan_in: int) -> Recipe | None:
    """The fewest gates, up to two, and then the shortest form, for a truth table of up to three bits."""
    recipes = [*_recipes(bits, truth)]
    recipes += filter(None, map(_on_one_sum, recipes[:]))
    return min((recipe for recipe in recipes if recipe.fits(weight, fan_in)), key=_cost, default=None)


@cache
def wire_recipe(bits: int, truth: int, weight: int, fan_in: int) -> Recipe | None:
    """One gate, and a result that is a gate too: a wire in two gates, where a form of two would need a third."""
    rows, choices, found = range(1 << bits), _light_first(bits + 1), []
    is_one, matrix = np.array([truth >> row & 1 for row in rows], bool), np.array(choices)
    for first in dict.fromkeys(part.gate for parts in _scaled_gates(bits).values() for part in parts if part.factor):
        sums = matrix @ np.array([[*(row >> i & 1 for i in range(bits)), first.at(row) >= 0] for row in rows]).T
        least = sums[:, is_one].min(axis=1)
        for i in np.flatnonzero(least > sums[:, ~is_one].max(axis=1)):
            found.append(Recipe((first,), Linear(choices[i], -int(least[i]))))
    return min((recipe for recipe in found if recipe.fits(weight, fan_in)), key=_cost, default=None)


def _light_first(count: int) -> list[tuple[int, ...]]:
    return sorted(product(range(-2, 3), repeat=count), key=lambda weights: sum(map(abs, weights)))


def _cost(recipe: Recipe) -> tuple[int, ...]:
    gate_weights = sum(abs(weight) for gate in recipe.gates for weight in gate.weights)
    sums = {gate.weights for gate in recipe.gates}
    return len(recipe.gates), sum(map(abs, recipe.result.weights)), len(sums), gate_weights


def _on_one_sum(recipe: Recipe) -> Recipe | None:
    """The second gate as another step of the first one's sum, which a simulator or an export then adds up once."""
    if len(recipe.gates) != 2:
        return None
    (first, second), (*weights, last), bias = recipe.gates, recipe.result.weights, recipe.result.bias
    rows = range(1 << len(first.weights))
    for step in (first._replace(bias=own) for own in range(-4, 4)):
        agreements = {(step.at(row) >= 0) == (second.at(row) >= 0) for row in rows}
        if len(agreements) == 1:
            return Recipe((first, step), recipe.result if all(agreements) else Linear((*weights, -last), bias + last))
    return None


def _recipes(bits: int, truth: int) -> Iterator[Recipe]:
    """The gates must make up the products in the function's polynomial. What is left is linear."""
    target, options = _polynomial([truth >> row & 1 for row in range(1 << bits)]), _scaled_gates(bits)
    for products, firsts in options.items():
        missing = tuple(own - made for own, made in zip(_products(target), products, strict=True))
        for pair in product(firsts, options.get(missing, ())):
            rest = [own - x - y for own, x, y in zip(target, pair[0].polynomial, pair[1].polynomial, strict=True)]
            used = [part for part in pair if part.factor]
            weights = (*(rest[1 << i] for i in range(bits)), *(part.factor for part in used))
            yield Recipe(tuple(part.gate for part in used), Linear(weights, rest[0]))


class _Scaled(NamedTuple):
    factor: int
    gate: Linear
    polynomial: list[int]


@cache
def _scaled_gates(bits: int) -> dict[tuple[int, ...], list[_Scaled]]:
    """Small multiples of each threshold function, by their products. The multiple 0 stands for no gate."""
    lightest: dict[tuple[int, ...], Linear] = {}
    for weights in _light_first(bits):
        for gate in (Linear(weights, bias) for bias in range(-4, 0)):  # the others are their complements
            lightest.setdefault(tuple(int(gate.at(row) >= 0) for row in range(1 << bits)), gate)
    found: dict[tuple[int, ...], list[_Scaled]] = defaultdict(list)
    for (values, gate), factor in product(lightest.items(), (0, 1, -1, 2, -2)):
        polynomial = _polynomial([factor * value for value in values])
        if any(_products(polynomial)) or not found:
            found[_products(polynomial)].append(_Scaled(factor, gate, polynomial))
    return found


def _polynomial(values: list[int]) -> list[int]:
    """Entry r is the coefficient of the product of the inputs that are set in r."""
    for i, row in product(range(len(values).bit_length() - 1), range(len(values))):
        if row >> i & 1:
            values[row] -= values[row ^ 1 << i]
    return values


def _products(polynomial: list[int]) -> tuple[int, ...]:
    return tuple(coefficient for row, coefficient in enumerate(polynomial) if row.bit_count() > 1)
