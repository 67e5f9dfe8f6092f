"""CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
from collections.abc import Iterator
from itertools import count, takewhile

from rhetra.errors import InputError
from rhetra.inputs.tables.header import Header, find_header
from rhetra.inputs.tables.lines import LineQueue, Lines, check_decoded
from rhetra.inputs.tables.records import Fields, Record, find_columns

_LARGEST_LIMIT = 2**31 - 1  # a C long on Windows


def read_delimited(
    lines: Lines, name: str, fields: Fields, usual_delimiter: str
) -> Iterator[Record | InputError]:
    # The limit is the whole process's, and by default only 131,072 characters.
    csv.field_size_limit(max(csv.field_size_limit(), min(lines.longest, _LARGEST_LIMIT)))

    queue = LineQueue(lines, name)
    header = find_header(queue, name, fields, usual_delimiter)
    if header is None:
        return
    text_name, id_name = find_columns(header.names, fields, name)
    text = header.names.index(text_name)
    id = None if id_name is None else header.names.index(id_name)
    width, number = len(header.names), 0
    for place, row in _rows(queue, name, header):
        number += bool(row)
        if isinstance(row, InputError):
            yield row
            continue
        if not row or (width > 1 and not any(map(str.strip, row))):
            continue
        try:
            if len(row) <= max(text, id or 0) or any(map(str.strip, row[width:])):
                raise InputError(
                    f"{place}: the row has {len(row)} cell(s) and the header {width}; put a text "
                    f"that holds {header.delimiter!r} or a line break in quotes."
                )
            id_value = None if id is None else check_decoded(row[id], place).strip()
            yield Record(number, place, check_decoded(row[text], place), id_value, lines.fraction)
        except InputError as error:
            yield error


def _rows(
    queue: LineQueue, name: str, header: Header
) -> Iterator[tuple[str, list[str] | InputError]]:
    """Each row's place and cells."""
    while (line := queue.peek(0)) is not None:
        first = queue.number
        row, line_count = _quoted_row(queue, header)
        if header.delimiter == "\t" and _has_bare_quotes(queue, header, row, line_count):
            row, line_count = _cut_at_tabs(line), 1
        if isinstance(row, csv.Error) and "field limit" in str(row):
            raise queue.too_long(first)  # what follows is the middle of a cell
        queue.drop(line_count)
        if isinstance(row, list):
            yield f"{name}, line {first}", row
            continue
        lines = f"line {first}" if line_count == 1 else f"lines {first} to {queue.number - 1}"
        problem = f'not valid CSV ({row}); close quoted cells, and double any " in it.'
        yield f"{name}, {lines}", InputError(f"{name}, {lines}: {problem}")


def _quoted_row(queue: LineQueue, header: Header) -> tuple[list[str] | csv.Error, int]:
    """The next row as a spreadsheet means it, and the number of its lines."""
    ahead = takewhile(bool, (queue.peek(index) or "" for index in count()))
    rows = csv.reader(
        ahead, delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True
    )
    try:
        return next(rows), rows.line_num
    except csv.Error as error:
        return error, rows.line_num


def _has_bare_quotes(
    queue: LineQueue, header: Header, row: list[str] | csv.Error, line_count: int
) -> bool:
    """Between tabs, many programs write quotation marks as they are, and a row a line."""
    if isinstance(row, csv.Error):
        return True
    # A cell with a line break in it leaves neither end of its row with every column.
    ends = [_cut_at_tabs(queue.peek(index) or "") for index in (0, line_count - 1)]
    width = len(header.names)
    return line_count > 1 and width > 1 and all(len(end) >= width and end[0] for end in ends)


def _cut_at_tabs(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")
