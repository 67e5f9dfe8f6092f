"""Where a unit may start. The model chooses among these places only."""

import re
import unicodedata
from enum import IntEnum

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
_LOOK_BACK = 24


class Boundary(IntEnum):
    """The largest unit that starts, or may start, at a place."""

    NONE = 0
    EDU = 1
    SENTENCE = 2
    PARAGRAPH = 3


def largest_unit_at(text: str, position: int) -> Boundary:
    """The largest unit that may start at a position inside a paragraph's normal form."""
    if _BETWEEN_PLAIN_WORDS.match(text, position):  # most places, so worth a short cut
        return Boundary.SENTENCE
    before = text[max(0, position - _LOOK_BACK) : position]
    if unicodedata.category(text[position]).startswith("M") or _TRAILING.match(text, position):
        return Boundary.NONE
    if not before.endswith(" "):
        return _largest_unit_within_word(text, position)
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


def _largest_unit_within_word(text: str, position: int) -> Boundary:
    left, right = text[position - 1], text[position]
    # Up to two punctuation marks may lie between such a script and a digit or a Latin letter.
    near = left if left.isalnum() else text[max(0, position - 3) : position]
    if any(map(_is_unspaced_script, near + right)):
        return Boundary.SENTENCE
    if _ADDRESS.search(text[max(0, position - 300) : position].rpartition(" ")[2]):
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
