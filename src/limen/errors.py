"""The one exception that Limen raises for bad input, and the checks that many entry points share."""

from collections.abc import Collection, Iterable
from itertools import islice
from numbers import Integral


class LimenError(ValueError):
    """Bad input, or a request that cannot be met. The message is one line, fit to show to a user."""


def require_integer(name: str, value: object, least: int, most: int | None = None) -> int:
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        allowed = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise LimenError(f"{name} must be a whole number {allowed}, not {value!r}")
    return int(value)


def require_chance(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise LimenError(f"{name} must be from 0 to 1, not {value}")


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LimenError(f"{name} must be one of {', '.join(choices)}, not {excerpt(value)}")


def excerpt(text: str) -> str:
    """A user's text, quoted and cut short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(names: Iterable[str], most: int = 8) -> str:
    shown = list(islice(names, most + 1))
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most)) or "none"
