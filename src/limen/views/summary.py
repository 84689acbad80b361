"""A large circuit as a chart of its layers."""

import math
from typing import TYPE_CHECKING

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.metrics import measure_layers
from limen.display import figure_text
from limen.views.style import BLUE, ORANGE, lighten_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_BARS, _MOST_LABELS = 80, 12


def summary_figure(circuit: Circuit, values: list[int] | None) -> "Figure":
    """With the nodes' values, it also shows how many gates of each layer give 1."""
    from matplotlib import ticker  # Matplotlib takes a second to load
    from matplotlib.figure import Figure

    layers, depths = measure_layers(circuit)
    figure = Figure((8, 7), layout="constrained")
    gates, wires, fan_in, weight = figure.subplots(4, sharex=True, height_ratios=[2, 1, 1, 1])
    counts = {"input": circuit.input_count, "output": len(circuit.output_nodes), "gate": circuit.gates}
    counts |= {"layer": len(layers), "wire": sum(layer.wires for layer in layers)}
    figure.suptitle(", ".join(f"{figure_text(n)} {noun}{'s' * (n != 1)}" for noun, n in counts.items()), fontsize=11)
    _bars(gates, "gates", [layer.gates for layer in layers])
    _bars(wires, "wires", [layer.wires for layer in layers])
    _bars(fan_in, "largest\nfan-in", [layer.max_fan_in for layer in layers])
    _bars(weight, "bits of the\nlargest weight", [layer.max_weight.bit_length() for layer in layers])
    if values is not None:
        firing = [depths[node] for node in np.flatnonzero(circuit.kinds == Kind.THRESHOLD).tolist() if values[node]]
        _fill(gates, np.bincount(firing, minlength=len(layers) + 1)[1:].tolist(), ORANGE, "gates that give 1")
        gates.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 0.97))
    weight.set(xlabel="layer", xlim=(0.4, max(len(layers), 1) + 0.6))
    weight.xaxis.set_major_locator(ticker.MaxNLocator(_MOST_LABELS, integer=True, min_n_ticks=1))
    for axes in figure.axes:
        axes.yaxis.set_major_locator(ticker.MaxNLocator(4, integer=True))
        axes.yaxis.set_major_formatter("{x:,.0f}")
    figure.align_ylabels()
    return figure


def _bars(axes: "Axes", label: str, heights: list[int]) -> None:
    _fill(axes, heights, BLUE)
    for layer, height in enumerate(heights if len(heights) <= _MOST_LABELS else (), start=1):
        axes.annotate(f"{height:,}", (layer, height), (0, 2), textcoords="offset points", ha="center", fontsize=8)
    axes.set(ylabel=label, ylim=(0, math.ceil(1.2 * max(heights, default=0)) or 1), axisbelow=True)
    lighten_frame(axes, grid="y")


def _fill(axes: "Axes", heights: list[int], colour: str, label: str | None = None) -> None:
    if len(heights) <= _MOST_BARS:
        axes.bar(range(1, len(heights) + 1), heights, color=colour, label=label)
    else:  # an outline keeps a layer visible that is thinner than a pixel
        axes.fill_between(range(1, len(heights) + 1), heights, step="mid", color=colour, linewidth=0.6, label=label)
