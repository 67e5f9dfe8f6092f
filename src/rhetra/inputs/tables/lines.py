"""The lines of a file of any size, gzipped or not, in any common encoding."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from rhetra.errors import InputError
from rhetra.text.encoding import check_is_text, decode

_GZIP = b"\x1f\x8b"
_DAMAGED_GZIP = (EOFError, gzip.BadGzipFile, zlib.error)
_SAMPLE = 1 << 20
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Lines:
    """Gives `None` for a line of more than `longest` characters, and never holds it."""

    def __init__(self, stream: io.TextIOBase, expected: float, longest: int) -> None:
        self._stream, self._expected, self._read = stream, expected, 0
        self.longest = longest
        self.number = 0
        """That of the last line given, from 1."""

    @property
    def fraction(self) -> float:
        """About how much of the file has been given."""
        return min(1, self._read / self._expected) if self._expected else 0

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str | None:
        line = self.take(self.longest)
        if not line:
            raise StopIteration
        self.number += 1
        if len(line) < self.longest or line.endswith(("\n", "\r")):
            return line
        while line and not line.endswith(("\n", "\r")):
            line = self.take(_SAMPLE)
        return None

    def take(self, most: int) -> str:
        """Up to so many characters of the next line."""
        line = self._stream.readline(most)
        self._read += len(line)
        return line


@contextmanager
def open_lines(path: Path | None, name: str, longest: int) -> Iterator[Lines]:
    """Bytes that are not UTF-8 are kept for `mended`, so that they spoil only their own record."""
    lines = None
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
            size: float = path.stat().st_size if path and path.is_file() else 0
            if stream.peek(2).startswith(_GZIP):
                size = size and _unpacked_size(stream, size)
                stream = gzip.GzipFile(fileobj=stream)
            head = stream.peek(4096)[:4096]
            # Only the first line says what the file is; an even cut keeps UTF-16 whole.
            encoding = check_is_text(head[: (head.find(b"\n") | 1) + 1 or None], name) or "utf-8"
            is_utf8 = encoding.startswith("utf-8")
            text = io.TextIOWrapper(
                stream, encoding, "surrogateescape" if is_utf8 else "strict", newline=""
            )
            stack.callback(text.detach)  # or it would close standard input
            lines = Lines(text, size if is_utf8 else size / 2, longest)
            yield lines
    except (*_DAMAGED_GZIP, UnicodeDecodeError) as error:
        raise InputError(
            f"{name}, after line {lines.number if lines else 0}: the file is damaged or cut short "
            f"({error}); get a whole copy."
        ) from None
    except OSError as error:
        raise unreadable(name, error) from None


def unreadable(name: object, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{name}: no such file; check the path.")
    return InputError(f"{name}: cannot be read ({error.strerror}).")


def mended(text: str, place: str) -> str:
    """Text from `open_lines` that was not UTF-8, decoded as a file of its own would be."""
    if _NOT_UTF8.search(text) is None:
        return text
    return decode(text.encode("utf-8", "surrogateescape"), place)


def _unpacked_size(stream: io.BufferedReader, size: float) -> float:
    """Judged from the start, since gzip's own record of it wraps round at 4 GB."""
    packed, unpacker = stream.read(_SAMPLE), zlib.decompressobj(wbits=31)
    stream.seek(0)
    with suppress(zlib.error):
        unpacked = unpacker.decompress(packed, _SAMPLE)
        size *= len(unpacked) / (
            len(packed) - len(unpacker.unconsumed_tail or unpacker.unused_data)
        )
    return size
