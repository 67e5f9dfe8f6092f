"""Options that several commands have."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from rhetra.errors import WrongCallError
from rhetra.inputs.options import TEXT_FORMATS
from rhetra.text.layout import PARAGRAPH_MODES, ParagraphMode

_INPUT, _MODEL = "Reading the input", "The model"

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Files or folders; - or nothing is standard input."),
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"{', '.join(TEXT_FORMATS)}. In a folder it picks such files.",
        show_default="by each file's name",
        rich_help_panel=_INPUT,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The files' encoding, such as cp1251 or gbk.",
        show_default="UTF-8, or a guess",
        rich_help_panel=_INPUT,
    ),
]
Split = Annotated[
    str | None,
    typer.Option(help="Only this split of a corpus: train, dev or test.", rich_help_panel=_INPUT),
]
TextField = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The field of JSON Lines, CSV or Parquet that holds the text.",
        show_default="text",
        rich_help_panel=_INPUT,
    ),
]
IdField = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The field that holds its id.",
        show_default="id",
        rich_help_panel=_INPUT,
    ),
]
Paragraphs = Annotated[
    ParagraphMode,
    typer.Option(
        metavar="MODE",
        help=f"What ends a paragraph: {', '.join(PARAGRAPH_MODES)}.",
        rich_help_panel=_INPUT,
    ),
]
MaxLength = Annotated[
    int, typer.Option(min=1, help="The most characters in a text.", rich_help_panel=_INPUT)
]
Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        help="`fast`, `large`, `multilingual`, a model folder or a hub id.",
        show_default="the bundled one",
        rich_help_panel=_MODEL,
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=1,
        help="How many cores to use.",
        show_default="all",
        rich_help_panel=_MODEL,
    ),
]
Device = Annotated[str, typer.Option(help="cpu, cuda or cuda:N.", rich_help_panel=_MODEL)]
Resume = Annotated[bool, typer.Option("--resume", help="Do only what the .jsonl output lacks.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def or_standard_input(paths: Sequence[str | Path] | None) -> Sequence[str | Path]:
    if not paths and sys.stdin.isatty():
        raise WrongCallError("Give a file or a folder, or pipe a text in; or try `rhetra demo`.")
    return paths or ["-"]
