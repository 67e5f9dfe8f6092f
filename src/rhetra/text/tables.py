"""A table's header and rows."""

import re
from typing import NamedTuple

from rhetra.span import Span, trimmed_span
from rhetra.text.blocks import Block, split_lines

_BORDER = re.compile(r"(?=.*[-=])[-=+:|\s]+")


class TableLayout(NamedTuple):
    """Where a table lies in its text, and where it may be cut."""

    start: int
    end: int
    header: Span | None
    """The row that names the columns, without the borders around it."""
    row_starts: list[int]
    """The offset of each row under the header. A border goes with the row above it."""


def table_layout(text: str, table: Block) -> TableLayout:
    """For Markdown's tables, and reStructuredText's of both kinds."""
    lines = [line for line in split_lines(text[table.start : table.end]) if line.text]
    borders = [index for index, line in enumerate(lines) if _BORDER.fullmatch(line.text)]
    is_grid = lines[0].text.startswith("+")
    header_lines = range(0)
    if is_grid:
        header_lines = range(1, next((index for index in borders if "=" in lines[index].text), 0))
    elif borders[:1] == [1]:
        header_lines = range(1)
    elif lines[0].text.startswith("=") and len(borders) > 2:
        header_lines = range(1, borders[1])

    is_border = set(borders)
    rows = [index for index in range(header_lines.stop, len(lines)) if index not in is_border]
    if is_grid:  # a row may take several lines
        rows = [index for index in rows if index - 1 in is_border]
    header = None
    if any(character.isalnum() for index in header_lines for character in lines[index].text):
        first, last = lines[header_lines[0]], lines[header_lines[-1]]
        header = trimmed_span(text, table.start + first.start, table.start + last.end)
    row_starts = [table.start + lines[index].start for index in rows]
    return TableLayout(table.start, table.end, header, row_starts)
