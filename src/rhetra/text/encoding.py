"""Bytes to text, for files as people save them."""

import codecs
from pathlib import Path

from rhetra.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_EXPORT = "save or export it as plain text first"
_SIGNATURES = (
    (b"%PDF-", "a PDF file", _EXPORT),
    (b"PK\x03\x04", "a Word or other Office file, or a zip archive", _EXPORT),
    (b"\xd0\xcf\x11\xe0", "a Word or other Office file", _EXPORT),
    (b"{\\rtf", "an RTF file", _EXPORT),
    (b"\x1f\x8b", "a gzip file", "unpack it first"),
    (
        b"SQLite format 3\0",
        "a database",
        "if it is a project, use `rhetra annotate --export` first",
    ),
    (b"\x89PNG", "a PNG image", "give plain text"),
    (b"\xff\xd8\xff", "a JPEG image", "give plain text"),
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1b\x1c\x1d\x1e\x1f"))
# The five bytes that Windows-1252 leaves unassigned are read as Windows reads them.
_WINDOWS_1252 = "".join(
    bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)
)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file; check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


def check_is_text(data: bytes, name: str) -> str | None:
    """Raise for a binary file, or the start of one; give the encoding, where the bytes show it."""
    for signature, kind, remedy in _SIGNATURES:
        if data.startswith(signature):
            raise InputError(f"{name}: this is {kind}, not text; {remedy}.")
    encoding = next((codec for mark, codec in _MARKS if data.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(data)
    if encoding is None and _is_binary(data):
        raise InputError(f"{name}: this is a binary file, not text; {_EXPORT}.")
    return encoding


def decode(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends stay as they are."""
    encoding = check_is_text(data, name)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and not _is_mostly_utf8(data):
            return data.decode("latin-1").translate(_WINDOWS_1252)
        raise InputError(
            f"{name}: byte {error.start} is not valid {error.encoding.upper()}, so the file is "
            "damaged or mixes encodings; save it again as UTF-8."
        ) from None


def _unmarked_utf16(data: bytes) -> str | None:
    """In Latin script every other byte of UTF-16 is zero, and hardly any of the rest."""
    even, odd = data[0::2], data[1::2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 20:
            latin = bytes(byte for byte, other in zip(low, high, strict=False) if not other)
            return None if _is_binary(latin) else encoding
    return None


def _is_binary(data: bytes) -> bool:
    controls = len(data) - len(data.translate(None, _CONTROL_BYTES))
    return b"\0" in data or controls > max(2, len(data) / 20)


def _is_mostly_utf8(data: bytes) -> bool:
    """Windows-1252 text hardly ever holds a valid sequence of several UTF-8 bytes."""
    text = data.decode("utf-8", "replace")
    invalid = text.count("\ufffd")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii - invalid >= invalid
