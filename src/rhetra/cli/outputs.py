"""Documents on standard output: drawn for a person, or in a format for a program."""

import re
import sys
from collections.abc import Iterable
from functools import partial

from rhetra.batch.destination import Target
from rhetra.cli import console
from rhetra.cli.console import Bar
from rhetra.document import Document
from rhetra.errors import WrongCallError
from rhetra.render.terminal import draw_document

DRAWING = "tree"
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def choose_target(output: str | None, format: str | None, bar: Bar) -> Target | None:
    """The caller's path, or standard output; `None` where the documents are to be drawn."""
    if output is None or output == "-":
        return None if format in (None, DRAWING) else partial(print_bytes, bar=bar)
    if format == DRAWING:
        raise WrongCallError("The drawing goes to standard output; use > to put it in a file.")
    return output


def draw(documents: Iterable[Document], bar: Bar) -> None:
    terminal = console.results()
    for index, document in enumerate(documents):
        with bar.aside():
            if index:
                terminal.print()
            for line in draw_document(document, terminal.width):
                terminal.print(line, soft_wrap=True)


def print_bytes(data: bytes, bar: Bar) -> None:
    if sys.stdout.isatty():  # a text must not steer the terminal
        data = _CONTROLS.sub("\ufffd", data.decode()).encode()
    with bar.aside():
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
