"""Reading files, gzipped or not, and writing them so that a failure never leaves half of one."""

import gzip
import io
import os
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from rhetra.errors import InputError

DAMAGED_GZIP = (EOFError, gzip.BadGzipFile, zlib.error)
_GZIP = b"\x1f\x8b"


def as_path(path: object, call: str) -> Path:
    """A Python caller's path. No shell has expanded its `~`, which would become a folder."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{call} takes one path, as a str or a Path, but got {path!r:.60}.")
    return Path(os.path.expanduser(path))


def name_of_file(path: Path | None) -> str:
    return "Standard input" if path is None else str(path)


def unpacked_name(path: Path) -> Path:
    """`a.txt` for `a.txt.gz`."""
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".gzip") else path


@contextmanager
def open_unpacked(path: Path | None) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """A file, or standard input for `None`. If it is gzipped, what it holds."""
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
            yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(_GZIP) else stream
    except DAMAGED_GZIP as error:
        raise InputError(
            f"{name_of_file(path)}: the file is damaged or cut short ({error}); get a whole copy."
        ) from None
    except OSError as error:
        raise unreadable(name_of_file(path), error) from None


def read_bytes(path: Path | None, most: int = -1) -> bytes:
    with open_unpacked(path) as stream:
        return stream.read(most)


def unreadable(name: object, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{name}: no such file or folder; check the path.")
    remedy = "get the right to read it" if isinstance(error, PermissionError) else "check it"
    return InputError(f"{name}: cannot be read ({error.strerror}); {remedy}, or leave it out.")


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


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file; `None` for what is no file."""
    if not os.path.isfile(path):
        return None
    status = path.stat()
    return status.st_dev, status.st_ino
