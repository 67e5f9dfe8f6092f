"""What a text's layout is made of: lines, and the blocks that they form."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rhetra._helpers.scripts import columns
from rhetra.span import trimmed_span

BlockKind = Literal["prose", "heading", "code", "table", "rule"]

BULLETS = "•‣◦▪⁃"
"""The marks that are bullets wherever they stand, unlike Markdown's `-`, `*` and `+`."""
LIST_ITEM = re.compile(rf"(?:([-*+{BULLETS}])|\d{{1,3}}[.)])\s+\S")
"""The start of a list item. Group 1 is its bullet, unless it is numbered."""

_LINE = re.compile(r"([^\r\n\v\f\x85\u2028\u2029]*)(\r\n|[\r\n\v\f\x85\u2028\u2029]|\Z)")
_QUOTE_MARKS = re.compile(r"[>\s]*")


class Block(NamedTuple):
    """A paragraph, by its offsets in the text. Front matter counts as code."""

    start: int
    end: int
    kind: BlockKind = "prose"
    level: int = 0
    """The depth, from 1, of the section that the block opens; 0 if it opens none."""
    title: str = ""
    """That section's title, without marks."""

    @property
    def whole(self) -> bool:
        """Whether the block is one EDU, whatever it says."""
        return self.kind != "prose"


class Line(NamedTuple):
    """A line, by the offsets of its first and last visible character."""

    start: int
    end: int
    text: str
    """Without the white space at its ends and the marks of a block quotation."""
    indent: int
    """The number of characters before `start`."""
    quoted: bool

    @property
    def width(self) -> int:
        """In columns, of which a Chinese character takes two."""
        if not self.text:
            return 0
        return self.indent + self.end - self.start + columns(self.text) - len(self.text)


class MarkedBlock(NamedTuple):
    """A block that markup sets apart from prose: the lines `range(first, stop)`."""

    first: int
    stop: int
    kind: BlockKind
    level: int = 0
    title: str = ""


def split_lines(text: str) -> Iterator[Line]:
    """The text's lines, blank ones too, whichever of Unicode's line ends it uses."""
    for match in _LINE.finditer(text):
        span = trimmed_span(text, *match.span(1))
        visible = span.text.lstrip("\ufeff")
        quoted = visible.startswith(">")
        content = _QUOTE_MARKS.sub("", visible, count=1) if quoted else visible or span.text
        yield Line(span.start, span.end, content, span.start - match.start(), quoted)
        if match.group(2) == "\u2029":  # the paragraph separator says what a blank line says
            yield Line(match.end(), match.end(), "", 0, False)
