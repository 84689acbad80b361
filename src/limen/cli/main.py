"""The entry point, which turns every foreseen failure into one line and exit status 2."""

import _thread
import io
import os
import sys

from limen.errors import LimenError
from limen.garbage import rare_collection

BAD_INPUT, INTERRUPTED, READER_GONE = 2, 130, 141  # the last two as a shell reports SIGINT and SIGPIPE


def main(arguments: list[str] | None = None) -> int:
    sys.set_int_max_str_digits(0)  # ports and weights have any size
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a port's name may have no place in the encoding
    usual_hook, sys.unraisablehook = sys.unraisablehook, _interrupt_again
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        sys.unraisablehook = usual_hook


@rare_collection()
def _run(arguments: list[str]) -> int:
    import typer  # here, so that Ctrl-C is caught from the start

    from limen.cli.commands import app

    try:
        status = int(app(arguments or ["--help"], prog_name="limen", standalone_mode=False) or 0)
        print(end="", flush=True)
        return status
    except LimenError as error:
        message = str(error)
    except typer.TyperException as error:
        message = error.format_message()
    except (OSError, SystemExit) as error:
        cause = error.__context__ if isinstance(error, SystemExit) else error  # Typer exits on a broken pipe
        if not isinstance(cause, OSError):
            raise
        _drop_unwritten_output()
        if isinstance(cause, BrokenPipeError):
            return READER_GONE
        message = f"{cause.filename}: {cause.strerror}" if cause.filename else cause.strerror or str(cause)
    except MemoryError:
        message = "there is not enough memory for this"
    print("limen:", "".join(c if c.isprintable() else " " for c in message), file=sys.stderr)
    return BAD_INPUT


def _drop_unwritten_output() -> None:
    """Python would try it again on the way out, and complain."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Ctrl-C that lands in a finaliser, of which Numba runs many, would only be printed and ignored."""
    if lost.exc_type is KeyboardInterrupt:
        from threading import Timer

        Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)
