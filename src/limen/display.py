"""Figures as text for people, and results as tables in Jupyter."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, Context
from html import escape
from typing import TYPE_CHECKING

from limen.errors import listing
from limen.integers import short_integer

if TYPE_CHECKING:
    from limen.circuit.ports import Port

_MOST_ITEMS = 24


class Tabular:
    """A result that a notebook shows as a table of its fields."""

    def _repr_html_(self) -> str:
        return html_table(type(self).__name__, vars(self))


def html_table(title: str, fields: Mapping[str, object]) -> str:
    """Fields that are None are left out."""
    shown = {name: value for name, value in fields.items() if value is not None}
    if isinstance(weight := shown.get("max_weight"), int):
        shown["max_weight"] = figure_text(weight)
    if isinstance(bound := shown.get("failure_bound"), float):
        shown["failure_bound"] = bound_text(bound)
    return _table(title, {name.replace("_", " "): value for name, value in shown.items()})


def figure_text(value: int) -> str:
    return f"{value:,}" if value < 2**64 else short_integer(value)


def bound_text(bound: float) -> str:
    """Rounded up, so that it is never shown as smaller."""
    return f"{float(Context(3, ROUND_CEILING).create_decimal(bound)):g}"


def percent_text(chance: float) -> str:
    return f"{100 * chance:.3g}%"


def describe_ports(ports: Sequence["Port"]) -> str:
    """For people: the first few ports, with their widths."""
    names = listing(map(_described, ports))
    return f"{names} ({len(ports):,} ports)" if names.endswith("...") else names


def _described(port: "Port") -> str:
    notes = [f"{port.width:,} bits"] * (port.width > 1) + ["signed"] * port.signed
    return f"{port.name} ({', '.join(notes)})" if notes else port.name


def _table(title: str, cells: Mapping[str, object]) -> str:
    left = 'style="text-align: left; vertical-align: top"'
    rows = [
        f"<tr><th {left}>{escape(str(key))}</th><td {left}>{_cell(value)}</td></tr>" for key, value in cells.items()
    ]
    caption = f'<caption style="caption-side: top; text-align: left"><b>{escape(title)}</b></caption>' if title else ""
    more = "<tr><td>…</td></tr>" if len(rows) > _MOST_ITEMS else ""
    return f'<table class="tex2jax_ignore mathjax_ignore">{caption}{"".join(rows[:_MOST_ITEMS])}{more}</table>'


def _cell(value: object) -> str:
    match value:
        case Tabular():
            return html_table("", vars(value))
        case Mapping():
            return _table("", value)
        case list() | tuple():
            return ", ".join([*map(_cell, value[:_MOST_ITEMS]), *["…"] * (len(value) > _MOST_ITEMS)])
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}" if abs(value) < 2**64 else hex(value)  # in full, since it may be a counterexample
        case float():
            return f"{value:.4g}"
    return escape(str(value))
