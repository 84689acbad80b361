"""A user's hard limits on a result, and the choice of the smallest candidate within them."""

from collections.abc import Iterable
from dataclasses import dataclass

from limen.circuit.circuit import Circuit
from limen.circuit.metrics import Metrics, info
from limen.errors import LimenError, require_integer

_FIGURE_OF_LIMIT = {"max_depth": "depth", "max_weight": "max_weight", "max_fan_in": "max_fan_in"}


@dataclass(frozen=True)
class Limits:
    max_depth: int | None = None
    max_weight: int | None = None
    max_fan_in: int | None = None

    def __post_init__(self) -> None:
        for name, limit in self.stated().items():
            require_integer(name.replace("_", " "), limit, 1)

    def first_within(self, candidates: Iterable[Circuit]) -> Circuit:
        """The first candidate that fits. If none does, the error lists the limits that each would need."""
        needs = []
        for circuit in candidates:
            if not self.stated() or not (need := self.exceeded_by(info(circuit))):
                return circuit
            needs.append(need)
        raise out_of_reach(need for need in needs if not any(_asks_less(other, need) for other in needs))

    def stated(self) -> dict[str, int]:
        return {name: limit for name, limit in vars(self).items() if limit is not None}

    def exceeded_by(self, metrics: Metrics) -> dict[str, int]:
        figures = {name: getattr(metrics, figure) for name, figure in _FIGURE_OF_LIMIT.items()}
        return {name: figures[name] for name, limit in self.stated().items() if figures[name] > limit}


def out_of_reach(nearest: Iterable[dict[str, int]]) -> LimenError:
    options = (" ".join(f"--{name.replace('_', '-')} {n}" for name, n in need.items()) for need in nearest)
    return LimenError(f"these limits are out of reach; the nearest: {', or '.join(dict.fromkeys(options))}")


def _asks_less(one: dict[str, int], other: dict[str, int]) -> bool:
    return one != other and all(figure <= other.get(name, 0) for name, figure in one.items())
