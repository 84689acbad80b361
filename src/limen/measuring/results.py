"""The results file: a line of JSON for each batch of trials. docs/faults.md has the format."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import NamedTuple, get_type_hints

from limen.errors import LimenError
from limen.formats.files import StrPath, errors_naming, read_bytes, replacing
from limen.formats.text import LineError
from limen.measuring.rates import Rates, Tally, rate_fields

VERSION = 1
_MARK = "limen_results"
_OPENING = f'{{"{_MARK}"'.encode()


class Subject(NamedTuple):
    """What was measured. Rows add up only where all of this is equal."""

    circuit: str
    gates: int
    model: str
    any_input: bool
    fault_rate: float
    sampler: str


class Place(NamedTuple):
    subject: Subject
    seed: int
    first_trial: int
    trials: int


Rows = dict[Place, Tally]
_TYPES = get_type_hints(Subject) | dict.fromkeys(("seed", "first_trial", *Tally._fields), int)


@dataclass(frozen=True)
class Total(Rates):
    """All the distinct trials that results files hold for one subject."""

    circuit: str
    gates: int
    model: str
    any_input: bool
    fault_rate: float
    sampler: str
    seeds: tuple[int, ...]


def merge_results(*paths: StrPath, out: StrPath | None = None) -> list[Total]:
    """Add up results files, counting each trial once. With `out`, also write their distinct rows to that file.

    Whatever `out` already holds is merged too, so that no result is lost.
    """
    rows = _without_overlaps(read_rows(*paths, *([out] if out is not None and Path(out).exists() else [])))
    if out is not None:
        with replacing(out) as file:
            file.writelines(_line(*row) for row in rows.items())
    places: dict[Subject, list[Place]] = defaultdict(list)
    for place in rows:
        places[place.subject].append(place)
    return [
        Total(*rate_fields(reduce(Tally.plus, map(rows.__getitem__, own))), *subject, _seeds(own))
        for subject, own in places.items()
    ]


def open_results(path: StrPath) -> Rows:
    """The rows of a file to append to. A file that cannot be written is refused now, before any work."""
    Path(path).open("ab").close()
    return read_rows(path)


def append_row(path: StrPath, place: Place, tally: Tally) -> None:
    """One write in append mode, which the system keeps apart from the writes of other processes."""
    with errors_naming(path), Path(path).open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        is_torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * is_torn + _line(place, tally))


def read_rows(*paths: StrPath) -> Rows:
    rows: Rows = {}
    for path in paths:
        with errors_naming(path):
            for number, line in enumerate(read_bytes(path).splitlines(), 1):
                try:
                    if (row := _parse(line)) and rows.setdefault(*row) != row[1]:
                        raise LimenError("an earlier row has other counts for the same trials")
                except LimenError as error:
                    raise LineError(number, error) from None
    return rows


def _line(place: Place, tally: Tally) -> bytes:
    fields = {_MARK: VERSION, **place.subject._asdict(), "seed": place.seed, "first_trial": place.first_trial}
    return json.dumps(fields | tally._asdict()).encode() + b"\n"


def _parse(line: bytes) -> tuple[Place, Tally] | None:
    """None for a blank line, or for a row whose writer was stopped partway."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        if _OPENING.startswith(line.strip(b"\0 ")[: len(_OPENING)]):  # a power cut can leave zero bytes
            return None
        fields = None
    if not isinstance(fields, dict) or type(fields.get(_MARK)) is not int:
        raise LimenError("this is not a row of a results file")
    if fields[_MARK] != VERSION:
        raise LimenError(f"the row has format version {fields[_MARK]}, and this Limen reads {VERSION}; upgrade it")
    if fields.get("fault_rate") in (0, 1):  # other tools write 1.0 as 1
        fields["fault_rate"] = float(fields["fault_rate"])
    for name, kind in _TYPES.items():
        if type(fields.get(name)) is not kind or (kind is int and fields[name] < 0):
            raise LimenError(f"the row's {name} is missing or damaged")
    subject, tally = Subject(*map(fields.__getitem__, Subject._fields)), Tally(*map(fields.__getitem__, Tally._fields))
    if not (0 <= subject.fault_rate <= 1 and max(*tally, 1) == tally.trials < 2**63):
        raise LimenError("the row's counts or its fault rate are impossible")
    return Place(subject, fields["seed"], fields["first_trial"], tally.trials), tally


def _without_overlaps(rows: Rows) -> Rows:
    """A run that ends inside a batch leaves a short row, and a longer run then repeats those trials."""
    kept: Rows = {}
    reached: dict[tuple[Subject, int], int] = {}
    for place in sorted(rows, key=lambda place: (place.subject, place.seed, place.first_trial, -place.trials)):
        if place.first_trial >= reached.get((place.subject, place.seed), 0):
            kept[place], reached[place.subject, place.seed] = rows[place], place.first_trial + place.trials
    return kept


def _seeds(places: Iterable[Place]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(place.seed for place in places))
