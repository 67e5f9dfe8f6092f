"""Where a command's documents go: the terminal, standard output, a file or a folder."""

import os
import re
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rhetra._helpers.files import open_whole, write_whole
from rhetra.cli import console
from rhetra.cli.console import Bar, Failures, WrongCallError
from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.registry import Format, choose_format
from rhetra.formats.writing import FileNames, Writer, is_folder, several_in_one_file
from rhetra.inference.treebanks import ready_for
from rhetra.inputs.finding import identity
from rhetra.inputs.items import place_of as place_of
from rhetra.render.terminal import draw_document

DRAWING = "tree"


class Result(NamedTuple):
    document: Document
    source: str
    place: Path
    """Its path in an output folder, without a suffix."""


class Output:
    """Checks the destination when it is made, before any work is done."""

    def __init__(
        self, target: str | None, format: str | None, inputs: Iterable[Path], failures: Failures
    ) -> None:
        self._failures = failures
        self._path = None if target in (None, "-") else Path(str(target))
        self._is_folder = self._path is not None and (
            is_folder(self._path) or str(target).endswith(("/", os.sep))
        )
        self._format = self._choose_format(format)
        identities = filter(None, map(identity, inputs))
        self._inputs = set(identities if self._is_folder else ())
        if self._path is None or self._is_folder:
            return
        if (own := identity(self._path)) and own in identities:
            raise WrongCallError(
                f"{self._path} is an input, and would be overwritten; choose another."
            )

    @property
    def growing_file(self) -> Path | None:
        """The destination, if it is a .jsonl file, which a corpus run adds to as it goes."""
        if self._path is None or self._format is None or self._format.name != "jsonl":
            return None
        is_device = self._path.exists() and not self._path.is_file()
        return None if self._is_folder or is_device else self._path

    def expect_several(self) -> None:
        if self._format is not None and not self._format.holds_many and not self._is_folder:
            raise WrongCallError(several_in_one_file(self._path or "Standard output", self._format))

    def write(self, results: Iterable[Result], bar: Bar) -> None:
        if self._format is None:
            self._draw(results, bar)
            return
        writer = Writer(self._format)
        if self._is_folder:
            self._write_folder(results, writer)
        else:
            self._write_stream(results, writer, bar)
        writer.report_losses()

    def _choose_format(self, name: str | None) -> Format | None:
        if self._path is None and name in (None, DRAWING):
            return None
        if name == DRAWING:
            raise WrongCallError("The drawing goes to standard output; use > to put it in a file.")
        try:
            return choose_format(self._path, name or ("json" if self._is_folder else None))
        except FormatError as error:
            raise WrongCallError(str(error)) from None

    def _draw(self, results: Iterable[Result], bar: Bar) -> None:
        terminal = console.results()
        for index, result in enumerate(results):
            with bar.aside():
                if index:
                    terminal.print()
                for line in draw_document(result.document, terminal.width):
                    terminal.print(line, soft_wrap=True)

    def _write_folder(self, results: Iterable[Result], writer: Writer) -> None:
        assert self._path is not None
        names = FileNames(writer.format)
        for result in results:
            path = names.claim(result.place.name, self._path / result.place.parent)
            if identity(path) in self._inputs:
                self._failures.report(
                    f"{path} is an input, and is not overwritten; choose another folder."
                )
            elif (data := self._encoded(result, writer)) is not None:
                write_whole(path, writer.format.header.encode() + data)

    def _write_stream(self, results: Iterable[Result], writer: Writer, bar: Bar) -> None:
        pieces = (data for result in results if (data := self._encoded(result, writer)) is not None)
        first = next(pieces, None)
        if first is None:
            return
        if not writer.format.holds_many and next(pieces, None) is not None:
            self.expect_several()
        pieces_with_header = chain([writer.format.header.encode() + first], pieces)
        if self._path is not None:
            with open_whole(self._path) as stream:
                stream.writelines(pieces_with_header)
            return
        for data in pieces_with_header:
            with bar.aside():
                sys.stdout.buffer.write(_for_terminal(data) if sys.stdout.isatty() else data)
                sys.stdout.buffer.flush()

    def _encoded(self, result: Result, writer: Writer) -> bytes | None:
        try:
            return writer.encode(ready_for(writer.format, result.document))
        except (FormatError, InputError) as error:
            self._failures.report(f"{result.source}: {error}")
            return None


def _for_terminal(data: bytes) -> bytes:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", "\ufffd", data.decode()).encode()
