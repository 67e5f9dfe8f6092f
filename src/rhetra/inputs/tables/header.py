"""A delimited table's header, which tells its delimiter.

Sniffers look at the rows, where prose misleads them: on one column of texts `csv.Sniffer` gives up,
and CleverCSV cuts at spaces.
"""

import csv
from itertools import chain
from typing import NamedTuple

from rhetra.inputs.tables.lines import LineQueue, check_decoded
from rhetra.inputs.tables.records import Fields, find_name

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20
_MOST_HEADER_LINES = 50


class Header(NamedTuple):
    """A delimited table's first row, and what it shows of the table's dialect."""

    names: list[str]
    delimiter: str
    is_spaced: bool
    """Whether it was typed with a space after each delimiter, as in "id, text"."""
    line_count: int


def find_header(lines: LineQueue, name: str, fields: Fields, usual: str) -> Header | None:
    """Take the header's lines, and the titles or Excel's `sep=` line that may come before it."""
    first = None
    for _ in range(_MOST_TITLE_LINES):
        if (line := lines.peek(0)) is None:
            break
        check_decoded(line, name)
        # The sort is stable, so a header of one cell gets the delimiter that is usual for the file.
        readings = [_read(lines, mark) for mark in dict.fromkeys(usual + _DELIMITERS)]
        readings.sort(key=lambda header: -len(header.names))
        widest = readings[0]
        filled = sum(bool(cell.strip()) for cell in widest.names)
        found = [one for one in readings if find_name(one.names, fields.text_name) is not None]
        if found or (filled > 1 and not line.startswith("#")):  # the latter lacks the field
            header = found[0] if found else widest
            lines.drop(header.line_count)
            return header
        if filled and first is None:
            first = widest
        lines.drop(1)
    return first


def _read(lines: LineQueue, delimiter: str) -> Header:
    """The next row. It goes on over line breaks only where its quotes are all in order."""
    for most, is_strict in ((_MOST_HEADER_LINES, True), (1, False)):
        ahead = (line for index in range(most) if (line := lines.peek(index)) is not None)
        rows = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
        try:
            names = next(rows, [])
        except csv.Error:
            continue
        taken = [lines.peek(index) or "" for index in range(rows.line_num)]
        cells = list(chain.from_iterable(csv.reader(taken, delimiter=delimiter)))
        is_spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
        return Header(names, delimiter, is_spaced, rows.line_num)
    return Header([], delimiter, False, 1)
