"""Failure against fault rate: circuits as they are, in triple, and hardened, beside the proven bound."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from limen.circuit.circuit import Circuit, Guarantee
from limen.errors import LimenError, require_chance, require_choice
from limen.formats.files import StrPath
from limen.measuring.campaign import FaultReport, Recipe, laboratory
from limen.reliability.floor import output_floor
from limen.reliability.hardening import harden

VARIANTS = ("plain", "triple", "hardened")
DEFAULT_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.15, 0.2, 0.3)
_HIGHEST_DEFAULT_HARDENING = 0.1


@dataclass(frozen=True)
class SweepPoint:
    report: FaultReport
    output_floor: float
    failure_bound: float | None  # proven, where the circuit's guarantee reaches this fault rate


@dataclass(frozen=True)
class Curve:
    circuit: str
    variant: str
    gates: int
    guarantee: Guarantee | None
    points: tuple[SweepPoint, ...]


def sweep(
    circuits: Circuit | Mapping[str, Circuit],
    *,
    fault_rates: Iterable[float] | None = None,
    variants: Iterable[str] = VARIANTS,
    harden_at: float | None = None,
    max_failure: float = 1e-6,
    model: str = "malicious",
    trials: int | None = None,
    seed: int = 0,
    upper: bool | None = None,
    any_input: bool = False,
    stop_failures: int | None = None,
    stop_internal_failures: int | None = None,
    results: StrPath | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Curve]:
    """A curve for each variant of each named circuit. Each point is what `faults` gives with the same options.

    A circuit is hardened once, for the rate `harden_at`. One that has a guarantee is only measured as it is.
    `progress` gets the points done and their number.
    """
    named = {"circuit": circuits} if isinstance(circuits, Circuit) else circuits
    rates = sorted(set(map(float, DEFAULT_RATES if fault_rates is None else fault_rates)))
    variants = list(dict.fromkeys(variants))
    if not (named and rates and variants):
        raise LimenError("a sweep needs at least one circuit, one fault rate and one variant")
    for rate in rates:
        require_chance("a fault rate", rate)
    for variant in variants:
        require_choice("a variant", variant, VARIANTS)
    recipe = Recipe(model, trials, seed, upper, any_input, stop_failures, stop_internal_failures)
    if harden_at is None:
        harden_at = min(rates[-1], _HIGHEST_DEFAULT_HARDENING) or _HIGHEST_DEFAULT_HARDENING

    with laboratory(results, threads, client) as lab:
        subjects = [
            (name, variant, _variant_of(name, circuit, variant, harden_at, max_failure))
            for name, circuit in named.items()
            for variant in (["hardened"] if circuit.guarantee else variants)
        ]
        curves, done = [], count(1)
        for name, variant, circuit in subjects:
            points = []
            for rate, report in zip(rates, lab.measure(circuit, recipe, rates, None), strict=True):
                points.append(SweepPoint(report, output_floor(circuit, rate), bound_at(circuit.guarantee, rate)))
                if progress:
                    progress(next(done), len(subjects) * len(rates))
            curves.append(Curve(name, variant, circuit.gates, circuit.guarantee, tuple(points)))
    return curves


def bound_at(guarantee: Guarantee | None, fault_rate: float) -> float | None:
    """A bound b at rate e gives the bound b**k at rate e**k, for any k from 1 up. docs/faults.md has the proof."""
    if guarantee is None or fault_rate > guarantee.fault_rate or guarantee.failure_bound >= 1:
        return None
    power = math.log(fault_rate, guarantee.fault_rate) if fault_rate else math.inf
    rounded_up = math.pow(guarantee.failure_bound, power) * (1 + 1e-9) + 1e-300
    return min(guarantee.failure_bound, rounded_up)


def _variant_of(name: str, circuit: Circuit, variant: str, fault_rate: float, max_failure: float) -> Circuit:
    if variant == "plain" or circuit.guarantee:
        return circuit
    try:
        if variant == "triple":
            return harden(circuit, fault_rate=fault_rate, method="modular", width=3)
        return harden(circuit, fault_rate=fault_rate, max_failure=max_failure)
    except LimenError as error:
        raise LimenError(f"{name}, {variant}: {error}") from None
