"""The libraries that only some exports need. Each has an extra of its own name."""

from importlib.util import find_spec

from limen.errors import LimenError


def require_extra(name: str) -> None:
    if not find_spec(name):
        raise LimenError(f"this export needs the package {name}: pip install 'limen[{name}]'")
