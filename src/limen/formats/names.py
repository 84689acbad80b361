"""Users' names, made fit for a format whose own syntax could be mistaken for them."""

import re
from collections.abc import Sequence

from limen.circuit.ports import distinct


def safe_names(names: Sequence[str], unsafe: str) -> list[str]:
    """Each match of `unsafe`, and each blank or unprintable character, becomes `_`. Names stay distinct."""
    pattern = re.compile(rf"{unsafe}|\s")
    printable = (name if name.isprintable() else "".join(c if c.isprintable() else "_" for c in name) for name in names)
    return distinct([pattern.sub("_", name) for name in printable])


def unused_prefix(stem: str, names: Sequence[str]) -> str:
    """A prefix for numbered inner names, with which none of `names` can clash."""
    while any(name.startswith(stem) and name[len(stem) :].isdecimal() for name in names):
        stem += "_"
    return stem
