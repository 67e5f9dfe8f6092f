"""The text that the model reads, with a map back to the input's offsets.

It has one kind of space and of quotation mark, no line breaks, and none of Markdown's marks or
Unicode's invisible characters. So the way a text was saved cannot change its analysis.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rhetra.text.blocks import Block

_BLOCK_MARK = re.compile(
    r"\ufeff?(?:>\s*)*(?:(?:#{1,6}|[-*+•‣◦▪]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?)?"
)
_QUOTE_MARK = re.compile(r"(?<=[\r\n])[ \t]*>[> \t]*")
_INLINE_MARKS = (
    re.compile(r"(!?\[)[^\[\]]{1,300}(\]\([^()\s]{1,2000}\))"),
    re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*])[^*]{1,500}(?<=\S)(\1)(?![\w*])"),
    re.compile(r"(?<!\w)(_{1,3})(?=[^\s_])[^_]{1,500}(?<=\S)(\1)(?!\w)"),
    re.compile(r"(\x1b\[)([\d;]{0,30}m)"),  # a terminal's colours, in text that was piped in
    re.compile(r"(?<!`)(`)[^`]{1,300}(`)(?!`)"),
)
# Wrapping may break a line after a hyphen, so a space there must make no difference.
_SPACE_AFTER_HYPHEN = re.compile(r"(?<=[^\W\d_]{2}-)\s+(?=[^\W\d_]-?[^\W\d_])|(?<=\u00ad)\s+")
# Chinese and Japanese have no spaces, though their treebanks put them between words.
_UNSPACED = r"[\u3001-\u9fff\uff01-\uff65]"
_SPACE_IN_UNSPACED = re.compile(rf"(?<={_UNSPACED})\s+|(?<!\s)\s+(?={_UNSPACED})")
_WORD = re.compile(r"\S+")
_PLAIN = str.maketrans("‘’‚‛“”„‟‐‑", "''''\"\"\"\"--")
_INVISIBLE = ("Cc", "Cf", "Cs")


class NormalForm(NamedTuple):
    text: str
    offsets: list[int]
    """For each character, the input's offset at which a unit that began with it would start."""


def normal_form(text: str, block: Block) -> NormalForm:
    """The normal form of one paragraph; never empty."""
    source = text[block.start : block.end]
    hidden = _hidden_positions(source)
    gaps = (_SPACE_AFTER_HYPHEN,) if source.isascii() else (_SPACE_AFTER_HYPHEN, _SPACE_IN_UNSPACED)
    glued = {match.end() for pattern in gaps for match in pattern.finditer(source)}
    pieces: list[str] = []
    offsets: list[int] = []
    for match in _WORD.finditer(source):
        word, start = match.group(), block.start + match.start()
        is_marked = hidden and not hidden.isdisjoint(range(*match.span()))
        if word.isascii() and word.isprintable() and not is_marked:
            places = list(range(start, start + len(word)))
        else:
            characters = list(_visible_characters(source, *match.span(), hidden))
            if not characters:
                continue
            word = "".join(character for character, _ in characters)
            places = [block.start + place for _, place in characters]
            places = [start if place == places[0] else place for place in places]
        if pieces and match.start() not in glued:
            pieces.append(" ")
            offsets.append(start)
        pieces.append(word)
        offsets.extend(places)
    if not pieces:
        return NormalForm("-", [block.start])
    return NormalForm("".join(pieces), [block.start if o == offsets[0] else o for o in offsets])


def _hidden_positions(source: str) -> set[int]:
    marks = [match.span() for match in _QUOTE_MARK.finditer(source)]
    if opening := _BLOCK_MARK.match(source):
        marks.append(opening.span())
    for pattern in _INLINE_MARKS:
        marks.extend(match.span(group) for match in pattern.finditer(source) for group in (1, 2))
    return {position for start, end in marks for position in range(start, end)}


def _visible_characters(
    source: str, start: int, end: int, hidden: set[int]
) -> Iterator[tuple[str, int]]:
    """A word's normalised characters. A letter and its accents share the letter's position."""
    position = start
    while position < end:
        stop = position + 1
        if position not in hidden and unicodedata.category(source[position]) not in _INVISIBLE:
            while stop < end and unicodedata.category(source[stop]).startswith("M"):
                stop += 1
            cluster = unicodedata.normalize("NFKC", source[position:stop]).translate(_PLAIN)
            yield from ((character, position) for character in cluster if not character.isspace())
        position = stop
