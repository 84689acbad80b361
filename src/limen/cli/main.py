"""The entry point, which turns every foreseen failure into one line and exit status 2."""

import sys

import typer

from limen.cli.commands import app
from limen.errors import LimenError

BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> int:
    sys.set_int_max_str_digits(0)  # ports and weights have any size
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return int(app(arguments or ["--help"], prog_name="limen", standalone_mode=False) or 0)
    except LimenError as error:
        message = str(error)
    except typer.TyperException as error:
        message = error.format_message()
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "there is not enough memory for this"
    print("limen:", "".join(c if c.isprintable() else " " for c in message), file=sys.stderr)
    return BAD_INPUT
