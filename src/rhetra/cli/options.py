"""Options that several commands have."""

from typing import Annotated

import typer

from rhetra.cli.console import WrongCallError
from rhetra.errors import InputError
from rhetra.inference.loading import MAX_LENGTH, load
from rhetra.inference.parser import Parser
from rhetra.text.layout import PARAGRAPH_MODES, ParagraphMode

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Files or folders; - or nothing is standard input."),
]
MaxLength = Annotated[int, typer.Option(min=1, help="The most characters in a text.")]
Model = Annotated[
    str | None,
    typer.Option(
        "--model", "-m", help="A model folder, a hub id, or `fast`.", show_default="the bundled one"
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, help="How many cores to use.", show_default="all"),
]
TextField = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The field of JSON Lines, CSV or Parquet that holds the text.",
        show_default="text",
    ),
]
IdField = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The field that holds its id.", show_default="id"),
]
Device = Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")]
Paragraphs = Annotated[
    ParagraphMode,
    typer.Option(metavar="MODE", help=f"What ends a paragraph: {', '.join(PARAGRAPH_MODES)}."),
]
Split = Annotated[str | None, typer.Option(help="Only this split of a corpus: train, dev or test.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def load_parser(
    model: str | None, jobs: int | None, device: str, max_length: int = MAX_LENGTH
) -> Parser:
    try:
        return load(model, threads=jobs, device=device, max_length=max_length)
    except InputError as error:
        raise WrongCallError(str(error)) from None
