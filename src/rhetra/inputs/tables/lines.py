"""The lines of a file of any size, gzipped or not, in any common encoding."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from rhetra._helpers.files import DAMAGED_GZIP, name_of_file, open_unpacked, read_bytes
from rhetra.errors import InputError
from rhetra.text.encoding import check_signature, choose_encoding, is_utf8

_SAMPLE = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")  # how "surrogateescape" keeps a byte


class Lines:
    """Gives `None` for a line of more than `longest` characters, and never holds it.

    A table may be ASCII for gigabytes, so its encoding is guessed when a line first needs it.
    """

    def __init__(
        self,
        stream: io.TextIOBase,
        expected: float,
        longest: int,
        guess: Callable[[bytes], str] | None,
    ) -> None:
        self._stream, self._expected, self._read = stream, expected, 0
        self._guess = guess
        self._guessed: str | None = None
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
            return self._decoded(line) if _UNDECODED.search(line) else line
        while line and not line.endswith(("\n", "\r")):
            line = self.take(_SAMPLE)
        return None

    def take(self, most: int) -> str:
        """Up to so many characters of the next line."""
        line = self._stream.readline(most)
        self._read += len(line)
        return line

    def _decoded(self, line: str) -> str:
        """Bytes that fit no encoding stay, so that they spoil only their own record."""
        data = line.encode("utf-8", "surrogateescape")
        if self._guess is None or (self._guessed is None and is_utf8(data)):
            return line
        try:
            self._guessed = self._guessed or self._guess(data)
        except InputError:
            return line
        return data.decode(self._guessed, "surrogateescape")


class LineQueue:
    """Lines that can be looked at before they are taken, for a row may be one line or several."""

    def __init__(self, lines: Lines, name: str) -> None:
        self._lines, self._name = lines, name
        self._ahead: list[str] = []
        self._first = 0

    @property
    def number(self) -> int:
        """That of the next line."""
        return self._lines.number - (len(self._ahead) - self._first) + 1

    def peek(self, index: int) -> str | None:
        """The line so many after the next one; `None` past the file's end."""
        while self._first + index >= len(self._ahead):
            line = next(self._lines, "")
            if line is None:
                raise self.too_long(self._lines.number)
            if not line:
                return None
            self._ahead.append(line)
        return self._ahead[self._first + index]

    def drop(self, count: int) -> None:
        self._first += count
        if 2 * self._first >= len(self._ahead):
            self._ahead, self._first = self._ahead[self._first :], 0

    def too_long(self, number: int) -> InputError:
        return InputError(
            f"{self._name}, line {number}: a row is past {self._lines.longest:,} characters, so "
            "the rest of the file was not read; look for a quotation mark that is never closed."
        )


@contextmanager
def open_lines(path: Path | None, longest: int, encoding: str | None = None) -> Iterator[Lines]:
    name = name_of_file(path)
    with open_unpacked(path) as stream:
        start = stream.peek(4096)[:4096]
        check_signature(start, name)
        # Marks and wide characters show in the first line; an even cut keeps UTF-16 whole.
        first_line = start[: (start.find(b"\n") | 1) + 1 or None]
        is_wide = b"\0" in first_line or first_line.startswith((b"\xff\xfe", b"\xfe\xff"))
        guess = None
        if is_wide or encoding is not None:
            encoding = choose_encoding(start, name, encoding)
        else:
            encoding, guess = "utf-8-sig", partial(_guess_encoding, path)
        size: float = path.stat().st_size if path and path.is_file() else 0
        if path and size and isinstance(stream, gzip.GzipFile):
            size = _unpacked_size(path, size)
        text = io.TextIOWrapper(
            stream, encoding, "strict" if is_wide else "surrogateescape", newline=""
        )
        lines = Lines(text, size / 2 if is_wide else size, longest, guess)
        try:
            yield lines
        except (*DAMAGED_GZIP, UnicodeError) as error:
            raise InputError(
                f"{name}, after line {lines.number}: the file is damaged or cut short ({error}); "
                "get a whole copy."
            ) from None
        finally:
            text.detach()  # or it would close standard input


def check_decoded(text: str, place: str) -> str:
    if _UNDECODED.search(text):
        raise InputError(
            f"{place}: it has bytes that are damaged or in another encoding than the rest; save "
            "the file again as UTF-8, or name its encoding with --encoding."
        )
    return text


def _guess_encoding(path: Path | None, line: bytes) -> str:
    """One row is little to go on, so the file's start is added, where it can be read again."""
    start = b""
    if path is not None and path.is_file():
        with suppress(InputError):  # a damaged file is reported when the reading gets there
            start = read_bytes(path, _SAMPLE)
    others = [other for other in start.splitlines(keepends=True)[:-1] if not is_utf8(other)]
    return choose_encoding(b"".join(others) + line, name_of_file(path))


def _unpacked_size(path: Path, size: float) -> float:
    """Judged from the start, since gzip's own record of it wraps round at 4 GB."""
    with path.open("rb") as stream:
        packed = stream.read(_SAMPLE)
    unpacker = zlib.decompressobj(wbits=31)
    with suppress(zlib.error):
        unpacked = unpacker.decompress(packed, _SAMPLE)
        unused = unpacker.unconsumed_tail or unpacker.unused_data
        size *= len(unpacked) / (len(packed) - len(unused))
    return size
