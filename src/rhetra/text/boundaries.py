"""Where a unit may start, and the few places where one must. The model decides the rest."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from rhetra._helpers.scripts import (
    CJK,
    CLOSING_BRACKETS,
    HAN,
    HIRAGANA,
    KATAKANA,
    OPENING_BRACKETS,
    SURE_STOPS,
    has_unspaced_script,
)
from rhetra.text.abbreviations import (
    LOOK_BACK,
    MAY_BE_LAST,
    NEVER_LAST,
    NUMBER_SIGN,
    goes_on_in_another_language,
    is_tied_across_stop,
)
from rhetra.text.glued_stops import find_glued_stops
from rhetra.text.inline_lists import find_inline_items

_CLOSERS = rf"[\"')\]»{CLOSING_BRACKETS}]*"
_STOP = re.compile(rf"[.!?{SURE_STOPS}]{_CLOSERS} $|[。!?]{_CLOSERS}$")
_GOES_ON = re.compile(r"[a-z\d,;&]|[(\[]\d")
_ADDRESS = re.compile(r"://|www\.|\w@\w")
_TRAILING = re.compile(
    rf"[.,;:!?)\]}}%»«›‹]{{0,39}}[.,;:!?)\]}}%»›](?: |$)|[、،؛{SURE_STOPS}{CLOSING_BRACKETS}]"
)
_INSIDE_UNSPACED_WORD = re.compile(
    r"[,.;:!?)\]}%・·ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ]|(?<=[(\[{・·])"
    rf"|(?<=[{HAN}{KATAKANA}])[{HIRAGANA}]"  # a particle, or a word's ending
    rf"|(?<=[{KATAKANA}])[{KATAKANA}]|(?<=—)—|(?<=\d)\d|(?<=\d[.:])\d|(?<=\d,)\d{{3}}(?!\d|年)"
)
_UNSPACED_AHEAD = re.compile(rf"\d{{1,4}}[{CJK}]")
# Persian, Arabic and Hindi are often typed with no space after a mark.
_GLUED_UNCASED = re.compile(
    rf"(?<=[{SURE_STOPS}])[^\W\d_]|(?<=[\u0620-\u06ff]{{2}}[.!])[\u0620-\u06ff]{{2}}"
    r"|(?<=[\u0900-\u0dff][?!])[^\W\d_]"
)
_BETWEEN_PLAIN_WORDS = re.compile(r"(?<=[^.«‹] )[A-Za-z]")
_ELLIPSES = ("... ", ". . . ")
_LONGEST_ADDRESS = 300


class Boundary(IntEnum):
    """The largest unit that starts, or may start, at a place."""

    NONE = 0
    EDU = 1
    SENTENCE = 2
    PARAGRAPH = 3


class SpecialPlaces(NamedTuple):
    """Places that take more than their neighbourhood to judge, by position in the paragraph."""

    allowed: dict[int, Boundary]
    """The largest unit that may start there, which overrules `largest_unit_at`."""
    sure_sentences: set[int]
    """A sentence starts there, whatever the model says."""


def special_places(paragraph: str) -> SpecialPlaces:
    """Where a stop lacks its space, and where a list's items run on in one paragraph."""
    places = SpecialPlaces({}, set())
    for stop in find_glued_stops(paragraph):
        # The normal form has put a space at the sure ones.
        if not stop.is_sure and not _ends_in_abbreviation(paragraph, stop.position):
            places.allowed[stop.position] = Boundary.SENTENCE
    items = list(find_inline_items(paragraph))
    for item in items:
        if item.is_sentence:
            places.allowed[item.start] = Boundary.SENTENCE
            places.sure_sentences.add(item.start)
    for item in items:  # a marker stays with its item
        for position in range(item.start + 1, item.words_start + 1):
            places.allowed[position] = Boundary.NONE
            places.sure_sentences.discard(position)
    return places


def largest_unit_at(text: str, position: int) -> Boundary:
    """The largest unit that may start at a position inside a paragraph's normal form."""
    if _BETWEEN_PLAIN_WORDS.match(text, position):  # most places, so worth a short cut
        return Boundary.SENTENCE
    before = text[max(0, position - LOOK_BACK) : position]
    if unicodedata.category(text[position]).startswith("M") or _TRAILING.match(text, position):
        return Boundary.NONE
    if not before.endswith(" "):
        return _largest_unit_within_word(text, position)
    if before.endswith((" « ", " ‹ ")) or before in ("« ", "‹ "):  # French spaces its guillemets
        return Boundary.NONE
    if before.endswith(_ELLIPSES) and text[position].islower():  # a pause, or words left out
        return Boundary.EDU
    if before.endswith(". "):
        if NEVER_LAST.search(before):
            return Boundary.EDU if before.endswith(("e.g. ", "i.e. ")) else Boundary.NONE
        if is_tied_across_stop(text, position):
            return Boundary.NONE
        if NUMBER_SIGN.search(before) and text[position].isdigit():
            return Boundary.NONE
        if MAY_BE_LAST.search(before) and _GOES_ON.match(text, position):
            return Boundary.EDU
        if goes_on_in_another_language(before, text[position]):
            return Boundary.EDU
    return Boundary.SENTENCE


def looks_like_sentence_start(text: str, position: int) -> bool:
    """A guess from punctuation alone, for cutting windows before the model has run."""
    if text[position].islower():
        return False
    before = text[max(0, position - LOOK_BACK) : position]
    return bool(_STOP.search(before) and not MAY_BE_LAST.search(before))


def _ends_in_abbreviation(text: str, position: int) -> bool:
    before = text[max(0, position - LOOK_BACK) : position] + " "
    return bool(NEVER_LAST.search(before) or MAY_BE_LAST.search(before))


def _largest_unit_within_word(text: str, position: int) -> Boundary:
    """Where there is no space, only a dash, a bracket or a pause mark can part two EDUs."""
    left, right = text[position - 1], text[position]
    # Up to two punctuation marks may lie between such a script and a digit or a Latin letter.
    near = left if left.isalnum() else text[max(0, position - 3) : position]
    if has_unspaced_script(near + right) or (
        left in ",:)]" and _UNSPACED_AHEAD.match(text, position)
    ):
        if left in OPENING_BRACKETS or _INSIDE_UNSPACED_WORD.match(text, position):
            return Boundary.NONE
        return Boundary.EDU if left in ",、" else Boundary.SENTENCE
    if _GLUED_UNCASED.match(text, position):
        return Boundary.SENTENCE
    if _ADDRESS.search(text[max(0, position - _LONGEST_ADDRESS) : position].rpartition(" ")[2]):
        return Boundary.NONE
    after_dash = left in "—–" or text.endswith(("--", "..."), 0, position)
    if (left.isdigit() and right in "–") or (left in "–" and right.isdigit()):
        return Boundary.NONE
    if after_dash or right in "—–([" or text.startswith("--", position):
        return Boundary.EDU
    return Boundary.EDU if left in ",;:)]،؛" and right.isalpha() else Boundary.NONE
