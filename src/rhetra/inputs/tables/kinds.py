"""Files that hold many texts: which they are, and their records."""

import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from rhetra._helpers.files import name_of_file, unpacked_name
from rhetra.errors import InputError
from rhetra.formats.edu_table import CSV_HEADER
from rhetra.formats.reading import MAX_BYTES
from rhetra.inputs.tables.delimited import read_delimited
from rhetra.inputs.tables.json_lines import read_json_lines
from rhetra.inputs.tables.lines import open_lines
from rhetra.inputs.tables.parquet import read_parquet
from rhetra.inputs.tables.records import USUAL_FIELDS, Fields, MissingFieldError, Record

_KINDS = {"jsonl": "jsonl", "ndjson": "jsonl", "csv": "csv", "parquet": "parquet", "pq": "parquet"}
# These are treebank formats too, so they are tables only if gzipped, or if a field is named.
_AMBIGUOUS = {"json": "jsonl", "tsv": "tsv"}
# pandas's guide adds the name of the compression that is used inside the file.
_PARQUET_NAME = re.compile(r"\.parquet\.(?:snappy|zstd?|brotli|lz4)$", re.IGNORECASE)
_JSON_A_CHARACTER = 12  # two \uXXXX
_OUR_STARTS = '{"format":"rhetra"', CSV_HEADER.lstrip("\ufeff").strip()
_OUR_CHUNK = re.compile(r'\{"id":.*?,"chunk":\d+,"chunks":\d+,"digest":')


def table_kind(
    path: Path | None, fields: Fields = USUAL_FIELDS, format: str | None = None
) -> str | None:
    """One of jsonl, csv, tsv and parquet; `None` for a file that is no table."""
    if format is not None:
        return (_KINDS | _AMBIGUOUS if fields.are_named else _KINDS).get(format)
    if path is None:
        return "jsonl" if fields.are_named else None
    if _PARQUET_NAME.search(path.name):
        return "parquet"
    plain = unpacked_name(path)
    kinds = _KINDS | _AMBIGUOUS if fields.are_named or plain != path else _KINDS
    return kinds.get(plain.suffix.lower().removeprefix("."))


def read_records(
    path: Path | None,
    fields: Fields,
    format: str | None = None,
    encoding: str | None = None,
    max_length: int = 0,
) -> Generator[Record | InputError, None, None]:
    """Each record or its error. An error that ends the file comes last."""
    kind, name = table_kind(path, fields, format), name_of_file(path)
    try:
        if kind == "parquet":
            yield from read_parquet(path, fields, encoding)
            return
        with open_lines(path, max(MAX_BYTES, _JSON_A_CHARACTER * max_length), encoding) as lines:
            if kind == "jsonl":
                yield from read_json_lines(lines, name, fields)
            else:
                yield from read_delimited(lines, name, fields, "\t" if kind == "tsv" else ",")
            if not lines.number:
                raise InputError(f"{name}: the file is empty; restore it, or remove it.")
    except InputError as error:
        yield error


def lacks_texts(path: Path, fields: Fields) -> bool:
    with closing(read_records(path, fields)) as records:
        first = next(records, None)
        return isinstance(first, MissingFieldError) and next(records, None) is None


def is_our_result(path: Path) -> bool:
    """Whether a table starts as one that Rhetra wrote, however early it was cut off."""
    try:
        with open_lines(path, MAX_BYTES) as lines:
            start = re.sub(r"\s", "", lines.take(200) + lines.take(200))
    except InputError:
        return False
    is_chunk = _OUR_CHUNK.match(start) is not None
    return is_chunk or any(ours.startswith(start[: len(ours)]) for ours in _OUR_STARTS)
