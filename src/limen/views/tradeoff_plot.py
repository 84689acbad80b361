"""A plot of gates against depth, with a line for each limit on weight and a mark for each of the paper's circuits."""

from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

from limen.constructions.frontier import Point, Tradeoff
from limen.formats.files import StrPath
from limen.integers import short_integer
from limen.views.saving import rendered, save_picture
from limen.views.style import BLACK, BLUE, GREEN, ORANGE, PINK, RED, lighten_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = (BLACK, BLUE, GREEN, ORANGE, PINK)


def plot_tradeoff(tradeoff: Tradeoff, path: StrPath) -> None:
    """Write a `.png`, `.svg` or `.pdf` file."""
    from matplotlib import ticker  # Matplotlib takes a second to load
    from matplotlib.figure import Figure

    figure = Figure((8, 4.6), layout="constrained")
    axes = figure.add_subplot(title=tradeoff.title, xlabel="depth", ylabel="gates", yscale="log")
    _draw_curves(axes, tradeoff.curves)
    _draw_paper(axes, tradeoff.paper)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(14, integer=True, min_n_ticks=1))
    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high > 8 * low else (1, 1.5, 2, 3, 4, 5, 7)))
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.yaxis.set_minor_locator(ticker.NullLocator())
    lighten_frame(axes)
    figure.legend(loc="outside right center", frameon=False)
    save_picture(path, partial(rendered, figure))


def _draw_curves(axes: "Axes", curves: dict[int | None, list[Point]]) -> None:
    drawn: list[tuple[list[int], list[int]]] = []
    for colour, (limit, points) in zip(_COLOURS[len(curves) - 1 :: -1], curves.items(), strict=True):
        if points and (line := _coordinates(points)) not in drawn:  # heavier weights may gain nothing
            label = f"Limen, weights ≤ {short_integer(limit)}" if limit else "Limen, any weights"
            axes.plot(*line, "o-", color=colour, markersize=4, label=label)
            drawn.append(line)


def _draw_paper(axes: "Axes", points: list[Point]) -> None:
    for name, marker in zip(dict.fromkeys(point.construction for point in points), cycle("s^Dv")):
        own = [point for point in points if point.construction == name]
        weights = short_integer(max(point.metrics.max_weight for point in own))
        label = f"Paper: {name.replace('-', ' ').capitalize()},\nweights ≤ {weights}"
        axes.plot(*_coordinates(own), marker, color=RED, fillstyle="none", markersize=9, label=label)


def _coordinates(points: list[Point]) -> tuple[list[int], list[int]]:
    return [point.metrics.depth for point in points], [max(point.metrics.gates, 1) for point in points]
