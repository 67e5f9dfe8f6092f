"""The text of a file that holds just one: as it stands, or extracted from a PDF and the like."""

import re
import warnings
from itertools import pairwise
from pathlib import Path

from rhetra._helpers.files import open_unpacked, unpacked_name
from rhetra.document import Document
from rhetra.errors import Error, InputError, RhetraWarning
from rhetra.formats.reading import MAX_BYTES
from rhetra.inputs.extraction.kinds import KINDS, extract, kind_of
from rhetra.inputs.files import InputFile
from rhetra.inputs.options import InputOptions
from rhetra.span import trimmed_span
from rhetra.text.encoding import check_signature, decode

_MOST_BYTES_A_CHARACTER = 4
_START = 16_384  # bytes that tell a file's kind
_NEVER_TEXT = ("pdf", "docx", "epub")
_DISGUISES = (
    (re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<rst>"), "an RST tree", "a name that ends in .rs3"),
    (re.compile(r"\s*\(\s*Root\s+\(span\s"), "an RST tree", "a name that ends in .dis"),
    (re.compile(r'\s*\{\s*"[^"\n]*"\s*:'), "JSON", "a name that ends in .json or .jsonl"),
)


def read_contents(file: InputFile, options: InputOptions) -> Document:
    """A document with its text, and its pages if the file has them."""
    name = "" if file.path is None else unpacked_name(file.path).name
    with open_unpacked(file.path) as stream:
        start = stream.read(_START)
        kind = extracted_kind(name, start, options.format)
        limit = MAX_BYTES if kind else _MOST_BYTES_A_CHARACTER * (options.max_length + 1)
        if kind is None:
            check_signature(start, file.name)
        is_too_large = file.size > limit
        data = b"" if is_too_large else start + stream.read(max(0, limit + 1 - len(start)))
    if is_too_large or len(data) > limit:
        raise InputError(
            f"{file.name}: it is past the limit of {MAX_BYTES:,} bytes for one file; split it."
            if kind
            else f"{file.name}: it is past the limit of {options.max_length:,} characters; split "
            "it, or raise --max-length."
        )
    document = document_from(data, kind, file.name, options.encoding, options.max_length)
    if kind is None and options.format is None:
        _warn_of_disguise(document.text, file)
    return document


def extracted_kind(name: str, start: bytes, format: str | None = None) -> str | None:
    """Which extractor a file needs, by its name and its first bytes; `None` for plain text."""
    if format is not None:
        return format if format in KINDS else None
    by_name, by_start = kind_of(name), kind_of("", start)
    # A .txt that opens with HTML or a mail's header may well be about them.
    return by_name or (by_start if by_start in _NEVER_TEXT or not Path(name).suffix else None)


def document_from(
    data: bytes, kind: str | None, name: str, encoding: str | None, max_length: int
) -> Document:
    """`kind` is the `extracted_kind` of these bytes, and `name` is what messages call them."""
    if kind is None:
        return Document(text=decode(data, name, encoding))
    try:
        text, page_starts = extract(data, kind, name, encoding, max_length)
    except InputError:
        raise
    except Error as error:  # the extra is missing, and other files can still be read
        raise InputError(str(error)) from None
    if page_starts is None:
        return Document(text=text)
    edges = pairwise([*page_starts, len(text)])
    return Document(text=text, pages=tuple(trimmed_span(text, *edge) for edge in edges))


def _warn_of_disguise(text: str, file: InputFile) -> None:
    for start, kind, name in _DISGUISES:
        if start.match(text):
            is_piped_json = file.path is None and kind == "JSON"
            remedy = "give --text-field" if is_piped_json else f"give a file with {name}"
            warnings.warn(
                f"{file.name} looks like {kind}, but is parsed as plain text; {remedy}.",
                RhetraWarning,
                stacklevel=1,
            )
