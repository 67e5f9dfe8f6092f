"""The `rhetra` command, a file a subcommand."""

import gc
import sys
from typing import Annotated

import typer

from rhetra.cli import (
    agree,
    annotate,
    chunk,
    console,
    convert,
    demo,
    evaluate,
    export,
    parse,
    serve,
    stats,
    summarize,
    train,
    view,
)
from rhetra.errors import Error
from rhetra.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(parse.parse)
app.command()(demo.demo)
app.command()(view.view)
app.command()(chunk.chunk)
app.command()(summarize.summarize)
app.command()(serve.serve)
app.command()(convert.convert)
app.command("eval")(evaluate.evaluate)
app.command()(stats.stats)
app.command()(annotate.annotate)
app.command()(agree.agree)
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
    gc.freeze()  # the imports are never garbage, and searching them slows the start and the exit
    with console.for_a_command():
        try:
            app(prog_name="rhetra")
        except (Error, OSError) as error:
            console.report_error(error)
            sys.exit(2 if isinstance(error, console.WrongCallError) else 1)
