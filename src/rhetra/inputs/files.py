"""A file to be read, and a list of any number of them."""

import os
import pickle
import weakref
from collections.abc import Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Literal, NamedTuple

from rhetra._helpers.files import name_of_file, unpacked_name

_IN_MEMORY = 1 << 20  # bytes


class InputFile(NamedTuple):
    """A file, or standard input where `path` is `None`."""

    path: Path | None
    folder: Path = Path()
    """Where under an output folder its results belong."""
    split: str | None = None
    layout: Literal["gum", "rst-dt"] | None = None
    """A corpus that keeps a tree's raw text in a second file."""
    is_in_folder: bool = False
    """Whether it was found, and not named by the caller."""
    id: str | None = None
    other_ids: tuple[str, ...] = ()
    """What it would be called among other files, and so may be called in an earlier result."""

    @property
    def name(self) -> str:
        return name_of_file(self.path)

    @property
    def stem(self) -> str:
        return "stdin" if self.path is None else unpacked_name(self.path).stem

    @property
    def size(self) -> int:
        return os.path.getsize(self.path) if self.path and os.path.isfile(self.path) else 0


class FileList:
    """A list that moves to a temporary file when it is long."""

    def __init__(self) -> None:
        self._store = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._store.close)
        self._count = 0

    def append(self, file: InputFile) -> None:
        self._store.seek(0, os.SEEK_END)
        pickle.dump(file, self._store)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[InputFile]:
        position = 0
        for _ in range(self._count):
            self._store.seek(position)
            file = pickle.load(self._store)
            position = self._store.tell()
            yield file
