"""Tables: runs of lines whose wide gaps stand one above another."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetra.inputs.extraction.markdown import BULLETS
from rhetra.inputs.extraction.pdf.geometry import Fragment, PrintedLine

_LABEL = re.compile(rf"[-–*o{BULLETS}]|[(\[]?(?:\d{{1,3}}|[a-zA-Z]|[ivx]+)(?:\.\d+)*[.)\]]?")
_MAX_LONE_LINES = 3  # in a row, with nothing beyond the first column
_FARTHEST_ROW = 3.5  # ems between two baselines

_Extent = tuple[float, float]


class PlacedTable(NamedTuple):
    """For each row and each of its cells, the text of the cell's lines."""

    rows: list[list[list[str]]]


def find_tables(lines: Sequence[PrintedLine]) -> Iterator[PrintedLine | PlacedTable]:
    """A column's lines, with a table in place of those that make one."""
    waiting: list[
        PrintedLine
    ] = []  # the lines since the last table, which may hold its first cells
    index = 0
    while index < len(lines):
        stop = _table_stop(lines, index)
        table_lines = list(lines[index:stop])
        if table_lines and len(_rows(table_lines, _columns(table_lines))) > 1:
            while waiting and _is_drawn_within(waiting[-1], table_lines):
                table_lines.insert(0, waiting.pop())
            yield from waiting
            yield _table(table_lines)
            waiting, index = [], stop
        else:
            waiting += lines[index : max(stop, index + 1)]
            index = max(stop, index + 1)
    yield from waiting


def _has_cells(line: PrintedLine) -> bool:
    """Whether it has a wide gap, other than after a list's bullet or a heading's number."""
    if len(line.fragments) == 2 and _LABEL.fullmatch(line.fragments[0].text):
        return False
    return len(line.fragments) > 1 and not line.style.monospaced


def _table_stop(lines: Sequence[PrintedLine], first: int) -> int:
    """The index after the last line of the table that begins here; `first` if none does."""
    starts_with_wrapped_cell = (
        first + 1 < len(lines)
        and 0 < lines[first + 1].baseline - lines[first].baseline < 0.9 * lines[first].style.size
    )
    if not _has_cells(lines[first]) and not starts_with_wrapped_cell:
        return first
    columns = _columns(lines[first : first + 1])
    stop, lines_with_cells, most_cells = first + 1, 1, max(len(columns), 2)
    for index in range(first + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        widened = _merged([*columns, *((f.left, f.right) for f in line.fragments)])
        distance = (line.baseline - above.baseline) / above.style.size
        has_finer_cells = index == first + 1 and len(line.fragments) > len(widened) + 1
        if len(widened) < most_cells or distance > _FARTHEST_ROW or has_finer_cells:
            break
        is_in_first_column = line.right <= widened[0][1]
        is_item = len(line.fragments) == 2 and line.fragments[0].text in BULLETS
        if is_item or line.style.size > 1.1 * max(lines[first].style.size, above.style.size):
            break
        if not is_in_first_column or _is_drawn_within(line, lines[max(first, index - 5) : index]):
            stop = index + 1
        elif index - stop >= _MAX_LONE_LINES:
            break
        lines_with_cells += len(line.fragments) > 1
        columns = widened
        most_cells = max(most_cells, min(len(line.fragments), len(columns)))
    # The wide spaces of two justified lines may stand one above the other by chance.
    gutters = [right[0] - left[1] for left, right in pairwise(_columns(lines[first:stop]))]
    is_clear = lines_with_cells > 2 or max(gutters, default=0) > 1.2 * lines[first].style.size
    return stop if lines_with_cells > 1 and gutters and is_clear else first


def _is_drawn_within(line: PrintedLine, others: Sequence[PrintedLine]) -> bool:
    orders = [fragment.order for other in others for fragment in other.fragments]
    return min(orders) < line.fragments[0].order < max(orders)


def _columns(lines: Sequence[PrintedLine]) -> list[_Extent]:
    return _merged([(f.left, f.right) for line in lines for f in line.fragments])


def _merged(extents: list[_Extent]) -> list[_Extent]:
    merged: list[_Extent] = []
    for left, right in sorted(extents):
        if merged and left < merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _rows(lines: Sequence[PrintedLine], columns: Sequence[_Extent]) -> list[list[list[Fragment]]]:
    """For each row, the fragments in each column."""
    starts = [left for left, _ in columns]
    rows: list[list[list[Fragment]]] = []
    for fragments in _drawn_rows(lines, starts):
        cells: list[list[Fragment]] = [[] for _ in columns]
        for fragment in fragments:
            cells[bisect_right(starts, fragment.left) - 1].append(fragment)
        if rows and _is_wrapped_row(rows[-1], cells):
            rows[-1] = [above + cell for above, cell in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
    return rows


def _drawn_rows(lines: Sequence[PrintedLine], starts: Sequence[float]) -> list[list[Fragment]]:
    """Most programs draw cell by cell, so a row ends where drawing goes back to the left."""
    rows: list[list[Fragment]] = []
    column = len(starts) + 1
    for fragment in sorted((f for line in lines for f in line.fragments), key=lambda f: f.order):
        previous_column, column = column, bisect_right(starts, fragment.left)
        if column < previous_column or (
            column == previous_column
            and fragment.baseline - rows[-1][-1].baseline > 2.2 * fragment.style.size
        ):
            rows.append([])
        rows[-1].append(fragment)
    rows.sort(key=lambda row: row[0].baseline)
    overlap = any(
        max(f.baseline for f in above) > min(f.baseline for f in row) - 1
        for above, row in pairwise(rows)
    )
    if len(rows) == 1 or overlap:  # it was drawn in some other order
        return [line.fragments for line in lines]
    return rows


def _is_wrapped_row(above: Sequence[list[Fragment]], cells: Sequence[list[Fragment]]) -> bool:
    """Whether a line without a first cell only goes on with the cells above it."""
    filled = [cell[0] for cell in cells if cell]
    distance = filled[0].baseline - max(fragment.baseline for cell in above for fragment in cell)
    is_tight = distance < 1.5 * filled[0].style.size
    return is_tight and not cells[0] and all(fragment.text[0].islower() for fragment in filled)


def _table(lines: Sequence[PrintedLine]) -> PlacedTable:
    rows = _rows(lines, _columns(lines))
    columns = [list(cells) for cells in zip(*rows, strict=True)]
    merged = columns[:1]
    for column in columns[1:]:
        # A centred title may lie wholly beside the short cells under it.
        pairs = list(zip(merged[-1], column, strict=True))
        is_only_title = not any(column[1:]) or not any(merged[-1][1:])
        if is_only_title and not any(left and right for left, right in pairs):
            merged[-1] = [left + right for left, right in pairs]
        else:
            merged.append(column)
    return PlacedTable(
        [[[f.text for f in cell] for cell in row] for row in zip(*merged, strict=True)]
    )
