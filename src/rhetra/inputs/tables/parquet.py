"""Parquet, a few rows at a time, and only the two columns that are needed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rhetra._helpers.extras import require_extra
from rhetra._helpers.files import unreadable
from rhetra.errors import Error, InputError
from rhetra.inputs.tables.records import Fields, Record, find_columns
from rhetra.text.encoding import decode

_ROWS = 64
_BUFFER = 1 << 20  # without one, a whole row group's column is read at once


def read_parquet(path: Path, fields: Fields) -> Iterator[Record | InputError]:
    try:
        require_extra("parquet", f"Reading {path}")
    except Error as error:
        raise InputError(str(error)) from None
    import pyarrow
    import pyarrow.parquet

    try:
        stream = path.open("rb")  # by its name, pyarrow would take s3://… for an address
    except OSError as error:
        raise unreadable(path, error) from None
    with stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER, pre_buffer=False)
        except (pyarrow.ArrowException, OSError) as error:
            raise InputError(_damaged(str(path), error)) from None
        text, id = find_columns(file.schema_arrow.names, fields, str(path))
        kind = file.schema_arrow.field(text).type
        if not any(word in str(kind) for word in ("string", "binary")) or kind.num_fields:
            raise InputError(
                f"{path}: the column {text!r} holds {kind}, not text; set --text-field."
            )
        columns = list(dict.fromkeys([text, id or text]))
        number = 0
        for group in range(file.num_row_groups):
            last = number + file.metadata.row_group(group).num_rows
            try:
                for batch in file.iter_batches(_ROWS, [group], columns, use_threads=False):
                    for row in range(batch.num_rows):
                        number += 1
                        cells = batch[text][row], None if id is None else batch[id][row]
                        yield _record(path, number, *cells, number / file.metadata.num_rows)
            except (pyarrow.ArrowException, OSError) as error:
                yield InputError(_damaged(f"{path}, rows {number + 1} to {last}", error))
            number = last


def _record(path: Path, number: int, text: Any, id: Any, fraction: float) -> Record | InputError:
    place = f"{path}, row {number}"
    try:
        value = text.as_py()
        value = decode(value, place) if isinstance(value, bytes) else value
        return Record(number, place, value, None if id is None else id.as_py(), fraction)
    except InputError as error:
        return error
    except (ValueError, OverflowError) as error:
        return InputError(f"{place}: a cell cannot be read ({error}); write the file again.")


def _damaged(place: str, error: Exception) -> str:
    return (
        f"{place}: not readable as Parquet ({' '.join(str(error).split()):.200}); get a whole copy."
    )
