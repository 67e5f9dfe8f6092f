"""What there is to parse in one input."""

import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rhetra.document import Document
from rhetra.errors import FormatError, InputError, RhetraWarning
from rhetra.formats.json_format import from_dict
from rhetra.formats.reading import read_file
from rhetra.formats.registry import format_of
from rhetra.formats.writing import safe_name
from rhetra.inputs.finding import Input
from rhetra.inputs.request import Request
from rhetra.inputs.tables.kinds import read_records, table_kind
from rhetra.inputs.tables.records import Fields, Record, id_of, text_of
from rhetra.text.encoding import check_signature, decode, read_bytes

_MOST_BYTES_A_CHARACTER = 4
_DISGUISES = (
    (re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<rst>"), "an RST tree", "a name that ends in .rs3"),
    (re.compile(r"\s*\(\s*Root\s+\(span\s"), "an RST tree", "a name that ends in .dis"),
    (re.compile(r'\s*\{\s*"[^"\n]*"\s*:'), "JSON", "a name that ends in .json or .jsonl"),
)


class Reading(NamedTuple):
    """How to read every input."""

    fields: Fields
    paragraphs: str
    keep_units: bool
    max_length: int


class Item(NamedTuple):
    request: Request
    source: str
    """What a message calls it."""
    place: Path
    """Its path in an output folder, without a suffix."""
    size: float
    """How many of its file's bytes it stands for."""
    stored: Document | None = None
    is_numbered: bool = False
    """Whether its id was made from its place in a table."""


def read_items(source: Input, reading: Reading) -> Iterator[Item | FormatError | InputError]:
    try:
        if table_kind(source.path, reading.fields):
            yield from _table(source, reading)
        elif source.path and format_of(source.path):
            yield from _treebank(source, source.path, reading)
        else:
            yield read_plain_text(source, reading)
    except (FormatError, InputError) as error:
        yield error


def place_of(document: Document, file: Path, folder: Path, is_alone: bool) -> Path:
    """A file's only document is named after the file, and one of several after its id."""
    name = file.stem if is_alone or document.id is None else safe_name(document.id)
    return folder / name


def read_plain_text(source: Input, reading: Reading) -> Item:
    path, size = source.path, source.size
    if path is None:
        text = _prose(sys.stdin.buffer.read(), source)
        return Item(Request(text, None, reading.paragraphs), source.name, Path("stdin"), 0)
    if size > _MOST_BYTES_A_CHARACTER * (reading.max_length + 1):
        with path.open("rb") as stream:
            check_signature(stream.read(4096), source.name)
        raise InputError(
            f"{path}: its {size:,} bytes are past the limit of {reading.max_length:,} "
            "characters; split it, or raise --max-length."
        )
    request = Request(_prose(read_bytes(path), source), path.stem, reading.paragraphs)
    return Item(request, source.name, source.folder / path.stem, size)


def _prose(data: bytes, source: Input) -> str:
    text = decode(data, source.name)
    for start, kind, name in _DISGUISES:
        if start.match(text):
            remedy = f"give a file with {name}"
            if source.path is None and kind == "JSON":
                remedy = "give --text-field"
            warnings.warn(
                f"{source.name} looks like {kind}, but is parsed as plain text; {remedy}.",
                RhetraWarning,
                stacklevel=1,
            )
    return text


def _treebank(source: Input, path: Path, reading: Reading) -> Iterator[Item]:
    try:
        documents = read_file(path)
    except FormatError as error:
        if not table_kind(path, Fields("text", None)) or f"{path}, line 1:" not in str(error):
            raise
        raise FormatError(f"{error} For a table of texts, give --text-field.") from None
    keep_units = reading.keep_units or path.suffix.lower() == ".edus"
    for document in documents:
        yield Item(
            _request(document, reading.paragraphs, keep_units),
            source.name,
            place_of(document, path, source.folder, len(documents) == 1),
            source.size / len(documents),
            document,
        )


def _request(document: Document, paragraphs: str, keep_units: bool) -> Request:
    request = Request(document.text, document.id, paragraphs)
    return (
        request._replace(sentences=document.sentences, edus=document.edus)
        if keep_units
        else request
    )


def _table(source: Input, reading: Reading) -> Iterator[Item | InputError]:
    fields, size, done = reading.fields, source.size, 0.0
    is_empty, has_warned = True, False
    for record in read_records(source.path, source.name, fields, reading.max_length):
        is_empty = False
        if isinstance(record, InputError):
            yield record
            continue
        try:
            item = _row(record, source, reading, (record.fraction - done) * size)
        except (FormatError, InputError) as error:
            yield InputError(f"{record.place}: {error}")
            continue
        if item.is_numbered and fields.id is not None and not has_warned:
            has_warned = True
            warnings.warn(
                f"{record.place}: there is no {fields.id!r}, so this text's id is "
                f"{item.request.id!r}; others without one are named likewise.",
                RhetraWarning,
                stacklevel=1,
            )
        done = record.fraction
        yield item
    if is_empty:
        raise InputError(
            f"{source.name}: the file is empty or has no rows; restore it, or remove it."
        )


def _row(record: Record, source: Input, reading: Reading, size: float) -> Item:
    whole, stored = record.whole, None
    is_ours = whole.get("format") == "rhetra" or (reading.keep_units and "edus" in whole)
    if is_ours and record.text is whole.get("text"):
        stored = from_dict(dict(whole))
    id = id_of(record.id)
    is_numbered = id is None and stored is None
    if is_numbered:
        id = f"{(source.folder / _stem(source)).as_posix()}:{record.number}"
    request = Request(text_of(record.text), id, reading.paragraphs)
    if stored is not None:
        request = _request(stored, reading.paragraphs, reading.keep_units)._replace(id=id)
    name = safe_name(id) if id and not is_numbered else f"{_stem(source)}-{record.number}"
    return Item(request, record.place, source.folder / name, size, stored, is_numbered)


def _stem(source: Input) -> str:
    if source.path is None:
        return "stdin"
    return Path(source.path.stem).stem if source.path.suffix.lower() == ".gz" else source.path.stem
