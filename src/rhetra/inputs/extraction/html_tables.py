"""HTML tables: telling data from page layout, and laying merged cells out on a grid."""

from collections.abc import Callable
from itertools import groupby, pairwise
from typing import NamedTuple

from lxml import etree

from rhetra.inputs.extraction.html_pruning import HEADING_TAGS, text_of

_MAX_COLUMNS = 200
_LONGEST_DATA_CELL = 1500


class _Cell(NamedTuple):
    text: str
    columns: range


def table_rows(
    table: etree._Element, cell_text: Callable[[etree._Element], str]
) -> list[list[str]] | None:
    """The rows of a table of data; `None` for a table that only places things on the page."""
    if table.get("role") in ("presentation", "none"):
        return None
    cells = _own_cells(table)
    if not any(cell.tag == "th" for cell in cells) and _holds_a_page(table, cells):
        return None
    placed = [row for row in _placed_cells(cells, cell_text) if row]
    if len(placed) < 2 or max(map(len, placed)) < 2:
        return None
    return _without_spare_columns(placed)


def _own_cells(table: etree._Element) -> list[etree._Element]:
    """Its cells, without those of the tables inside it."""
    cells = []
    walk = etree.iterwalk(table, events=("start",))
    for _, element in walk:
        if element.tag in ("td", "th"):
            cells.append(element)
            walk.skip_subtree()
    return cells


def _holds_a_page(table: etree._Element, cells: list[etree._Element]) -> bool:
    """Whether its cells have headings, long texts, or tables that are most of its content."""
    if len(cells) < 4 and table.find(".//table") is not None:
        return True
    if next(table.iter(*HEADING_TAGS, "pre"), None) is not None:
        return True
    lengths = [len("".join(text_of(cell).split())) for cell in cells]
    nested = [
        n for n, cell in zip(lengths, cells, strict=True) if cell.find(".//table") is not None
    ]
    return max(lengths, default=0) > _LONGEST_DATA_CELL or 2 * sum(nested) > sum(lengths)


def _placed_cells(
    elements: list[etree._Element], cell_text: Callable[[etree._Element], str]
) -> list[list[_Cell]]:
    """Each row's cells that have text, with the columns that they cover."""
    rows = []
    taken_until: dict[int, int] = {}  # for a column, the first row that a cell above leaves free
    for row_index, (_, row) in enumerate(groupby(elements, key=lambda cell: cell.getparent())):
        cells: list[_Cell] = []
        column = 0
        for element in row:
            while taken_until.get(column, 0) > row_index:
                column += 1
            columns = range(column, column + min(_span(element, "colspan"), _MAX_COLUMNS))
            if (height := _span(element, "rowspan")) > 1:
                taken_until.update(dict.fromkeys(columns, row_index + height))
            column = columns.stop
            if text := cell_text(element):
                _add_cell(cells, _Cell(text, columns))
        rows.append(cells)
    return rows


def _add_cell(cells: list[_Cell], cell: _Cell) -> None:
    """Financial tables give a number's signs cells of their own, to line the digits up."""
    is_adjacent = bool(cells) and cells[-1].columns.stop == cell.columns.start
    is_sign_before = is_adjacent and cells[-1].text in ("$", "€", "£") and _is_amount(cell.text)
    is_sign_after = is_adjacent and cell.text in (")", "%", ")%") and _is_amount(cells[-1].text)
    if is_sign_before or is_sign_after:
        before = cells.pop()
        cell = _Cell(before.text + cell.text, range(before.columns.start, cell.columns.stop))
    cells.append(cell)


def _is_amount(text: str) -> bool:
    return text.lstrip("$€£(-—")[:1].isdigit() or text in ("-", "—")


def _without_spare_columns(rows: list[list[_Cell]]) -> list[list[str]]:
    """The fewest columns that keep apart what any one row has in separate cells."""
    cells = [cell for row in rows for cell in row]
    # Each cell needs one column within its span; the earliest end serves the most cells.
    kept: list[int] = []
    for cell in sorted(cells, key=lambda cell: cell.columns.stop):
        if not kept or kept[-1] < cell.columns.start:
            kept.append(cell.columns.stop - 1)
    index_of = {
        column: index
        for index, (before, last) in enumerate(pairwise([-1, *kept]))
        for column in range(before + 1, last + 1)
    }
    grid = [[""] * len(kept) for _ in rows]
    for texts, row in zip(grid, rows, strict=True):
        for cell in row:
            texts[index_of[cell.columns.start]] = cell.text
    return grid


def _span(cell: etree._Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value[:6]), 1) if value.isdecimal() else 1
