"""`rhetra convert`"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from rhetra.analysis.transforms import relabel, strictly_binary
from rhetra.cli import options
from rhetra.cli.console import Bar, Failures, WrongCallError
from rhetra.cli.outputs import DRAWING, Output, Result, place_of
from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.registry import FORMATS
from rhetra.inference.treebanks import over_sentences
from rhetra.inputs.corpora import find_entries
from rhetra.text.encoding import decode, read_bytes


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A file, a folder or a corpus.")],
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
    entries = find_entries(source, split, input_format)
    failures = Failures()
    destination = Output(target, format, [entry.path for entry in entries], failures)
    if len(entries) > 1:
        destination.expect_several()
    names = None if mapping is None else _read_mapping(mapping)

    def changed(document: Document) -> Document:
        document = document if names is None else relabel(document, names)
        document = relabel(document, "coarse") if coarse else document
        document = over_sentences(document) if sentences else document
        return strictly_binary(document) if binarize else document

    def results(bar: Bar) -> Iterator[Result]:
        for entry in entries:
            try:
                documents = [changed(document) for document in entry.read()]
            except (FormatError, InputError) as error:
                failures.report(error)
                documents = []
            for document in documents:
                place = place_of(document, entry.path, entry.folder, len(documents) == 1)
                yield Result(document, str(entry.path), place)
            bar.advance()

    with Bar("Converting", len(entries), long_from=10) as bar:
        destination.write(results(bar), bar)
    failures.exit_if_any()


def _read_mapping(path: Path) -> dict[str, str]:
    text = decode(read_bytes(path), str(path))
    try:
        names = json.loads(text)
    except ValueError as error:
        raise WrongCallError(f'{path} is not JSON ({error}); write {{"old": "new"}}.') from None
    if not isinstance(names, dict) or not all(isinstance(n, str) and n for n in names.values()):
        raise WrongCallError(f'{path} must be an object of names, as in {{"old": "new"}}.')
    return names
