"""Writes a picture in the format that a path's ending names."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from limen.formats.files import StrPath, errors_naming, for_ending, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DPI = 130
_FORMATS = {".png": "png", ".svg": "svg", ".pdf": "pdf"}

Renderer = Callable[[str], bytes]  # from "png", "svg" or "pdf" to a file's content


def plot_format(path: StrPath) -> str:
    with errors_naming(path):
        return for_ending(path, _FORMATS, "draws")


def save_picture(path: StrPath, render: Renderer) -> None:
    content = render(plot_format(path))
    with replacing(path) as file:
        file.write(content)


def rendered(figure: "Figure", kind: str) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format=kind, dpi=DPI)
    return buffer.getvalue()
