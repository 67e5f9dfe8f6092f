"""The `rhetra` command, a file a subcommand."""

import sys
from typing import Annotated

import typer

from rhetra.cli import (
    chunk,
    console,
    convert,
    demo,
    evaluate,
    export,
    parse,
    stats,
    summarize,
    train,
)
from rhetra.errors import Error
from rhetra.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(parse.parse)
app.command()(demo.demo)
app.command()(chunk.chunk)
app.command()(summarize.summarize)
app.command()(convert.convert)
app.command("eval")(evaluate.evaluate)
app.command()(stats.stats)
app.command()(train.train)
app.command()(export.export)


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
    with console.for_a_command():
        try:
            app(prog_name="rhetra")
        except (Error, OSError) as error:
            console.report_error(error)
            sys.exit(2 if isinstance(error, console.WrongCallError) else 1)
