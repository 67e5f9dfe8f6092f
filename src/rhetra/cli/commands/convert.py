"""`rhetra convert`"""

from pathlib import Path
from typing import Annotated

import typer

from rhetra.batch.converting import Conversion
from rhetra.cli import options
from rhetra.cli.console import LONG_READING, Bar, Failures
from rhetra.cli.outputs import DRAWING, choose_target, draw
from rhetra.errors import WrongCallError
from rhetra.formats.registry import FORMATS
from rhetra.inputs.corpus import Corpus


def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A file, a folder or a corpus.")],
    target: Annotated[
        str, typer.Argument(metavar="OUT", help="A file, a folder, or - for standard output.")
    ],
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            help=f"{', '.join(FORMATS)}, or {DRAWING} to draw it.",
            show_default="OUT's suffix; json for a folder",
        ),
    ] = None,
    input_format: Annotated[
        str | None, typer.Option("--from", help="IN's format; in a folder, read only such files.")
    ] = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    binarize: Annotated[
        bool, typer.Option("--binarize", help="Give each node two children.")
    ] = False,
    sentences: Annotated[
        bool, typer.Option("--over-sentences", help="Keep only the tree that joins the sentences.")
    ] = False,
    coarse: Annotated[
        bool, typer.Option("--coarse", help="Name relations by their classes.")
    ] = False,
    mapping: Annotated[
        Path | None, typer.Option("--map", help='Rename relations by a JSON file: {"old": "new"}.')
    ] = None,
) -> None:
    """Convert a treebank file, or a folder of them, to another format."""
    if input_format is not None and input_format.lower() not in FORMATS:
        raise WrongCallError(f"--from {input_format} is unknown; use one of {', '.join(FORMATS)}.")
    failures = Failures()
    corpus = Corpus(
        source, format=input_format, encoding=encoding, split=split, on_error=failures.report
    )
    conversion = Conversion(
        names_file=mapping, coarse=coarse, over_sentences=sentences, binarize=binarize
    )
    with Bar("Converting", long_from=LONG_READING) as bar:
        if (chosen := choose_target(target, format, bar)) is None:
            draw(conversion.documents(corpus, bar.show), bar)
        else:
            conversion.write(corpus, chosen, format, bar.show)
    failures.exit_if_any()
