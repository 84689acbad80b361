"""The commands, in the order that `limen --help` lists them."""

from collections.abc import Callable

from typer import Typer

from limen.cli import building, claims, compiling, drawing, exporting, hardening, inspecting, measuring, verifying

app = Typer(
    help="Exact neural networks of threshold gates that survive faulty neurons, with a proven bound.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS: list[Callable[..., None]] = [
    building.build,
    compiling.compile,
    building.tradeoff,
    inspecting.info,
    inspecting.run,
    verifying.verify,
    hardening.harden,
    measuring.faults,
    measuring.sweep,
    measuring.rank,
    measuring.merge,
    exporting.export,
    drawing.draw,
    claims.paper,
]
for command in _COMMANDS:
    app.command()(command)
