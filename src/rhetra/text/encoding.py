"""Bytes to text, for files as people save them."""

import codecs
import warnings
from pathlib import Path

from rhetra._helpers.files import read_bytes
from rhetra.errors import InputError, RhetraWarning, WrongCallError

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# A short English text with one borrowed word fits several encodings about equally. This lead
# settles those, and is below the margins of single sentences in a dozen other languages.
_LEAD = {"cp1252": 0.03}
_EXPORT = "save or export it as plain text first"
_SIGNATURES = (
    (b"%PDF-", "a PDF file", _EXPORT),
    (b"PK\x03\x04", "a Word or other Office file, or a zip archive", _EXPORT),
    (b"\xd0\xcf\x11\xe0", "an old Word or other Office file", "save it as .docx or as plain text"),
    (b"{\\rtf", "an RTF file", "save it as .docx or as plain text"),
    (b"\x1f\x8b", "a gzip file", "unpack it first"),
    (
        b"SQLite format 3\0",
        "a database",
        "if it is a project, use `rhetra annotate --export` first",
    ),
    (b"\x89PNG", "a PNG image", "give plain text"),
    (b"\xff\xd8\xff", "a JPEG image", "give plain text"),
)


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, with its line ends as they are. `name` is what a message calls the bytes."""
    chosen = choose_encoding(data, name, encoding)
    try:
        return data.decode(chosen)
    except UnicodeDecodeError as error:
        remedy = "name its real one with --encoding" if encoding else "save it again as UTF-8"
        raise InputError(
            f"{name}: byte {error.start} is not valid {chosen.upper().removesuffix('-SIG')}, so "
            f"the file is damaged or has another encoding; {remedy}."
        ) from None


def choose_encoding(data: bytes, name: str, named: str | None = None) -> str:
    """A byte order mark's; else the named one; else UTF-8; else a guess, with a warning."""
    check_signature(data, name)
    is_marked = data.startswith(_BYTE_ORDER_MARKS)
    if not is_marked and named is not None:
        return checked_encoding(named)
    if not is_marked and is_utf8(data):
        return "utf-8"
    guess = _guess(data)
    if guess is None or "\0" in data.decode(guess, "ignore"):
        raise InputError(
            f"{name}: this is a binary file, not text; {_EXPORT}, or name its encoding with "
            "--encoding."
        )
    if not is_marked:
        warnings.warn(
            f"{name} is not UTF-8, and is read as {guess}; if that guess is wrong, name its "
            "encoding with --encoding (in Python, encoding=).",
            RhetraWarning,
            stacklevel=1,
        )
    return guess


def _guess(data: bytes) -> str | None:
    """chardet, because charset-normalizer misread one in nine short texts in Windows-1252."""
    import chardet  # slow to import, and most files never need it

    candidates = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
        compat_names=False,
    )
    best = max(candidates, key=lambda one: one["confidence"] + _LEAD.get(str(one["encoding"]), 0))
    return best["encoding"]


def is_utf8(data: bytes) -> bool:
    """Whole or damaged. A damaged file must be refused, for any guess would garble all of it."""
    text = data.decode("utf-8", "surrogateescape")
    invalid = len(data) - len(text.encode("utf-8", "ignore"))
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return b"\0" not in data and beyond_ascii - invalid >= 2 * invalid


def check_signature(start: bytes, name: str) -> None:
    """Name a common kind of file that is not text, from its first bytes."""
    for signature, kind, remedy in _SIGNATURES:
        if start.startswith(signature):
            raise InputError(f"{name}: this is {kind}, not text; {remedy}.")


def checked_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        raise WrongCallError(
            f"The encoding {name!r} is unknown; give one such as utf-8, cp1251 or gbk."
        ) from None
    return codecs.lookup(name).name
