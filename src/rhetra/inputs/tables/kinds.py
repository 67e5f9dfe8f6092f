"""Files that hold many texts: which they are, and their records."""

import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from rhetra.errors import InputError
from rhetra.formats.edu_table import CSV_HEADER
from rhetra.formats.reading import MAX_BYTES
from rhetra.inputs.tables.delimited import read_delimited
from rhetra.inputs.tables.json_lines import read_json_lines
from rhetra.inputs.tables.lines import open_lines
from rhetra.inputs.tables.parquet import read_parquet
from rhetra.inputs.tables.records import Fields, MissingFieldError, Record

_KINDS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet"}
# These are treebank formats too, so they are tables only if gzipped, or if a field is named.
_AMBIGUOUS = {".json": "jsonl", ".tsv": "csv"}
_JSON_A_CHARACTER = 12  # two \uXXXX
_OUR_STARTS = '{"format":"rhetra"', CSV_HEADER.lstrip("\ufeff").strip()


def table_kind(path: Path | None, fields: Fields) -> str | None:
    if path is None:
        return "jsonl" if fields.are_named else None
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if fields.are_named or name.endswith(".gz"):
        return (_KINDS | _AMBIGUOUS).get(suffix)
    return _KINDS.get(suffix)


def read_records(
    path: Path | None, name: str, fields: Fields, max_length: int = 0
) -> Generator[Record | InputError, None, None]:
    """Each record or its error. An error that ends the file comes last."""
    kind = table_kind(path, fields)
    try:
        if path is not None and kind == "parquet":
            yield from read_parquet(path, fields)
            return
        with open_lines(path, max(MAX_BYTES, _JSON_A_CHARACTER * max_length)) as lines:
            yield from (read_delimited if kind == "csv" else read_json_lines)(lines, name, fields)
    except InputError as error:
        yield error


def lacks_texts(path: Path, fields: Fields) -> bool:
    with closing(read_records(path, str(path), fields)) as records:
        first = next(records, None)
        return isinstance(first, MissingFieldError) and next(records, None) is None


def is_our_result(path: Path) -> bool:
    """Whether a table starts as one that Rhetra wrote, however early it was cut off."""
    try:
        with open_lines(path, MAX_BYTES) as lines:
            start = re.sub(r"\s", "", lines.take(200) + lines.take(200))
    except InputError:
        return False
    return any(ours.startswith(start[: len(ours)]) for ours in _OUR_STARTS)
