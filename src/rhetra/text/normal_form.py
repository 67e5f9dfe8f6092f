"""The text that the model reads, with a map back to the input's offsets.

It has one kind of space and of quotation mark, no line breaks, and none of markup's marks or
Unicode's invisible characters. So the way a text was saved cannot change its analysis.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rhetra._helpers.scripts import CJK
from rhetra.text.blocks import BULLETS, Block
from rhetra.text.glued_stops import find_glued_stops
from rhetra.text.markup.titles import ROLE
from rhetra.text.markup.wiki import WIKI_HEADING
from rhetra.text.positions import without_spaces

_BLOCK_MARK = re.compile(
    rf"\ufeff?(?:>\s*)*(?:(?:#{{1,6}}|[-*+{BULLETS}]|\d{{1,3}}[.)])\s+(?:\[[ xX]\]\s+)?)?"
)
_ADORNMENT_LINE = re.compile(r"\A([^\w\s])\1+(?=[ \t]*[\r\n])|(?<=\s)([^\w\s])\2+\Z")
_QUOTE_MARK = re.compile(r"(?<=[\r\n])[ \t]*>[> \t]*")
# In each pattern, the groups are the marks.
_PAIRED_MARKS = (
    re.compile(r"(!?\[)[^\[\]]{1,300}(\]\([^()\s]{1,2000}\))"),
    re.compile(
        rf"(?<![^\W{CJK}])(?<!\*)(\*{{1,3}})(?=[^\s*])[^*]{{1,500}}(?<=\S)(\1)(?![^\W{CJK}]|\*)"
    ),
    re.compile(r"(?<!\w)(_{1,3})(?=[^\s_])[^_]{1,500}(?<=\S)(\1)(?!\w)"),
    re.compile(r"(\x1b\[)([\d;]{0,30}m)"),  # a terminal's colours, in text that was piped in
    re.compile(r"(?<!`)(``?)[^`]{1,300}(\1)(?!`)"),
    ROLE,
)
_INLINE_MARKS = (
    *_PAIRED_MARKS,
    re.compile(r"(\s<[^<>`\s]{1,2000}>`_{0,2})|`(?<=\w`)(__?)(?!\w)"),  # `a link <target>`_
    re.compile(r"^(\.\. )[\w:-]{1,40}:(:)|(?<=\w:)(:)\Z"),  # ".. note::", and a lead-in's "::"
)
# Wrapping may break a line after a hyphen, so a space there must make no difference.
_SPACE_AFTER_HYPHEN = re.compile(r"(?<=[^\W\d_]{2}-)\s+(?=[^\W\d_]-?[^\W\d_])|(?<=\u00ad)\s+")
_HYPHENATED = re.compile(r"(?<![^\W\d_])([^\W\d_]{2,30})([-‐])\s*(?=([^\W\d_]{2,30})(?!\w))")
# Chinese and Japanese have no spaces, though their treebanks put them between words.
_CJK = re.compile(f"[{CJK}]")
_SHARED_MARKS = "“”‘’…—·"
"""Marks that Chinese shares with the scripts that have spaces."""
_LEAST_CJK_SHARE = 1 / 3
"""Of a paragraph's characters, for it to count as Chinese or Japanese. A judgement."""
# Persian's half space. Encoders were trained with it, but it parts no words.
_HALF_SPACE = re.compile(r"(?<=[\u0620-\u06ff])\u200c(?=\u200c*[\u0620-\u06ff])")
_WORD = re.compile(r"\S+")
_PLAIN = str.maketrans("‘’‚‛“”„‟‐‑", "''''\"\"\"\"--")
_INVISIBLE = ("Cc", "Cf", "Cs")


IsOneWord = Callable[[str, str], bool]
"""Says whether two parts with a hyphen between them are better read as one word."""


class NormalForm(NamedTuple):
    """A paragraph as the model reads it."""

    text: str
    offsets: list[int]
    """For each character, the input's offset at which a unit that began with it would start."""


