"""What the readers of text formats share."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

from limen.errors import LimenError

MAX_LINES = 25_000_000


class LineError(LimenError):
    """An error at one line of a file."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


def text_lines(data: bytes) -> list[str]:
    """Only CR and LF end a line, which is not so with `splitlines`."""
    if (count := data.count(b"\n")) > MAX_LINES:
        raise LimenError(f"the file has {count:,} lines, and the limit is {MAX_LINES:,}")
    encoding = "utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"  # as its mark says
    text = data.decode(encoding, "backslashreplace").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def uncommented_lines(data: bytes) -> Iterator[tuple[int, str]]:
    """The number and text of each line that has anything before a `#`."""
    for number, line in enumerate(text_lines(data), start=1):
        if text := line.partition("#")[0].strip():
            yield number, text
