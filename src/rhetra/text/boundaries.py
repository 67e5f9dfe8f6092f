"""Where a unit may start, and the few places where one must. The model decides the rest."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from rhetra.text.glued_stops import find_glued_stops
from rhetra.text.inline_lists import find_inline_items

_CLOSERS = r"[\"')\]]*"
_STOP = re.compile(rf"[.!?]{_CLOSERS} $|[。!?]{_CLOSERS}$")
_NEVER_LAST = re.compile(
    r"(?<![\w.])(?:Mrs?|Ms|Messrs|Dr|Prof|Rev|Hon|Sen|Rep|Gov|Gen|Lt|Col|Capt|Sgt|Mt"
    r"|[Ee]\.g|[Ii]\.e|[Cc]f|vs?|viz)\. $"
)
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:(?:[a-z]{1,2}\.){2,}|[b-hj-z]\.|(?:al|etc|approx|ca|figs?|tabs?|eqs?|sec|ch"
    r"|vols?|pp|ed|eds|ibid|inc|corp|co|ltd|bros|dept|univ|jr|sr|st|ave|blvd|rd|ft|oz|lbs?"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec)\.) $",
    re.IGNORECASE,
)
_NUMBER_SIGN = re.compile(r"(?<![\w.])(?:Nos?|Art)\. $")
_GOES_ON = re.compile(r"[a-z\d,;&]|[(\[]\d")
_ADDRESS = re.compile(r"://|www\.|\w@\w")
_TRAILING = re.compile(r"[.,;:!?)\]}%]{1,40}(?: |$)|[。、]")
_BETWEEN_PLAIN_WORDS = re.compile(r"(?<=[^.] )[A-Za-z]")
_ELLIPSES = ("... ", ". . . ")
_LOOK_BACK = 24
"""Enough characters for the longest abbreviation and the marks after it."""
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
    before = text[max(0, position - _LOOK_BACK) : position]
    if unicodedata.category(text[position]).startswith("M") or _TRAILING.match(text, position):
        return Boundary.NONE
    if not before.endswith(" "):
        return _largest_unit_within_word(text, position)
    if before.endswith(_ELLIPSES) and text[position].islower():  # a pause, or words left out
        return Boundary.EDU
    if before.endswith(". "):
        if _NEVER_LAST.search(before):
            return Boundary.EDU if before.endswith(("e.g. ", "i.e. ")) else Boundary.NONE
        if _NUMBER_SIGN.search(before) and text[position].isdigit():
            return Boundary.NONE
        if _ABBREVIATION.search(before) and _GOES_ON.match(text, position):
            return Boundary.EDU
    return Boundary.SENTENCE


def looks_like_sentence_start(text: str, position: int) -> bool:
    """A guess from punctuation alone, for cutting windows before the model has run."""
    if text[position].islower():
        return False
    before = text[max(0, position - _LOOK_BACK) : position]
    return bool(_STOP.search(before) and not _ABBREVIATION.search(before))


def _ends_in_abbreviation(text: str, position: int) -> bool:
    before = text[max(0, position - _LOOK_BACK) : position] + " "
    return bool(_NEVER_LAST.search(before) or _ABBREVIATION.search(before))


def _largest_unit_within_word(text: str, position: int) -> Boundary:
    """Where there is no space, only a dash, a bracket or a pause mark can part two EDUs."""
    left, right = text[position - 1], text[position]
    # Up to two punctuation marks may lie between such a script and a digit or a Latin letter.
    near = left if left.isalnum() else text[max(0, position - 3) : position]
    if any(map(_is_unspaced_script, near + right)):
        return Boundary.SENTENCE
    if _ADDRESS.search(text[max(0, position - _LONGEST_ADDRESS) : position].rpartition(" ")[2]):
        return Boundary.NONE
    after_dash = left in "—–" or text.endswith(("--", "..."), 0, position)
    if (left.isdigit() and right in "–") or (left in "–" and right.isdigit()):
        return Boundary.NONE
    if after_dash or right in "—–([" or text.startswith("--", position):
        return Boundary.EDU
    return Boundary.EDU if left in ",;:)]" and right.isalpha() else Boundary.NONE


def _is_unspaced_script(character: str) -> bool:
    """Thai, Chinese and Japanese, which have no spaces between their words."""
    return "\u0e00" <= character <= "\u0e7f" or "\u3000" <= character <= "\u9fff"
