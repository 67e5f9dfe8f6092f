"""The steps from a PDF file's letters to its headings, paragraphs, lists, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rhetra.inputs.extraction.markdown import PAGE_BREAK, FileContent, MarkdownBlock
from rhetra.inputs.extraction.pdf.columns import find_columns
from rhetra.inputs.extraction.pdf.continuations import join_continuations
from rhetra.inputs.extraction.pdf.furniture import DOT_LEADER, remove_furniture
from rhetra.inputs.extraction.pdf.geometry import Page, PrintedLine, Style
from rhetra.inputs.extraction.pdf.headings import heading_levels, join_chapter_labels
from rhetra.inputs.extraction.pdf.hyphens import LineJoiner
from rhetra.inputs.extraction.pdf.paragraphs import (
    PlacedParagraph,
    find_paragraphs,
    starts_item,
    usual_leadings,
)
from rhetra.inputs.extraction.pdf.pdfium_pages import read_pages
from rhetra.inputs.extraction.pdf.tables import PlacedTable
from rhetra.inputs.extraction.source import SourceFile

_OCR = "run it through OCR first (with OCRmyPDF, for example)."
_UNREADABLE = re.compile(r"[\ue000-\uf8ff\ufffd]")


def read(source: SourceFile) -> FileContent:
    pages = read_pages(source)
    body = _body_style(pages)
    remove_furniture(pages, body.size)
    _check_has_text(pages, source)
    columns = [(n, lines) for n, page in enumerate(pages) for lines in find_columns(page.fragments)]
    leadings = usual_leadings(lines for _, lines in columns)
    paragraphs = [p for page, lines in columns for p in find_paragraphs(lines, page, leadings)]
    paragraphs = join_chapter_labels(join_continuations(paragraphs, body.size), body)
    joiner = LineJoiner(line.text for _, lines in columns for line in lines)
    return FileContent(list(_blocks(paragraphs, body, joiner)), len(pages))


def _body_style(pages: Sequence[Page]) -> Style:
    """The style of most of the prose. In a typewritten file, no text counts as code."""
    fragments = [fragment for page in pages for fragment in page.fragments]
    lengths: Counter[Style] = Counter()
    for fragment in fragments:
        # Long lines count for more, so that a large table does not outweigh the text.
        lengths[fragment.style] += len(fragment.text) * min(len(fragment.text), 60)
    prose = Counter({style: n for style, n in lengths.items() if not style.monospaced})
    if prose.total() < 0.15 * lengths.total():
        prose = lengths
        for fragment in fragments:
            fragment.style = fragment.style._replace(monospaced=False)
    return prose.most_common(1)[0][0] if prose else Style(10, False, False)


def _check_has_text(pages: Sequence[Page], source: SourceFile) -> None:
    texts = [fragment.text for page in pages for fragment in page.fragments]
    if not texts:
        raise source.error(f"it has no text, so it is a scan or is blank; {_OCR}")
    if sum(len(_UNREADABLE.findall(text)) for text in texts) > 0.3 * sum(map(len, texts)):
        raise source.error(f"its fonts do not say which letters they draw; {_OCR}")
    scans = [str(n) for n, page in enumerate(pages, 1) if page.has_picture and not page.fragments]
    if scans:
        listed = ", ".join(scans[:10]) + (f" and {len(scans) - 10} more" if len(scans) > 10 else "")
        where = f"pages {listed} have" if len(scans) > 1 else f"page {listed} has"
        source.warn(f"{where} a picture but no text; if that is a scan, {_OCR}")


def _blocks(
    paragraphs: Sequence[PlacedParagraph], body: Style, joiner: LineJoiner
) -> Iterator[MarkdownBlock]:
    levels = heading_levels(paragraphs, body)
    item_indents: list[float] = []  # of the items that are open, outermost first
    for index, paragraph in enumerate(paragraphs):
        page = paragraph.pages[0]
        if paragraph.table is not None:
            parts = [(page, paragraph.table), *paragraph.later_tables]
            yield MarkdownBlock("table", rows=_table_rows(parts, joiner), page=page)
            continue
        text = joiner.join([line.text for line in paragraph.lines], paragraph.pages)
        if index in levels:
            item_indents.clear()
            yield MarkdownBlock("heading", text, levels[index], page=page)
        elif paragraph.is_code:
            yield MarkdownBlock("code", _code(paragraph.lines), page=page)
        else:
            depth = _list_depth(paragraph, item_indents)
            yield MarkdownBlock("paragraph", DOT_LEADER.sub(" … ", text), depth, page=page)


def _list_depth(paragraph: PlacedParagraph, item_indents: list[float]) -> int:
    """The number of items that hold this paragraph. The writer finds the items by their marks."""
    first = paragraph.lines[0]
    indent = first.left
    while item_indents and indent < item_indents[-1] + 0.7 * first.style.size:
        item_indents.pop()
    if not starts_item(first) or (
        item_indents and indent > item_indents[-1] + 6 * first.style.size
    ):
        item_indents.clear()
    depth = len(item_indents)
    if starts_item(first):
        item_indents.append(indent)
    return depth


def _table_rows(parts: Sequence[tuple[int, PlacedTable]], joiner: LineJoiner) -> list[list[str]]:
    """One table of the parts on successive pages, with its header only once."""
    rows: list[list[str]] = []
    for _, table in parts:
        part = [[joiner.join(cell) for cell in row] for row in table.rows]
        if rows:
            part = part[1:] if part[0] == rows[0] else part
            part[0][0] = PAGE_BREAK + part[0][0]
        rows += part
    return [[DOT_LEADER.sub("", cell) for cell in row] for row in rows]


def _code(lines: Sequence[PrintedLine]) -> str:
    """The lines with their indents and blank lines, which a PDF file has only as distances."""
    margin = min(line.left for line in lines)
    longest = max((f for line in lines for f in line.fragments), key=lambda f: len(f.text))
    width = max((longest.right - longest.left) / len(longest.text), 1)
    written = []
    for index, line in enumerate(lines):
        if index and line.baseline - lines[index - 1].baseline > 1.9 * line.style.size:
            written.append("")
        text = ""
        for fragment in line.fragments:
            column = min(round((fragment.left - margin) / width), 200)
            text = (f"{text} " if text else "").ljust(column) + fragment.text
        written.append(text)
    return "\n".join(written)
