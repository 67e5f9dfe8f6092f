"""Where a stretch of a document lies: under which headings, on which pages, in which table."""

from bisect import bisect_left, bisect_right

from rhetra.document import Document
from rhetra.span import Section, Span
from rhetra.text.layout import find_blocks
from rhetra.text.sections import find_sections
from rhetra.text.tables import table_layout


class Outline:
    """A document's layout, arranged for looking up offsets."""

    def __init__(self, document: Document) -> None:
        text = document.text
        blocks = find_blocks(text)
        # A document from a treebank, or from an earlier release, has no sections stored.
        self.sections = (
            find_sections(text, blocks) if document.sections is None else document.sections
        )
        self.section_starts = {section.start for section in self.sections}
        self.heading_ends = {block.end for block in blocks if block.kind == "heading"}
        self._tables = [table_layout(text, block) for block in blocks if block.kind == "table"]
        self._cut_rows = [start for table in self._tables for start in table.row_starts[1:]]
        self._pages = [
            (number, page)
            for number, page in enumerate(document.pages or (), start=1)
            if page.text.strip()
        ]
        self._nests: list[tuple[Section, ...]] = []  # each section, after those that hold it
        nest: tuple[Section, ...] = ()
        for section in self.sections:
            nest = (*(outer for outer in nest if outer.end >= section.end), section)
            self._nests.append(nest)

    def headings(self, start: int, end: int) -> tuple[str, ...]:
        """The titles of the sections that hold all of the stretch, outermost first."""
        count = bisect_right(self.sections, start, key=lambda section: section.start)
        nest = self._nests[count - 1] if count else ()
        return tuple(section.title for section in nest if end <= section.end)

    def pages(self, start: int, end: int) -> tuple[int, ...]:
        """The numbers of the pages that have some of the stretch."""
        first = bisect_right(self._pages, start, key=lambda pair: pair[1].end)
        stop = bisect_left(self._pages, end, key=lambda pair: pair[1].start)
        return tuple(number for number, _ in self._pages[first:stop])

    def row_starts(self, start: int, end: int) -> list[int]:
        """The places inside the stretch at which one row of a table follows another."""
        rows = self._cut_rows
        return rows[bisect_right(rows, start) : bisect_left(rows, end)]

    def header_before(self, offset: int) -> Span | None:
        """The header row of the table that the offset lies in, if that row ends before it."""
        count = bisect_right(self._tables, offset, key=lambda table: table.start)
        if not count:
            return None
        table = self._tables[count - 1]
        return table.header if table.header and table.header.end <= offset < table.end else None
