"""Tables of results for a terminal."""

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.table import Table as RichTable
from rich.text import Text

from rhetra.metrics.table import Cell, Table
from rhetra.render.terminal import harmless

_GAP = 3
_LONGEST_WORD = 40  # beyond that, it is a text with no spaces


def draw_table(table: Table, width: int) -> RichTable:
    """Cells wrap between words. If that is not enough, each row becomes a list of its cells."""
    headings = [harmless(heading) for heading in table.columns]
    rows = [[_format(cell) for cell in row] for row in table.rows]
    widths = _widths(list(zip(headings, *rows, strict=True)), width - _GAP * (len(headings) - 1))
    if widths is None:
        return _as_records(headings, rows)
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, (heading, room) in enumerate(zip(headings, widths, strict=True)):
        is_text = any(isinstance(row[index], str) for row in table.rows)
        drawn.add_column(
            Text(heading), justify="left" if is_text else "right", overflow="fold", width=room
        )
    for row in rows:
        drawn.add_row(*map(Text, row))
    return drawn


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int] | None:
    widths = [min(room, max(map(cell_len, column))) for column in columns]
    longest = [max(map(cell_len, " ".join(column).split()), default=0) for column in columns]
    least = [min(word, _LONGEST_WORD) for word in longest]
    if sum(least) > room:
        return None
    for _ in range(sum(widths) - room):
        widths[max(range(len(widths)), key=lambda index: widths[index] - least[index])] -= 1
    return widths


def _as_records(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> RichTable:
    drawn = RichTable.grid(padding=(0, 2))
    drawn.add_column(style="bold", overflow="fold")
    drawn.add_column(overflow="fold")
    for row in rows:
        drawn.add_row()
        for heading, cell in zip(headings, row, strict=True):
            drawn.add_row(Text(heading), Text(cell))
    return drawn


def draw_matrix(table: Table) -> list[Text]:
    """A confusion matrix with numbered columns, for thirty names do not fit side by side."""
    names = [harmless(str(row[0])) for row in table.rows]
    counts = [[str(cell or "·") for cell in row[1:]] for row in table.rows]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    widths = [max(map(len, column)) + 1 for column in zip(numbers, *counts, strict=True)]
    margin = max(map(len, names), default=0) + 4
    lines = [Text(" " * margin + "".join(map(str.rjust, numbers, widths)), "bold")]
    for index, (name, row) in enumerate(zip(names, counts, strict=True)):
        line = Text(f"{index + 1:>2} {name}".ljust(margin))
        for column, cell in enumerate(map(str.rjust, row, widths)):
            line.append(cell, "bold" if column == index else "dim" if "·" in cell else "")
        lines.append(line)
    return lines


def _format(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}"
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else harmless(cell)
