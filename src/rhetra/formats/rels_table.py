"""A .rels file as a table, of which only the column `label` is ever changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rhetra.formats.source import Source

LABEL = "label"
_PAIR_COLUMNS = ("doc", "unit1_toks", "unit2_toks", "dir")
_DIRECTIONS = {"1>2": True, "1<2": False}
_RUN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")

WordRuns = tuple[range, ...]
"""A unit's words, by their indices in the document. It has several runs if it is discontinuous."""


class GivenPair(NamedTuple):
    """What a system may know of one line: nothing of its relation but the direction."""

    line: int
    document: str
    units: tuple[WordRuns, WordRuns]
    first_depends: bool
    texts: tuple[str, str]
    """The units' words as the line spells them; empty where it does not."""


class Row(NamedTuple):
    """A line's number, and a cell for each column."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class RelsTable:
    """Columns are found by name, since the shared task has added some over the years."""

    source: Source
    header: Row
    rows: list[Row]

    def pairs(self) -> list[GivenPair]:
        pairs = []
        for row in self.rows:
            direction = self._cell(row, "dir")
            if direction not in _DIRECTIONS:
                raise self.source.error(
                    f"line {row.line}", f"dir is {direction[:40]!r}; give 1>2 or 1<2."
                )
            units = self._runs(row, "unit1_toks"), self._runs(row, "unit2_toks")
            texts = self._cell(row, "unit1_txt"), self._cell(row, "unit2_txt")
            document = self._cell(row, "doc")
            pairs.append(GivenPair(row.line, document, units, _DIRECTIONS[direction], texts))
        return pairs

    def labels(self) -> list[str]:
        labels = [self._cell(row, LABEL) for row in self.rows]
        if set(labels) <= {"", "_"}:
            raise self.source.error(
                f"line {self.header.line}",
                f"no pair has anything in a column {LABEL!r}; give a file with labels.",
            )
        return labels

    def check_same_pairs(self, gold: "RelsTable") -> None:
        """Two files are compared line by line, so that a missing line would spoil all below it."""
        remedy = "give the same pairs, in the same order"
        for ours, theirs in zip(self.pairs(), gold.pairs(), strict=False):
            if (ours.document, ours.units) != (theirs.document, theirs.units):
                raise self.source.error(
                    f"line {ours.line}",
                    f"this is not the pair of {gold.source.name}, line {theirs.line}; {remedy}.",
                )
        if len(self.rows) != len(gold.rows):
            raise self.source.error(
                f"line {(self.rows or [self.header])[-1].line}",
                f"the file ends after {len(self.rows)} pairs, but {gold.source.name} has "
                f"{len(gold.rows)}; {remedy}.",
            )

    def with_labels(self, labels: Sequence[str]) -> str:
        """The file's text with these labels. A file without that column gains it."""
        column = self._columns.get(LABEL)
        header = self.header.cells
        if column is None:
            column, header = len(header), [*header, LABEL]
        lines = [header]
        for row, label in zip(self.rows, labels, strict=True):
            lines.append([*row.cells[:column], label, *row.cells[column + 1 :]])
        return "".join("\t".join(cells) + "\n" for cells in lines)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(_names(self.header))}

    def _cell(self, row: Row, name: str) -> str:
        column = self._columns.get(name)
        return "" if column is None else _bare(row.cells[column])

    def _runs(self, row: Row, name: str) -> WordRuns:
        cell = self._cell(row, name)
        runs = []
        for part in "".join(cell.split()).split(","):
            run = _RUN.fullmatch(part)
            if run is None or not 1 <= int(run[1]) <= int(run[2] or run[1]):
                raise self.source.error(
                    f"line {row.line}",
                    f"{name} is {cell[:40]!r}; give the numbers of its words, counted from 1, as "
                    "in 7 or 2-8,12-19. A spreadsheet may have turned them into a date.",
                )
            runs.append(range(int(run[1]) - 1, int(run[2] or run[1])))
        return tuple(sorted(runs, key=lambda run: run.start))


def read_rels_table(source: Source) -> RelsTable:
    """Cells end at tabs, whatever quotation marks they hold, as in the shared task's scorer."""
    lines = [
        Row(number, line.rstrip("\t").split("\t"))
        for number, line in source.lines()
        if line.strip()
    ]
    header, *rows = lines or [Row(1, [])]
    if missing := [name for name in _PAIR_COLUMNS if name not in _names(header)]:
        raise source.error(
            f"line {header.line}",
            f"the header has no column {missing[0]!r}; a .rels file starts with its columns' "
            "names, with tabs between them.",
        )
    width = len(header.cells)
    for row in rows:
        if len(row.cells) > width:
            raise source.error(
                f"line {row.line}",
                f"there are {len(row.cells)} cells, but the header has {width}; remove any tab "
                "inside a cell.",
            )
        row.cells.extend([""] * (width - len(row.cells)))  # editors trim a line's last tabs
    return RelsTable(source, header, rows)


def _names(header: Row) -> list[str]:
    return [_bare(cell).lower() for cell in header.cells]


def _bare(cell: str) -> str:
    """Without the quotation marks that a spreadsheet may put around it."""
    return cell.strip().strip('"')
