"""The look that the plots share."""

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLACK, BLUE, GREEN, ORANGE, PINK = "#222222", "#0072b2", "#009e73", "#e69f00", "#cc79a7"  # apart in any colour vision
RED = "#c1272d"


def lighten_frame(axes: "Axes", grid: Literal["both", "y"] = "both") -> None:
    axes.grid(axis=grid, alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
