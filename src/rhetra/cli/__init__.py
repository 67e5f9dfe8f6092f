"""The `rhetra` command, a file a subcommand."""

import gc
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from rhetra._helpers.version import __version__
from rhetra.cli import console
from rhetra.cli.commands import (
    add_heads,
    agree,
    annotate,
    chunk,
    convert,
    demo,
    download,
    evaluate,
    export,
    parse,
    search,
    serve,
    stats,
    summarize,
    train,
    view,
)
from rhetra.cli.standard_output import whole_writes
from rhetra.errors import Error, WrongCallError


def _hide_flag_types(parameters: Iterable[object]) -> None:
    """Typer's help writes <bool> after a flag, as if it took a value."""
    for parameter in parameters:
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = " "


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        _hide_flag_types(parameters := super().get_params(ctx))
        return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        _hide_flag_types(parameters := super().get_params(ctx))
        return parameters


app = typer.Typer(
    cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.command(cls=_Command)(parse.parse)
app.command(cls=_Command)(demo.demo)
app.command(cls=_Command)(view.view)
app.command(cls=_Command)(chunk.chunk)
app.command(cls=_Command)(summarize.summarize)
app.command(cls=_Command)(serve.serve)
app.command(cls=_Command)(download.download)
app.command(cls=_Command)(convert.convert)
app.command("eval", cls=_Command)(evaluate.evaluate)
app.command(cls=_Command)(stats.stats)
app.command(cls=_Command)(search.search)
app.command(cls=_Command)(annotate.annotate)
app.command(cls=_Command)(agree.agree)
app.command(cls=_Command)(train.train)
app.command(cls=_Command)(export.export)
app.command("add-heads", cls=_Command)(add_heads.add_heads)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"rhetra {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Tell how a text hangs together: its clauses, its RST tree and its topic chains."""


def main() -> None:
    gc.freeze()  # the imports are never garbage, and searching them slows the start and the exit
    try:
        with console.warnings_as_lines(), whole_writes():
            app(prog_name="rhetra")
    except (Error, OSError) as error:
        console.report_error(error)
        sys.exit(2 if isinstance(error, WrongCallError) else 1)
