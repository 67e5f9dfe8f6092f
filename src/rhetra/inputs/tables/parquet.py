"""Parquet, a few rows at a time, and only the two columns that are needed."""

import gzip
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from rhetra._helpers.extras import require_extra
from rhetra._helpers.files import name_of_file, open_unpacked
from rhetra.errors import Error, InputError
from rhetra.inputs.tables.records import Fields, Record, find_columns, find_name
from rhetra.text.encoding import decode

_ROWS = 64
_BUFFER = 1 << 20  # without one, a whole row group's column is read at once


def read_parquet(
    path: Path | None, fields: Fields, encoding: str | None
) -> Iterator[Record | InputError]:
    name = name_of_file(path)
    try:
        require_extra("parquet", f"Reading {name}")
    except Error as error:
        raise InputError(str(error)) from None
    import pyarrow
    import pyarrow.parquet

    with _open_seekable(path) as stream:  # by its name, pyarrow would take s3://… for an address
        try:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER, pre_buffer=False)
        except (pyarrow.ArrowException, OSError) as error:
            raise InputError(_damaged(name, error)) from None
        if not file.metadata.num_rows:  # such a shard's columns may have no types, or be missing
            return
        text, ids = _columns(file.schema_arrow, fields, name)
        columns = list(dict.fromkeys([text, ids if isinstance(ids, str) else text]))
        number = 0
        for group in range(file.num_row_groups):
            last = number + file.metadata.row_group(group).num_rows
            try:
                for batch in file.iter_batches(_ROWS, [group], columns, use_threads=False):
                    for row in range(batch.num_rows):
                        id = batch[ids][row] if isinstance(ids, str) else _nth(ids, number)
                        number += 1
                        place, fraction = f"{name}, row {number}", number / file.metadata.num_rows
                        yield _record(number, place, batch[text][row], id, fraction, encoding)
            except (pyarrow.ArrowException, OSError) as error:
                yield InputError(_damaged(f"{name}, rows {number + 1} to {last}", error))
            number = last


@contextmanager
def _open_seekable(path: Path | None) -> Iterator[Any]:
    """Parquet is read from its end, which a pipe or a gzip stream cannot do."""
    with open_unpacked(path) as stream:
        if stream.seekable() and not isinstance(stream, gzip.GzipFile):
            yield stream
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


def _columns(schema: Any, fields: Fields, name: str) -> tuple[str, str | range | None]:
    """The column of the texts, and that of the ids or the numbers that stand for it."""
    index = None if find_name(schema.names, fields.id_name) else _pandas_index(schema, fields)
    text, id = find_columns(schema.names, fields if index is None else Fields(fields.text), name)
    if not _holds_text(schema.field(text).type):
        raise InputError(
            f"{name}: the column {text!r} holds {schema.field(text).type}, not text; set "
            "--text-field."
        )
    return text, id if index in (None, text) else index


def _pandas_index(schema: Any, fields: Fields) -> str | range | None:
    """An index that holds ids: one with a name, or of strings. Bare numbers only count rows."""
    indexes = (schema.pandas_metadata or {}).get("index_columns", [])
    if len(indexes) != 1:
        return None
    (index,) = indexes
    if isinstance(index, dict):  # evenly spaced numbers are stored as a range, with no column
        is_wanted = fields.id is None or find_name([str(index["name"])], fields.id) is not None
        is_default = index["name"] is None
        if is_wanted and not is_default:
            return range(index["start"], index["stop"], index["step"])
        return None
    if fields.id is not None or index not in schema.names:
        return None
    is_named = not index.startswith("__index_level_")
    return str(index) if is_named or _holds_text(schema.field(index).type) else None


def _holds_text(kind: Any) -> bool:
    return any(word in str(kind) for word in ("string", "binary")) and not kind.num_fields


def _nth(ids: range | None, index: int) -> int | None:
    return None if ids is None or index >= len(ids) else ids[index]


def _record(
    number: int, place: str, text: Any, id: Any, fraction: float, encoding: str | None
) -> Record | InputError:
    try:
        value = text.as_py()
        value = decode(value, place, encoding) if isinstance(value, bytes) else value
        id = id if id is None or isinstance(id, int) else id.as_py()
        return Record(number, place, value, id, fraction)
    except InputError as error:
        return error
    except (ValueError, OverflowError) as error:
        return InputError(f"{place}: a cell cannot be read ({error}); write the file again.")


def _damaged(place: str, error: Exception) -> str:
    return (
        f"{place}: not readable as Parquet ({' '.join(str(error).split()):.200}); get a whole copy."
    )
