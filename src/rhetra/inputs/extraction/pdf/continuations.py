"""Joining what a column's or a page's end has cut: paragraphs, code and tables."""

import re
from collections.abc import Iterable

from rhetra.inputs.extraction.pdf.geometry import ends_sentence, is_same_size
from rhetra.inputs.extraction.pdf.paragraphs import PlacedParagraph, starts_item

CAPTION = re.compile(
    r"(?:fig(?:ure|ura|\.)?|tab(?:le|leau|elle|la|\.)|abb(?:ildung|\.)|listing|chart|exhibit)"
    r" ?\d+(?:[.-]\d+)*(?:[.:]| [-–—|]| (?-i:[A-Z]))",
    re.IGNORECASE,
)
_MAX_ASIDES = 40


def join_continuations(
    paragraphs: Iterable[PlacedParagraph], body_size: float
) -> list[PlacedParagraph]:
    joined: list[PlacedParagraph] = []
    for paragraph in paragraphs:
        if joined and _continues_table(joined[-1], paragraph) and paragraph.table:
            joined[-1].later_tables.append((paragraph.pages[0], paragraph.table))
            continue
        index = _continued_index(joined, paragraph, body_size)
        if index is None:
            joined.append(paragraph)
            continue
        opening = joined[index]
        opening.lines += paragraph.lines
        opening.pages += paragraph.pages
        opening.is_last_line_full = paragraph.is_last_line_full
        # A footnote goes before the paragraph that leaves its page, so as to stay on that page.
        asides = joined[index + 1 :]
        before = [aside for aside in asides if aside.pages[-1] == opening.pages[0]]
        if opening.pages[0] != opening.pages[-1]:
            joined[index:] = [*before, opening, *asides[len(before) :]]
    return joined


def _continues_table(earlier: PlacedParagraph, later: PlacedParagraph) -> bool:
    if earlier.table is None or later.table is None or not later.starts_column:
        return False
    last_page = earlier.later_tables[-1][0] if earlier.later_tables else earlier.pages[0]
    has_same_columns = len(earlier.table.rows[0]) == len(later.table.rows[0])
    return has_same_columns and later.pages[0] == last_page + 1


def _continued_index(
    earlier: list[PlacedParagraph], later: PlacedParagraph, body_size: float
) -> int | None:
    """Where the paragraph that `later` goes on with is, behind any footnotes and figures."""
    if _is_aside(later, body_size) and not (later.lines and later.starts_column):
        return None
    crosses_column = later.starts_column
    for index in range(len(earlier) - 1, max(len(earlier) - _MAX_ASIDES, 0) - 1, -1):
        candidate = earlier[index]
        is_behind_asides = index < len(earlier) - 1
        if (crosses_column or is_behind_asides) and _goes_on(candidate, later, crosses_column):
            return index
        if not _is_aside(candidate, body_size):
            return None
        crosses_column = crosses_column or candidate.starts_column
    return None


def _is_aside(paragraph: PlacedParagraph, body_size: float) -> bool:
    if paragraph.table is not None:
        return True
    is_small = paragraph.style.size < 0.94 * body_size and not paragraph.is_code
    return is_small or CAPTION.match(paragraph.lines[0].text) is not None


def _goes_on(earlier: PlacedParagraph, later: PlacedParagraph, crosses_column: bool) -> bool:
    if not earlier.lines or CAPTION.match(earlier.lines[0].text):
        return False
    last, first = earlier.lines[-1], later.lines[0]
    if not is_same_size(last.style, first.style) or earlier.is_code or later.is_code:
        return False
    if starts_item(first) or CAPTION.match(first.text):
        return False
    if first.text[0].islower():
        return earlier.is_last_line_full or not (ends_sentence(last.text) or last.style.bold)
    is_open = earlier.is_last_line_full and not ends_sentence(last.text)
    is_prose = len(earlier.lines) > 1 or len(last.text) > 30
    return crosses_column and is_open and is_prose and not (first.style.bold or last.style.bold)
