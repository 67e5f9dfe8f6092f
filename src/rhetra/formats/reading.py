"""Reading one treebank file."""

import codecs
import os
import re
from pathlib import Path

from rhetra._helpers.files import name_of_file, read_bytes, unpacked_name
from rhetra.document import Document
from rhetra.errors import FormatError, InputError, WrongCallError
from rhetra.formats.registry import choose_format, format_of
from rhetra.formats.source import Source
from rhetra.text.encoding import check_signature, decode, is_utf8

MAX_BYTES = 100_000_000
_DECLARED_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")


def read_file(
    path: Path | None, format: str | None = None, encoding: str | None = None, id: str | None = None
) -> list[Document]:
    """`id` is for a document that the file does not name; by default it is the file's stem."""
    name = name_of_file(path)
    data = _read_within_limit(path)
    plain = Path("stdin") if path is None else unpacked_name(path)
    try:
        if format is None and format_of(plain) is None:
            check_signature(data, name)  # another name would not help such a file
        chosen = choose_format(plain, format, reading=True)
        if chosen.name == "rels":
            raise FormatError(
                f"{name}: a .rels file has pairs, and no documents. Give it to `rhetra parse` or "
                "`rhetra eval` by its name, with no files of other kinds."
            )
        if chosen.read is None:
            raise FormatError(
                f"{name}: Rhetra writes .{chosen.name} but does not read it; use .json. A table "
                "of raw texts needs `rhetra parse` first."
            )
        text = decode(data, name, encoding or _declared_encoding(data, name))
    except WrongCallError:
        raise
    except InputError as error:
        raise FormatError(str(error)) from None
    if not text.strip():
        raise FormatError(f"{name}, line 1: the file is empty; restore it, or remove it.")
    return list(chosen.read(Source(text, name, id or plain.stem)))


def read_source(path: Path, encoding: str | None = None) -> Source:
    """The text of a file that holds no documents."""
    return Source(decode(_read_within_limit(path), str(path), encoding), str(path))


def _read_within_limit(path: Path | None) -> bytes:
    is_too_large = path is not None and os.path.isfile(path) and path.stat().st_size > MAX_BYTES
    if is_too_large or len(data := read_bytes(path, MAX_BYTES + 1)) > MAX_BYTES:
        raise FormatError(
            f"{name_of_file(path)}: it is past the limit of {MAX_BYTES:,} bytes for one file; "
            "split it into a folder of smaller ones."
        )
    return data


def _declared_encoding(data: bytes, name: str) -> str | None:
    declared = _DECLARED_ENCODING.match(data)
    # Editors save in an encoding of their own and leave the declaration, so the bytes count more.
    if declared is None or is_utf8(data):
        return None
    try:
        encoding = codecs.lookup(declared.group(1).decode()).name
    except LookupError as error:
        raise FormatError(
            f"{name}, line 1: not in the encoding that it declares ({error}); save it as UTF-8."
        ) from None
    if encoding.startswith("utf") or encoding == "ascii":
        return None
    return "cp1252" if encoding == "iso8859-1" else encoding
