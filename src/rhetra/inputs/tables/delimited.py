"""CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
from collections.abc import Iterator
from itertools import islice

from rhetra.errors import InputError
from rhetra.inputs.tables.lines import Lines, check_decoded
from rhetra.inputs.tables.records import Fields, Record, find_columns, find_name

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20
_LARGEST_LIMIT = 2**31 - 1  # a C long on Windows


def read_delimited(lines: Lines, name: str, fields: Fields) -> Iterator[Record | InputError]:
    # The limit is the whole process's, and by default only 131,072 characters.
    csv.field_size_limit(max(csv.field_size_limit(), min(lines.longest, _LARGEST_LIMIT)))

    line, delimiter = _find_header(_whole_lines(lines, name), name, fields)
    header = _cells(line, delimiter)
    if not header:
        return
    text_name, id_name = find_columns(header, fields, name)
    text, id = header.index(text_name), None if id_name is None else header.index(id_name)
    is_spaced = f"{delimiter} " in line  # typed as "id, text"
    number = 0
    for place, row in _rows(lines, name, delimiter, is_spaced, len(header)):
        number += bool(row)
        if isinstance(row, InputError):
            yield row
            continue
        if not row or (len(header) > 1 and not any(map(str.strip, row))):
            continue
        try:
            if len(row) <= max(text, id or 0) or any(map(str.strip, row[len(header) :])):
                raise InputError(
                    f"{place}: the row has {len(row)} cell(s) and the header {len(header)}; put a "
                    f"text that holds {delimiter!r} or a line break in quotes."
                )
            id_value = None if id is None else check_decoded(row[id], place).strip()
            yield Record(number, place, check_decoded(row[text], place), id_value, lines.fraction)
        except InputError as error:
            yield error


def _whole_lines(lines: Lines, name: str) -> Iterator[str]:
    for line in lines:
        if line is None:
            raise _too_long(f"{name}, line {lines.number}", lines)
        yield line


def _rows(
    lines: Lines, name: str, delimiter: str, is_spaced: bool, width: int
) -> Iterator[tuple[str, list[str] | InputError]]:
    """Each row's place and cells. Between tabs, many programs write quotation marks bare."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in _whole_lines(lines, name):
            taken.append(line)
            yield line

    rows = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    while True:
        taken.clear()
        first = lines.number + 1
        place = f"{name}, line {first}"
        row: list[str] | InputError
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):  # what follows is the middle of a cell
                raise _too_long(place, lines) from None
            place = place if first == lines.number else f"{name}, lines {first} to {lines.number}"
            row = InputError(
                f'{place}: not valid CSV ({error}); close quoted cells, and double any " in it.'
            )
        if delimiter == "\t" and (isinstance(row, InputError) or len(taken) > 1):
            bare = {
                f"{name}, line {number}": line.rstrip("\r\n").split("\t")
                for number, line in enumerate(taken, first)
                if line.strip()
            }
            if all(len(cells) == width for cells in bare.values()):
                yield from bare.items()
                continue
        yield place, row


def _find_header(lines: Iterator[str], name: str, fields: Fields) -> tuple[str, str]:
    """The header's line and its delimiter. Titles and Excel's `sep=` line may come before it."""
    first = "", ","
    for line in (check_decoded(line, name) for line in islice(lines, _MOST_TITLE_LINES)):
        marks = sorted(_DELIMITERS, key=lambda mark: -len(_cells(line, mark)))
        for mark in marks:
            if find_name(_cells(line, mark), fields.text_name) is not None:
                return line, mark
        filled = sum(bool(cell.strip()) for cell in _cells(line, marks[0]))
        if filled > 1 and not line.startswith("#"):  # a header, but without the field
            return line, marks[0]
        if filled and not first[0]:
            first = line, marks[0]
    return first


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _too_long(place: str, lines: Lines) -> InputError:
    return InputError(
        f"{place}: a row is past {lines.longest:,} characters, so the rest of the file was not "
        "read; look for a quotation mark that is never closed."
    )
