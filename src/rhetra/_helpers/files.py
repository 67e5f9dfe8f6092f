"""Finding files, and writing them so that a failure never leaves half of one."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rhetra.errors import InputError

# What Windows hides without a dot, and what archivers and editors leave behind.
_HIDDEN = re.compile(
    r"(?:\.|__MACOSX|~\$).*|.*~|desktop\.ini|thumbs\.db", re.IGNORECASE | re.DOTALL
)


def as_path(path: object, call: str) -> Path:
    """A Python caller's path. No shell has expanded its `~`, which would become a folder."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{call} takes one path, as a str or a Path, but got {path!r:.60}.")
    return Path(os.path.expanduser(path))


@contextmanager
def open_whole(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an error."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with partial.open("xb") as stream:
                yield stream
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}); choose another place."
        ) from None


def write_whole(path: Path, data: bytes) -> None:
    with open_whole(path) as stream:
        stream.write(data)


def is_hidden(name: str) -> bool:
    return _HIDDEN.fullmatch(name) is not None


def files_under(folder: Path) -> list[Path]:
    """Every file under a folder, in order, but for hidden ones and those in hidden folders."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in names if not is_hidden(name)]
    return sorted(found)
