"""A plot of internal failures against fault rate, with a line for each circuit and one for each proven bound."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from limen.errors import LimenError
from limen.formats.files import StrPath
from limen.measuring.sweeps import Curve, bound_at
from limen.views.saving import rendered, save_picture
from limen.views.style import BLACK, BLUE, GREEN, ORANGE, PINK, lighten_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = (BLACK, ORANGE, BLUE, GREEN, PINK)
_LEAST_SHOWN = 1e-12


def plot_sweep(curves: Sequence[Curve], path: StrPath) -> None:
    """Write a `.png`, `.svg` or `.pdf` file. A few curves share one panel, and more get a panel for each circuit."""
    from matplotlib.figure import Figure  # Matplotlib takes a second to load

    if not any(point.report.fault_rate for curve in curves for point in curve.points):
        raise LimenError("a plot needs a fault rate above 0")
    panels = [list(own) for _, own in groupby(curves, lambda curve: len(curves) > len(_COLOURS) and curve.circuit)]
    figure = Figure((9, 4.8 * len(panels)), layout="constrained")
    for axes, own in zip(figure.subplots(len(panels), squeeze=False).flat, panels, strict=True):
        _draw_panel(axes, own)
    save_picture(path, partial(rendered, figure))


def _draw_panel(axes: "Axes", curves: list[Curve]) -> None:
    reports = [point.report for curve in curves for point in curve.points]
    names = list(dict.fromkeys(curve.circuit for curve in curves))
    inputs = "any input" if reports[0].any_input else "a random input"
    title = f"{names[0]}: " * (len(names) == 1) + f"{reports[0].model} faults"
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="fault rate", ylabel=f"internal failure rate, on {inputs}", xscale="log", yscale="log")
    bounds = [curve.guarantee.failure_bound for curve in curves if curve.guarantee]
    least = min([1 / report.trials for report in reports] + [max(bound, _LEAST_SHOWN) for bound in bounds])
    axes.set_ylim(least / 100, 2)
    for i, (curve, colour) in enumerate(zip(curves, _COLOURS, strict=False)):
        name = f"{curve.circuit}, ".replace("$", r"\$") * (len(names) > 1) + curve.variant
        _draw_rates(axes, curve, colour, f"{name} ({curve.gates:,} gates)", marker_size=6 + 1.5 * i)
        _draw_bound(axes, curve, colour, name)
    if not all(report.internal_failures for report in reports):
        axes.plot([], [], "v", color="grey", fillstyle="none", label="no failure seen:\n95% upper limit")
    lighten_frame(axes)
    axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False)


def _draw_rates(axes: "Axes", curve: Curve, colour: str, label: str, marker_size: float) -> None:
    """Where no trial failed there is no rate to draw, only a limit, which no line joins."""
    reports = [point.report for point in curve.points if point.report.fault_rate]
    rates = [report.fault_rate for report in reports]
    seen = [report.internal_failure_rate or float("nan") for report in reports]
    axes.plot(rates, seen, "o-", color=colour, markersize=4, label=label)
    for report in reports:
        low, high = report.internal_failure_rate_interval
        if report.internal_failures:
            axes.plot([report.fault_rate] * 2, [low, high], color=colour, linewidth=1)
        else:
            axes.plot(report.fault_rate, high, "v", color=colour, fillstyle="none", markersize=marker_size)


def _draw_bound(axes: "Axes", curve: Curve, colour: str, name: str) -> None:
    covered = [point.report.fault_rate for point in curve.points if point.failure_bound and point.report.fault_rate]
    if covered and curve.guarantee and curve.guarantee.failure_bound < 0.5:  # a higher one says nothing
        rates = [*covered, curve.guarantee.fault_rate]
        bounds = [bound_at(curve.guarantee, rate) or 1 for rate in rates]
        axes.plot(rates, bounds, "--s", color=colour, markevery=[-1], markersize=5, label=f"proven bound, {name}")
