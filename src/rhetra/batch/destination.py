"""Where a corpus's documents go: a file, a folder that mirrors the input, or a stream."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from rhetra._helpers.files import as_path, open_whole, write_whole
from rhetra.batch.writing import ready_for
from rhetra.document import Document
from rhetra.errors import FormatError, InputError, WrongCallError
from rhetra.formats.registry import choose_format
from rhetra.formats.writing import FileNames, Writer, is_folder, several_in_one_file
from rhetra.inputs.corpus import CorpusReader, PathLike
from rhetra.inputs.items import Item

Target = PathLike | Callable[[bytes], None]
"""A file or a folder, or a function that takes each document's bytes."""


def grows(output: PathLike, format: str | None) -> bool:
    """Whether an output is a .jsonl file, which a run can add to as it goes."""
    path = as_path(output, "The output")
    is_device = path.exists() and not path.is_file()
    is_jsonl = (format or path.suffix).lower().removeprefix(".") == "jsonl"
    return is_jsonl and not is_device and not names_a_folder(output)


def names_a_folder(output: PathLike) -> bool:
    return is_folder(as_path(output, "The output")) or os.fspath(output).endswith(("/", os.sep))


class Destination:
    """It is checked when it is made, before any work is done."""

    def __init__(self, target: Target, format: str | None, reader: CorpusReader) -> None:
        self._reader = reader
        self._target = target if callable(target) else as_path(target, "The output")
        path = self._target if isinstance(self._target, Path) else None
        self._is_folder = not callable(target) and names_a_folder(target)
        try:
            chosen = choose_format(path, format or ("json" if self._is_folder else None))
        except FormatError as error:
            raise WrongCallError(str(error)) from None
        self._writer = Writer(chosen)
        if path is not None and not self._is_folder:
            reader.guard.check(path)
        if reader.file_count > 1:
            self._expect_several()

    def write(self, results: Iterable[tuple[Item, Document]]) -> None:
        if isinstance(self._target, Path) and self._is_folder:
            self._write_folder(self._target, results)
        else:
            self._write_stream(results)
        self._writer.report_losses()

    def _expect_several(self) -> None:
        if not self._writer.format.holds_many and not self._is_folder:
            name = self._target if isinstance(self._target, Path) else "Standard output"
            raise WrongCallError(several_in_one_file(name, self._writer.format))

    def _write_folder(self, folder: Path, results: Iterable[tuple[Item, Document]]) -> None:
        names, guard = FileNames(self._writer.format), self._reader.guard
        for item, data in self._encoded(results):
            path = names.claim(item.place.name, folder / item.place.parent)
            try:
                guard.check(path)
            except WrongCallError as error:  # the others can still be written
                self._reader.fail(InputError(str(error)))
                continue
            write_whole(path, self._writer.format.header.encode() + data)
            self._reader.tracker.add(written=1)

    def _write_stream(self, results: Iterable[tuple[Item, Document]]) -> None:
        pieces = (data for _, data in self._encoded(results))
        first = next(pieces, None)
        if first is None:
            return
        if not self._writer.format.holds_many and next(pieces, None) is not None:
            self._expect_several()
        everything = chain([self._writer.format.header.encode() + first], pieces)
        if isinstance(self._target, Path):
            with open_whole(self._target) as stream:
                self._send(everything, stream.write)
        else:
            self._send(everything, self._target)

    def _send(self, pieces: Iterable[bytes], write: Callable[[bytes], object]) -> None:
        for piece in pieces:
            write(piece)
            self._reader.tracker.add(written=1)

    def _encoded(self, results: Iterable[tuple[Item, Document]]) -> Iterator[tuple[Item, bytes]]:
        for item, document in results:
            try:
                data = self._writer.encode(ready_for(self._writer.format, document))
            except (FormatError, InputError) as error:
                self._reader.fail(error, item)
            else:
                yield item, data
