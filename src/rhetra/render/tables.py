"""Tables of results for a terminal."""

from rich import box
from rich.table import Table as RichTable
from rich.text import Text

from rhetra.render.terminal import harmless
from rhetra.table import Cell, Table


def draw_table(table: Table) -> RichTable:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(table.columns):
        is_text = any(isinstance(row[index], str) for row in table.rows)
        drawn.add_column(
            Text(harmless(heading)), justify="left" if is_text else "right", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*(Text(_format(cell)) for cell in row))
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
