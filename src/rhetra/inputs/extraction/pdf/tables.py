"""Tables: runs of lines whose wide gaps stand one above another."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetra.inputs.extraction.markdown import BULLETS
from rhetra.inputs.extraction.pdf.geometry import Fragment, Line

_LABEL = re.compile(rf"[-–*o{BULLETS}]|[(\[]?(?:\d{{1,3}}|[a-zA-Z]|[ivx]+)(?:\.\d+)*[.)\]]?")
_FARTHEST_ROW = 3.5  # ems between two baselines

_Extent = tuple[float, float]


class PlacedTable(NamedTuple):
    """For each row and each of its cells, the text of the cell's lines."""

    rows: list[list[list[str]]]


def find_tables(lines: Sequence[Line]) -> Iterator[Line | PlacedTable]:
    """A column's lines, with a table in place of those that make one."""
    waiting: list[Line] = []  # the lines since the last table, which may hold its first cells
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


def _has_cells(line: Line) -> bool:
    """Whether it has a wide gap, other than after a list's bullet or a heading's number."""
    if len(line.fragments) == 2 and _LABEL.fullmatch(line.fragments[0].text):
        return False
    return len(line.fragments) > 1 and not line.style.monospaced


def _table_stop(lines: Sequence[Line], first: int) -> int:
    """The index after the last line of the table that begins here; `first` if none does."""
    starts_with_wrapped_cell = (
        first + 1 < len(lines)
        and 0 < lines[first + 1].baseline - lines[first].baseline < 0.9 * lines[first].style.size
    )
    if not _has_cells(lines[first]) and not starts_with_wrapped_cell:
        return first
    columns = _columns(lines[first : first + 1])
    stop, lines_with_cells = first + 1, 1
    for index in range(first + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        widened = _merged([*columns, *((f.left, f.right) for f in line.fragments)])
        distance = (line.baseline - above.baseline) / above.style.size
        has_finer_cells = index == first + 1 and len(line.fragments) > len(widened) + 1
        if len(widened) < max(len(columns), 2) or distance > _FARTHEST_ROW or has_finer_cells:
            break
        is_in_first_column = line.right <= widened[0][1]
        is_item = len(line.fragments) == 2 and line.fragments[0].text in BULLETS
        if is_item or (is_in_first_column and line.style.size > 1.1 * lines[first].style.size):
            break
        if not is_in_first_column or _is_drawn_within(line, lines[max(first, index - 5) : index]):
            stop = index + 1
        elif index - stop >= 2:
            break
        lines_with_cells += len(line.fragments) > 1
        columns = widened
    # The wide spaces of two justified lines may stand one above the other by chance.
    gutters = [right[0] - left[1] for left, right in pairwise(_columns(lines[first:stop]))]
    is_clear = lines_with_cells > 2 or max(gutters, default=0) > 1.2 * lines[first].style.size
    return stop if lines_with_cells > 1 and gutters and is_clear else first


def _is_drawn_within(line: Line, others: Sequence[Line]) -> bool:
    orders = [fragment.order for other in others for fragment in other.fragments]
    return min(orders) < line.fragments[0].order < max(orders)


def _columns(lines: Sequence[Line]) -> list[_Extent]:
    return _merged([(f.left, f.right) for line in lines for f in line.fragments])


def _merged(extents: list[_Extent]) -> list[_Extent]:
    merged: list[_Extent] = []
    for left, right in sorted(extents):
        if merged and left < merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _rows(lines: Sequence[Line], columns: Sequence[_Extent]) -> list[list[Fragment]]:
    """Programs draw a table cell by cell, so the lines of one row are drawn in among each other."""
    spans = [sorted(fragment.order for fragment in line.fragments) for line in lines]
    is_drawn_by_column = len(lines) > 3 and spans[0][-1] > spans[-1][0]
    rows: list[list[Fragment]] = []
    last_drawn = -1
    for index, line in enumerate(lines):
        above = lines[index - 1]
        is_tight = line.baseline - above.baseline < 1.5 * line.style.size
        lacks_first_cell = line.left > columns[0][1]
        is_wrapped = len(line.fragments) == 1 or line.text[0].islower()
        is_among = spans[index][0] < last_drawn and not is_drawn_by_column
        if not rows or not (is_among or (is_tight and lacks_first_cell and is_wrapped)):
            rows.append([])
        rows[-1] += line.fragments
        last_drawn = max(last_drawn, spans[index][-1])
    return rows


def _table(lines: Sequence[Line]) -> PlacedTable:
    columns = _columns(lines)
    rows = []
    for fragments in _rows(lines, columns):
        rows.append(
            [[f.text for f in fragments if left <= f.left <= right] for left, right in columns]
        )
    return PlacedTable(rows)
