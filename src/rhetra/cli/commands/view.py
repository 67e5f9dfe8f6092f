"""`rhetra view`"""

import re
import sys
import tempfile
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from rhetra.batch.machines import Machines
from rhetra.batch.viewing import Viewing
from rhetra.cli import console, options
from rhetra.cli.console import LONG_PARSING, Bar, Failures
from rhetra.errors import InputError, WrongCallError
from rhetra.inputs.corpus import Corpus
from rhetra.inputs.request import MAX_LENGTH
from rhetra.render.drawing import checked_format, draw
from rhetra.render.figures import Figure
from rhetra.render.viewer import viewer_page


def view(
    path: Annotated[
        str | None,
        typer.Argument(
            metavar="PATH", help="A text, a treebank file or a folder; - is standard input."
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            help="A .html file for the viewer, or - to print it; .svg, .png or .pdf for a figure.",
            show_default="open the viewer",
        ),
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(help="Gold documents, to show beside PATH's predictions.")
    ] = None,
    predict: Annotated[
        bool, typer.Option("--predict", help="PATH is gold; show the model's analysis beside it.")
    ] = False,
    links: Annotated[
        Path | None, typer.Option(help="A corpus, such as EDTC, with topic links for the trees.")
    ] = None,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", help="Only this document; may repeat.")
    ] = None,
    figure: Annotated[
        Figure | None, typer.Option(help="What a figure shows.", show_default="tree")
    ] = None,
    only: Annotated[
        str | None,
        typer.Option(metavar="FIRST-LAST", help="A figure's EDUs or sentences, counted from 1."),
    ] = None,
    columns: Annotated[
        int | None, typer.Option(min=1, help="Fold a tree's figure to about so many columns.")
    ] = None,
    model: options.Model = None,
    paragraphs: options.Paragraphs = "auto",
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Show trees and topic chains in a page that works offline, or draw a figure for a paper."""
    if gold and predict:
        raise WrongCallError("With --predict, PATH is gold; leave out --gold or --predict.")
    target, units = None if output in (None, "-") else Path(str(output)), _units(only)
    try:
        checked_format(target or Path("viewer.html"), figure, units, columns)
    except InputError as error:
        raise WrongCallError(str(error)) from None
    failures = Failures()
    corpus = Corpus(
        options.or_standard_input([path] if path else None),
        format=input_format,
        encoding=encoding,
        split=split,
        text_field=text_field,
        id_field=id_field,
        on_error=failures.report,
    )
    viewing = Viewing(
        machines=Machines(model, jobs, device, max_length),
        paragraphs=paragraphs,
        ids=ids or (),
        gold=gold,
        links=links,
        predicts=predict,
        output=target,
    )
    with Bar("Preparing", long_from=LONG_PARSING) as bar:
        documents, golds = viewing.gather(corpus, bar.show)
    if not documents:
        failures.exit_if_any()
    if target is not None:
        draw(documents, target, gold=golds, figure=figure, only=units, columns=columns)
    elif output == "-":
        sys.stdout.buffer.write(viewer_page(documents, gold=golds).encode())
    else:
        _open(viewer_page(documents, gold=golds))
    failures.exit_if_any()


def _units(only: str | None) -> range | None:
    if only is None:
        return None
    match = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", only.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise WrongCallError(f"--only {only} is not a range; give one such as 3-9, counted from 1.")
    return range(int(match[1]) - 1, int(match[2] or match[1]))


def _open(page: str) -> None:
    """The file stays, for a browser may read it after this process has ended."""
    with tempfile.NamedTemporaryFile(prefix="rhetra-", suffix=".html", delete=False) as file:
        file.write(page.encode())
    print(file.name, flush=True)
    if not (console.has_screen() and webbrowser.open(Path(file.name).as_uri())):
        console.report(
            "No browser could be started; open that file in one, or name another with -o."
        )