def normal_form(text: str, block: Block, is_one_word: IsOneWord | None = None) -> NormalForm:
    """The normal form of one paragraph; never empty."""
    source = text[block.start : block.end]
    hidden = _hidden_positions(source)
    if block.kind == "heading":
        hidden.update(_heading_marks(source))
    if is_one_word is not None:
        hidden.update(_needless_hyphens(source, is_one_word))
    unspaced = {match.end() for match in _SPACE_AFTER_HYPHEN.finditer(source)}
    cjk_share = 0 if source.isascii() else _cjk_share(source)
    last = ""  # the previous word's last character, as it was typed
    pieces: list[str] = []
    offsets: list[int] = []
    for first, stop in _word_ranges(source):
        word, start = source[first:stop], block.start + first
        is_marked = hidden and not hidden.isdisjoint(range(first, stop))
        if word.isascii() and word.isprintable() and not is_marked:
            places = list(range(start, start + len(word)))
            seam, last = last + word[0], word[-1]
        else:
            characters = list(_visible_characters(source, first, stop, hidden))
            if not characters:
                continue
            word = "".join(character for character, _ in characters)
            seam, last = last + source[characters[0][1]], source[characters[-1][1]]
            places = [block.start + place for _, place in characters]
            places = [start if place == places[0] else place for place in places]
        if pieces and first not in unspaced and not (cjk_share and _is_seamless(seam, cjk_share)):
            pieces.append(" ")
            offsets.append(start)
        pieces.append(word)
        offsets.extend(places)
    if not pieces:
        return NormalForm("-", [block.start])
    if cjk_share:  # with no space before it, an opening mark would stay with the unit before
        offsets = _before_opening_marks(offsets, source, block.start)
    # The paragraph's first unit begins with the marks that are hidden before its first word.
    offsets = [block.start if offset == offsets[0] else offset for offset in offsets]
    return NormalForm("".join(pieces), offsets)


def _before_opening_marks(offsets: list[int], source: str, source_start: int) -> list[int]:
    marks = [mark.span(1) for kind in _PAIRED_MARKS for mark in kind.finditer(source)]
    starts = {source_start + end: source_start + start for start, end in marks}
    return [starts.get(offset, offset) for offset in offsets]


def _cjk_share(source: str) -> float:
    count = len(_CJK.findall(source))
    return count and count / len(without_spaces(source))


def _is_seamless(seam: str, cjk_share: float) -> bool:
    """Whether white space between these two characters is only a wrapped line's."""
    if _CJK.search(seam):
        return True
    return cjk_share > _LEAST_CJK_SHARE and any(mark in _SHARED_MARKS for mark in seam)


def _word_ranges(source: str) -> Iterator[tuple[int, int]]:
    """The runs between spaces, which are also cut where a space is missing after a stop."""
    cuts = [stop.position for stop in find_glued_stops(source) if stop.is_sure]
    for start, end in pairwise([0, *cuts, len(source)]):
        yield from (word.span() for word in _WORD.finditer(source, start, end))


def _needless_hyphens(source: str, is_one_word: IsOneWord) -> Iterator[int]:
    """As in "irri-gation". A line break after the hyphen is not asked for: wrapping moves those."""
    for match in _HYPHENATED.finditer(source):
        left, _, right = match.groups()
        if right.islower() and is_one_word(left, right):
            yield match.start(2)


def _heading_marks(source: str) -> Iterator[int]:
    """The positions of a heading's underline and overline, or of the equals signs around it."""
    for line in _ADORNMENT_LINE.finditer(source):
        yield from range(*line.span())
    if wiki := WIKI_HEADING.match(source):
        yield from (*range(*wiki.span(1)), *range(*wiki.span(3)))


def _hidden_positions(source: str) -> set[int]:
    marks = [match.span() for match in _QUOTE_MARK.finditer(source)]
    if opening := _BLOCK_MARK.match(source):
        marks.append(opening.span())
    for pattern in _INLINE_MARKS:
        groups = range(1, pattern.groups + 1)
        marks.extend(match.span(group) for match in pattern.finditer(source) for group in groups)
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
        elif _HALF_SPACE.match(source, position):
            yield source[position], position
        position = stop
