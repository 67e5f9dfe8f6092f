"""The texts that a command's paths stand for."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rhetra.cli.console import WrongCallError
from rhetra.errors import InputError
from rhetra.formats.registry import format_of
from rhetra.inputs.finding import Input as Input
from rhetra.inputs.finding import inputs_under
from rhetra.inputs.items import Item, Reading, read_items, read_plain_text
from rhetra.inputs.request import Request
from rhetra.inputs.tables.records import USUAL_FIELDS, Fields


def find_inputs(
    paths: Sequence[str], fields: Fields = USUAL_FIELDS, resumed: Path | None = None
) -> Iterator[Input | InputError]:
    if not paths and sys.stdin.isatty():
        raise WrongCallError("Give a file or a folder, or pipe a text in; or try `rhetra demo`.")
    for name in paths or ["-"]:
        if name != "-" and Path(name).is_dir():
            yield from inputs_under(Path(name), fields, resumed)
        else:
            yield Input(None if name == "-" else Path(name))


def read_requests(
    source: Input, paragraphs: str, keep_units: bool, max_length: int
) -> list[tuple[Request, Path]]:
    """All of a plain text or a treebank file, each request with its place in an output folder."""
    reading = Reading(USUAL_FIELDS, paragraphs, keep_units, max_length)
    is_stored = source.path and format_of(source.path)
    found = []
    for item in read_items(source, reading) if is_stored else [read_plain_text(source, reading)]:
        if not isinstance(item, Item):
            raise item
        found.append((item.request, item.place))
    return found
