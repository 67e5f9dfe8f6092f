"""Reading one treebank file."""

import codecs
import re
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.registry import choose_format, format_of
from rhetra.formats.source import Source
from rhetra.text.encoding import check_is_text, decode, read_bytes

MAX_BYTES = 100_000_000
_DECLARED_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")


def read_file(path: Path, format: str | None = None) -> list[Document]:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise FormatError(
            f"{path}: it has {path.stat().st_size:,} bytes, past the limit of {MAX_BYTES:,} for "
            "one file; split it into a folder of smaller ones."
        )
    data = read_bytes(path)
    if format is None and format_of(path) is None:  # another name would not help a binary file
        try:
            check_is_text(data, str(path))
        except InputError as error:
            raise FormatError(str(error)) from None
    chosen = choose_format(path, format, reading=True)
    if chosen.read is None:
        raise FormatError(f"{path}: Rhetra writes .{chosen.name} but does not read it; use .json.")
    text = _decode(data, str(path))
    if not text.strip():
        raise FormatError(f"{path}, line 1: the file is empty; restore it, or remove it.")
    return list(chosen.read(Source(text, str(path), path.stem)))


def _decode(data: bytes, name: str) -> str:
    declared = _DECLARED_ENCODING.match(data)
    try:
        # Editors save as UTF-8 and leave the declaration, so valid UTF-8 counts for more.
        if declared and data.decode("utf-8", "ignore").encode() != data:
            encoding = codecs.lookup(declared.group(1).decode()).name
            if not encoding.startswith("utf") and encoding not in ("iso8859-1", "ascii"):
                return data.decode(encoding)
        return decode(data, name)
    except InputError as error:
        raise FormatError(str(error)) from None
    except (LookupError, ValueError) as error:
        raise FormatError(
            f"{name}, line 1: not in the encoding that it declares ({error}); save it as UTF-8."
        ) from None
