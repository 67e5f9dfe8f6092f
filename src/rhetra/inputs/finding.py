"""The files that a command's paths stand for, however many they are."""

import os
import pickle
import warnings
import weakref
from collections.abc import Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from rhetra._helpers.files import is_hidden, unreadable
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.corpora.gum import is_gum
from rhetra.formats.registry import format_of
from rhetra.inputs.tables.kinds import is_our_result, lacks_texts, table_kind
from rhetra.inputs.tables.records import Fields

_IN_MEMORY = 1 << 20
# Of a folder, only the files of the best rank that it has are read.
_NAMED_TABLE, _TEXTS, _RESULT = range(3)


class Input(NamedTuple):
    """A file, or standard input."""

    path: Path | None
    folder: Path = Path()

    @property
    def name(self) -> str:
        return "Standard input" if self.path is None else str(self.path)

    @property
    def size(self) -> int:
        return os.path.getsize(self.path) if self.path and os.path.isfile(self.path) else 0


class Inputs:
    """A list that moves to a temporary file when it is long."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._count = 0

    def append(self, source: Input) -> None:
        self._file.seek(0, os.SEEK_END)
        pickle.dump(source, self._file)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Input]:
        position = 0
        for _ in range(self._count):
            self._file.seek(position)
            source = pickle.load(self._file)
            position = self._file.tell()
            yield source


def inputs_under(
    folder: Path, fields: Fields, resumed: Path | None = None
) -> Iterator[Input | InputError]:
    """Where there are texts, files in our formats are earlier results. So is `resumed`."""
    if is_gum(folder):
        yield InputError(
            f"{folder} is GUM; score on it with `rhetra eval`, or parse its dep folder."
        )
        return
    skipped = resumed and identity(resumed)
    best = _RESULT
    for file in _walk(folder):
        best = min(best, _rank(file, fields)) if isinstance(file, Path) else best
        if best == (_NAMED_TABLE if fields.are_named else _TEXTS):
            break
    found, left_out, example = 0, 0, None
    for file in _walk(folder):
        if isinstance(file, InputError):
            found += 1
            yield file
        elif (rank := _rank(file, fields)) == _RESULT and skipped and identity(file) == skipped:
            continue
        elif rank <= best:
            found += 1
            yield Input(file, file.parent.relative_to(folder))
        else:
            left_out, example = left_out + 1, example or file.relative_to(folder)
    if left_out:
        kind = "tables of texts" if best == _NAMED_TABLE else "plain texts or tables of them"
        warnings.warn(
            f"{folder}: left out {left_out:,} file(s) that are not {kind}, such as {example}; name "
            "them to parse their text.",
            RhetraWarning,
            stacklevel=1,
        )
    if not found:
        yield InputError(f"{folder} has no files; check the path.")


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if path.is_file() else None


def _rank(file: Path, fields: Fields) -> int:
    if table_kind(file, fields) is None or not file.is_file():
        return _TEXTS if format_of(file) is None else _RESULT
    if is_our_result(file):
        return _RESULT
    if fields.are_named:
        return _NAMED_TABLE
    return _RESULT if format_of(file) and lacks_texts(file, fields) else _TEXTS


def _walk(folder: Path) -> Iterator[Path | InputError]:
    """As `files_under`, but holding one folder's names at each depth, and hiding no failure."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if not is_hidden(entry.name))
    except OSError as error:
        yield unreadable(folder, error)
        return
    for name in names:
        path = folder / name
        if not os.path.isdir(path):
            yield path
        elif not path.is_symlink():
            yield from _walk(path)
