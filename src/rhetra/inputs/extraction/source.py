"""A file that is being read, with the caller's options and the errors that every kind shares."""

import codecs
import warnings
from contextlib import suppress
from typing import NamedTuple

from rhetra.errors import InputError, RhetraWarning
from rhetra.text.encoding import decode

MAX_BYTES = 100 * 10**6
"""The limit on a file, and on what an archive unpacks to."""

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Programs give these names to text in a wider encoding, so browsers read it as the wider one.
_WIDER_ENCODINGS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


class SourceFile(NamedTuple):
    """The bytes of a file, the name that messages give it, and the caller's options."""

    data: bytes
    name: str
    encoding: str | None
    max_length: int

    def decode(self, data: bytes, declared: str | None = None) -> str:
        """Text, by the caller's encoding, a byte order mark or the declared one, in that order."""
        if self.encoding is not None:
            return decode(data, self.name, self.encoding)
        if declared and not data.startswith(_BYTE_ORDER_MARKS):
            with suppress(LookupError, ValueError):  # no such encoding, or the bytes belie it
                return _decode_as_declared(data, declared)
        return decode(data, self.name)

    def check_length(self, length: int) -> None:
        """Stop as soon as the text that has been found is too long."""
        if length > self.max_length:
            raise self.error(
                f"its text is past the limit of {self.max_length:,} characters; "
                "split it, or raise max_length (--max-length)."
            )

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")

    def damaged(self, description: str) -> InputError:
        return self.error(f"this is not {description}, or it is damaged; save or fetch it again.")

    def warn(self, message: str) -> None:
        warnings.warn(f"{self.name}: {message}", RhetraWarning, stacklevel=2)


def _decode_as_declared(data: bytes, declared: str) -> str:
    encoding = codecs.lookup(declared).name
    encoding = _WIDER_ENCODINGS.get(encoding, encoding)
    # An editor that saves a page as UTF-8 leaves its declaration as it was. Text in a
    # single-byte encoding is hardly ever valid UTF-8, unless both read it alike.
    if encoding.startswith(("cp125", "iso8859", "koi8")):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8")
    return data.decode(encoding)
