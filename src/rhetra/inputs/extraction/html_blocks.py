"""The walk over an HTML tree that finds its headings, paragraphs, lists, code and tables."""

import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from lxml import etree

from rhetra.inputs.extraction.html_pruning import HEADING_TAGS
from rhetra.inputs.extraction.html_tables import table_rows
from rhetra.inputs.extraction.markdown import (
    CONTENTS_TITLE,
    SUPERSCRIPTS,
    MarkdownBlock,
    tidy,
    visible,
)
from rhetra.inputs.extraction.source import SourceFile

_LIST_TAGS = ("ul", "ol", "menu", "dir")
_BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "p", "pre", "section", "summary", "table", "tr"),
    *HEADING_TAGS,
    *_LIST_TAGS,
}
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_TITLE = re.compile(r"(?=.*[^\W\d]{2})\w.{0,98}[^.,;:!\n]")
_SECTION_LABEL = re.compile(r"(?:[IVX]+|[A-Z]|\d{1,2}(?:\.\d+)*)\. \w{3}")


def blocks_of_tree(root: etree._Element, source: SourceFile) -> list[MarkdownBlock]:
    # A footnote's mark or a power must not run into the number before it.
    for raised in root.iter("sup"):
        for part in raised.iter():
            if part.text and re.fullmatch(r"[-+−]?\d+", part.text):
                part.text = part.text.translate(SUPERSCRIPTS)
    finder = _BlockFinder(source)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            finder.leave(element)
        elif finder.take_whole(element):
            walk.skip_subtree()
        else:
            finder.enter(element)
    finder.end_paragraph()
    _promote_titles(finder.blocks, finder.bold_paragraphs)
    # The title of a table of contents may be left after its links have gone.
    return [
        block
        for block, following in zip_longest(finder.blocks, finder.blocks[1:])
        if not (following and following.kind == "heading" and CONTENTS_TITLE.fullmatch(block.text))
    ]


@dataclass
class _OpenList:
    next_number: int | None
    """`None` in a list with bullets."""


class _BlockFinder:
    """Gathers running text, and ends a block wherever a browser would start a new one."""

    def __init__(self, source: SourceFile) -> None:
        self.blocks: list[MarkdownBlock] = []
        self.bold_paragraphs: set[int] = set()
        self._source = source
        self._length = 0
        self._lines: list[list[str]] = [[]]
        self._is_all_bold = True
        self._open_bold: list[etree._Element] = []
        self._open_lists: list[_OpenList] = []
        self._open_quotes = 0
        self._marker: str | None = None  # of an item that has no text yet

    def take_whole(self, element: etree._Element) -> bool:
        """Add a heading, code or a table of data, whose inside needs no walk."""
        if element.tag in _BLOCK_TAGS:
            self.end_paragraph()
        if level := _heading_level(element):
            self.end_paragraph()
            if title := _line_of(element):
                self._add(MarkdownBlock("heading", title, level))
        elif element.tag == "pre":
            if code := _code_of(element):
                self._add(MarkdownBlock("code", code, len(self._open_lists)))
        elif element.tag == "table" and (rows := table_rows(element, _line_of)):
            for caption in element.findall("caption"):
                self._add_text(_line_of(caption))
                self.end_paragraph()
            self._add(MarkdownBlock("table", rows=rows))
        else:
            return False
        return True

    def enter(self, element: etree._Element) -> None:
        tag = element.tag
        if tag == "br":
            self._lines.append([])
        elif tag in ("td", "th"):
            self._add_text(" ")
        elif tag == "blockquote":
            self._open_quotes += 1
        elif tag in _LIST_TAGS:
            self._open_lists.append(
                _OpenList(_number(element, "start", 1) if tag == "ol" else None)
            )
        elif tag == "li":
            self._marker = "-"
            if self._open_lists and (number := self._open_lists[-1].next_number) is not None:
                number = _number(element, "value", number)
                self._marker, self._open_lists[-1].next_number = f"{number}.", number + 1
        if tag in ("b", "strong") or _BOLD_STYLE.search(element.get("style", "")):
            self._open_bold.append(element)
        self._add_text(element.text)

    def leave(self, element: etree._Element) -> None:
        tag = element.tag
        if tag in _BLOCK_TAGS:
            self.end_paragraph()
        if not _heading_level(element):  # a heading was never entered
            if tag == "blockquote":
                self._open_quotes -= 1
            elif tag in _LIST_TAGS:
                self._open_lists.pop()
            elif tag == "li":
                self._marker = None
        if self._open_bold and self._open_bold[-1] is element:
            self._open_bold.pop()
        self._add_text(element.tail)

    def end_paragraph(self) -> None:
        if self._lines == [[]]:
            return
        text = "\n".join(tidy("".join(pieces)) for pieces in self._lines).strip()
        # Two line breaks in a row are how many pages and most e-mails end a paragraph.
        for paragraph in re.split(r"\n\n+|\n(?=[•◦▪] )", text) if text else ():
            depth = len(self._open_lists)
            if self._marker is not None:
                self._add(MarkdownBlock("item", paragraph, max(depth, 1), self._marker))
                continue
            if self._is_all_bold and not depth and not self._open_quotes:
                self.bold_paragraphs.add(len(self.blocks))
            self._add(MarkdownBlock("paragraph", paragraph, depth))
        self._lines, self._is_all_bold = [[]], True

    def _add_text(self, text: str | None) -> None:
        if text:
            self._lines[-1].append(text)
            if not self._open_bold and not text.isspace():
                self._is_all_bold = False

    def _add(self, block: MarkdownBlock) -> None:
        block.quoted = self._open_quotes > 0
        self.blocks.append(block)
        self._marker = None
        self._length += len(block.text) + sum(len(cell) + 3 for row in block.rows for cell in row)
        self._source.check_length(self._length)


def _heading_level(element: etree._Element) -> int | None:
    if element.tag in HEADING_TAGS:
        return int(element.tag[1])
    if element.get("role") == "heading":
        return max(_number(element, "aria-level", 2), 1)
    return None


def _number(element: etree._Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default


def _text_with_breaks(root: etree._Element) -> str:
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            pieces.append("\n" if element.tag == "br" else element.text or "")
        elif element is not root:
            pieces.append(element.tail or "")
        is_boundary = element.tag in _BLOCK_TAGS or element.tag in ("td", "th")
        if is_boundary and not "".join(pieces[-4:-1]).endswith("\n"):
            pieces.insert(-1, "\n")
    return "".join(pieces)


def _line_of(element: etree._Element) -> str:
    return tidy(_text_with_breaks(element))


def _code_of(element: etree._Element) -> str:
    lines = visible(_text_with_breaks(element)).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def _promote_titles(blocks: list[MarkdownBlock], bold_paragraphs: set[int]) -> None:
    """In a file that marks no heading below its title, find those that were only made to look so.

    They are short lines over some text, in bold, or numbered and in capitals.
    """
    headings = [block for block in blocks if block.kind == "heading"]
    if len(headings) > 1:
        return
    for index, (block, following) in enumerate(pairwise(blocks)):
        if block.kind != "paragraph" or not _TITLE.fullmatch(block.text):
            continue
        is_numbered = block.text.isupper() and _SECTION_LABEL.match(block.text) is not None
        is_prose = following.text.endswith((".", ":", "?", "!")) or len(following.text) > 60
        heads_text = (
            is_prose or following.kind != "paragraph"
        ) and index + 1 not in bold_paragraphs
        if heads_text and (index in bold_paragraphs or is_numbered):
            block.kind, block.level = "heading", headings[0].level + 1 if headings else 1
