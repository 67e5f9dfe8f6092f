"""Headings: short paragraphs that stand out from the text, ranked by how much they do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rhetra.inputs.extraction.markdown import BULLETS
from rhetra.inputs.extraction.pdf.continuations import CAPTION
from rhetra.inputs.extraction.pdf.furniture import DOT_LEADER
from rhetra.inputs.extraction.pdf.geometry import Style, is_same_size
from rhetra.inputs.extraction.pdf.paragraphs import PlacedParagraph

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? (?=\w)")
_CHAPTER_LABEL = re.compile(
    r"(?:chapter|part|appendix|kapitel|chapitre|capítulo|глава)(?: \w{1,12})?", re.IGNORECASE
)
_WORD = re.compile(r"[^\W\d_]{2}")
_LONGEST_TITLE = 160
_LARGER = 1.12


class _Prominence(NamedTuple):
    """Of two headings, the one that compares greater holds the other."""

    size: float
    minus_number_depth: int
    bold: bool


def heading_levels(paragraphs: Sequence[PlacedParagraph], body: Style) -> dict[int, int]:
    """The level of each paragraph that is a heading, by its index."""
    found = [i for i in range(len(paragraphs)) if _is_heading(paragraphs, i, body)]
    levels = {}
    open_headings: list[_Prominence] = []
    for index in found:
        prominence = _prominence(paragraphs[index])
        while open_headings and open_headings[-1] <= prominence:
            open_headings.pop()
        open_headings.append(prominence)
        levels[index] = len(open_headings)
    return levels


def join_chapter_labels(
    paragraphs: Sequence[PlacedParagraph], body: Style
) -> list[PlacedParagraph]:
    """Make one heading of "Chapter 2" and the title under it."""
    joined: list[PlacedParagraph] = []
    for paragraph in paragraphs:
        label = joined[-1] if joined and joined[-1].lines else None
        if (
            label is not None
            and paragraph.lines
            and _CHAPTER_LABEL.fullmatch(" ".join(line.text for line in label.lines))
            and label.pages[0] == paragraph.pages[0]
            and len(paragraph.lines) < 3
            and not _SECTION_NUMBER.match(paragraph.lines[0].text)
            and paragraph.style.size >= max(label.style.size, _LARGER * body.size)
        ):
            joined.pop()
            label.lines[0].style = paragraph.style
            paragraph.lines[:0], paragraph.pages[:0] = label.lines, label.pages
        joined.append(paragraph)
    return joined


def _is_heading(paragraphs: Sequence[PlacedParagraph], index: int, body: Style) -> bool:
    paragraph = paragraphs[index]
    if not 0 < len(paragraph.lines) <= 4:
        return False
    text, style = " ".join(line.text for line in paragraph.lines), paragraph.style
    if len(text) > _LONGEST_TITLE or not _WORD.search(text) or text[0] in BULLETS:
        return False
    if CAPTION.match(text) or DOT_LEADER.search(text) or text[-1] in ",;" or "@" in text:
        return False
    if _is_byline(paragraphs, index, text, body):
        return False
    if style.size >= _LARGER * body.size:
        return not text.endswith(".") or style.bold or len(text.split()) < 8
    if text[-1] in ".:" or text[0].islower() or paragraph.is_code or index + 1 == len(paragraphs):
        return False
    if style.size < 0.89 * body.size:
        return False
    if all(line.style.bold for line in paragraph.lines) and not body.bold:
        return True
    is_numbered = re.match(r"(?:[IVX]+|[A-Z]|\d{1,2}(?:\.\d+)*)\.? ", text) is not None
    return is_numbered and text.isupper() and len(paragraph.lines) == 1 and len(text) > 8


def _is_byline(paragraphs: Sequence[PlacedParagraph], index: int, text: str, body: Style) -> bool:
    """Whether it is the authors or the date: centred on the first page, over no running text."""
    paragraph = paragraphs[index]
    if index == 0 or paragraph.pages[0] > 0 or index > 12 or _SECTION_NUMBER.match(text):
        return False
    title_size = max(other.style.size for other in paragraphs[: index + 1] if other.lines)
    is_indented = paragraph.lines[0].left > paragraph.column_left + 2 * body.size
    following = paragraphs[index + 1].lines if index + 1 < len(paragraphs) else []
    heads_text = any(len(line.text) > 30 and line.text[0].islower() for line in following[1:])
    is_title = is_same_size(paragraph.style, paragraph.style._replace(size=title_size))
    return (is_indented or text.count(",") > 1) and not heads_text and not is_title


def _prominence(paragraph: PlacedParagraph) -> _Prominence:
    text = paragraph.lines[0].text
    number = _SECTION_NUMBER.match(text)
    depth = number.group(1).count(".") if number else 0
    return _Prominence(round(paragraph.style.size), -depth, paragraph.style.bold or bool(number))
