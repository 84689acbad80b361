"""A picture of a circuit: its gates if it is small, or else its layers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from limen.circuit.circuit import Circuit, Kind
from limen.errors import LimenError
from limen.formats.files import StrPath
from limen.views.diagram import Diagram
from limen.views.lighting import node_values
from limen.views.saving import Renderer, rendered, save_picture
from limen.views.summary import summary_figure
from limen.views.wiring import Wiring, wiring

READABLE = (100, 250)  # nodes and wires, up to which gates are drawn by default
DRAWABLE = (300, 800)  # past these, Graphviz can take minutes


@dataclass(frozen=True)
class Picture:
    """Jupyter shows it."""

    is_summary: bool
    render: Renderer = field(repr=False)

    def save(self, path: StrPath) -> None:
        """Write a `.svg`, `.png` or `.pdf` file."""
        save_picture(path, self.render)

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


def draw(
    circuit: Circuit,
    path: StrPath | None = None,
    *,
    inputs: Mapping[str, int] | None = None,
    summary: bool | None = None,
) -> Picture:
    """Draw a small circuit with its weights and thresholds, and a large one as a summary by layer.

    `inputs` has a value for each input port, and lights the gates that give 1. `summary` overrides the choice by size.
    """
    values = None if inputs is None else node_values(circuit, inputs)
    drawn = None if summary else _wiring_within(circuit, *(READABLE if summary is None else DRAWABLE))
    if drawn is not None:
        picture = Picture(False, Diagram(circuit, drawn, values).render)
    elif summary is False:
        raise LimenError("a drawing of gates may have at most {} gates and ports, and {} wires".format(*DRAWABLE))
    else:
        picture = Picture(True, partial(rendered, summary_figure(circuit, values)))
    if path is not None:
        picture.save(path)
    return picture


def _wiring_within(circuit: Circuit, nodes: int, wires: int) -> Wiring | None:
    if (circuit.kinds != Kind.FORM).sum() + len(circuit.output_nodes) > nodes:
        return None
    drawn = wiring(circuit)
    return drawn if sum(len(terms) for terms, _ in drawn.values()) <= wires else None
