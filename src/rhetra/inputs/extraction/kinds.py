"""The kinds of file whose text must be extracted. A kind's libraries load when it is first read."""

import re
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from rhetra._helpers.extras import require_extra
from rhetra.errors import InputError
from rhetra.inputs.extraction.markdown import write_markdown
from rhetra.inputs.extraction.source import MAX_BYTES, SourceFile


class Extracted(NamedTuple):
    """A file's text, as Markdown."""

    text: str
    page_starts: tuple[int, ...] | None
    """The offset at which each page starts, empty pages too; `None` for a file without pages."""


class FileKind(NamedTuple):
    """How to tell one kind of file, and the module whose `read(source)` gives its blocks."""

    description: str
    suffixes: tuple[str, ...]
    module: str
    signature: bytes
    """A pattern for first bytes that no other kind of file, and no prose, begins with."""


_TEXT_START = rb"(?:\xef\xbb\xbf)?\s*"
KINDS = {
    "pdf": FileKind("a PDF file", (".pdf",), "pdf.reading", rb"%PDF-\d"),
    "docx": FileKind(
        "a Word file", (".docx",), "word", rb"(?s)PK\x03\x04.*word/(?:document|_rels)"
    ),
    "html": FileKind(
        "an HTML file",
        (".html", ".htm", ".xhtml"),
        "html",
        _TEXT_START + rb"(?i:(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html)[\s>])",
    ),
    "epub": FileKind(
        "an EPUB book", (".epub",), "epub", rb"(?s)PK\x03\x04.{26}mimetype.{0,64}application/epub"
    ),
    "eml": FileKind(
        "an e-mail",
        (".eml",),
        "mail",
        rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?MIME-Version: *1\.0",
    ),
    "srt": FileKind(
        "a subtitle file", (".srt",), "subtitles", _TEXT_START + rb"\d+\s+\d+:\d\d:\d\d,\d+ --> "
    ),
    "vtt": FileKind("a subtitle file", (".vtt",), "subtitles", _TEXT_START + rb"WEBVTT\s"),
}
_SIGNATURE_BYTES = 16_384


def kind_of(name: str, start: bytes = b"") -> str | None:
    """A file's kind, by its name's suffix or else by its first bytes; `None` for any other file."""
    suffix = PurePath(name).suffix.lower()
    for kind, file_kind in KINDS.items():
        if suffix in file_kind.suffixes:
            return kind
    for kind, file_kind in KINDS.items():
        if re.match(file_kind.signature, start[:_SIGNATURE_BYTES]):
            return kind
    return None


def extract(
    data: bytes, kind: str, name: str, encoding: str | None = None, max_length: int = 1_000_000
) -> Extracted:
    """The text of a file's bytes. `encoding` overrides the one that the file declares."""
    if kind not in KINDS:
        raise InputError(f"{name}: the format {kind!r} is unknown; use one of {', '.join(KINDS)}.")
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{name}: the file is past the limit of {MAX_BYTES // 10**6} MB; split it."
        )
    require_extra("documents", f"{name}: reading {KINDS[kind].description}")
    source = SourceFile(data, name, encoding, max_length)
    content = import_module(f"{__package__}.{KINDS[kind].module}").read(source)
    text, page_starts = write_markdown(content)
    source.check_length(len(text))
    return Extracted(text, page_starts)
