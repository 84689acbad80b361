"""What the readers of text formats share."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from limen.errors import LimenError


class LineError(LimenError):
    """An error at one line of a file."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


def text_lines(data: bytes) -> list[str]:
    """Split before decoding, so that only CR and LF end a line."""
    return [line.decode("utf-8", "backslashreplace") for line in data.removeprefix(BOM_UTF8).splitlines()]


def uncommented_lines(data: bytes) -> Iterator[tuple[int, str]]:
    """The number and text of each line that has anything before a `#`."""
    for number, line in enumerate(text_lines(data), start=1):
        if text := line.partition("#")[0].strip():
            yield number, text
