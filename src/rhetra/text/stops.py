"""Sentence ends in the scripts that have stops of their own, and the quotations around them.

Positions are in a paragraph's normal form, where `！` is `!`, and `“` and `”` are both straight.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from rhetra._helpers.scripts import (
    CJK,
    CLOSING_BRACKETS,
    HIRAGANA,
    OPENING_BRACKETS,
    SURE_STOPS,
    has_unspaced_script,
)
from rhetra.text.normal_form import NormalForm

_GREEK = "\u0370-\u03ff\u1f00-\u1fff"
_INDIC_OR_ARABIC = "\u0600-\u06ff\u0900-\u0dff"
_OTHER_SCRIPT = re.compile(f"[{CJK}{_GREEK}{_INDIC_OR_ARABIC}{SURE_STOPS}]")
_OPENERS, _CLOSERS = "([«" + OPENING_BRACKETS, ")]»" + CLOSING_BRACKETS
_QUOTATION_OPENERS = "\"'«「『"
_MARK = re.compile(
    rf"(?P<stop>(?:[{SURE_STOPS}]|(?<=[{CJK}{_INDIC_OR_ARABIC}])[!?]"
    rf"|(?<=[{_GREEK}]{{2}});(?=[»\")]* [«\"]?[Ά-Ϋ]))[{SURE_STOPS}!?.]*)"
    rf"|[\"{re.escape(_OPENERS + _CLOSERS)}]|(?<![A-Za-z])'|'(?![A-Za-z])"
)
_NOT_AN_OPENING = re.compile(r"[ ,.;:!?)。、،]|\Z")
_WORDS = re.compile(rf"[{re.escape(_QUOTATION_OPENERS)}《¿¡]*[^\W_]")
_VERSE_NUMBER = re.compile(r"\d+ ?[।॥]")
# Japanese ties a quotation to its verb with these. The words left out begin sentences.
_QUOTATIVE = re.compile(
    "と(?!ても|ころ|にかく|もかく|きどき|きに|うとう|つぜん|りあえず|なり|はいえ)|って"
)
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_LEADS_IN = (":", ",", ": ")
_LONGEST_ASIDE = 200
"""Past this many characters, a bracket is taken to have been left open."""


class Place(Enum):
    """What the marks around a position say of it."""

    INSIDE_UNIT = auto()
    INSIDE_SENTENCE = auto()
    SENTENCE_START = auto()


def places_by_marks(normal: NormalForm, source: str) -> dict[int, Place]:
    """The positions that stops, quotation marks and brackets settle. English has none.

    `source` is the text that the normal form's offsets point into.
    """
    text = normal.text
    if text.isascii() or not _OTHER_SCRIPT.search(text):
        return {}
    partners = _partners(normal, source)
    places: dict[int, Place] = {}
    for position, opening in partners.items():
        inside = position + 1 if opening == position else position
        if inside < len(text) and has_unspaced_script(text[max(0, position - 2) : position + 3]):
            places[inside] = Place.INSIDE_UNIT
    asides = _asides(text, partners)
    for stop in _MARK.finditer(text):
        if stop["stop"] and stop.start() not in asides:
            places.update(_after_stop(text, stop, partners))
    return places


def _partners(normal: NormalForm, source: str) -> dict[int, int]:
    """For each bracket and quotation mark, where it was opened; -1 if it never was."""
    partners: dict[int, int] = {}
    still_open: dict[str, list[int]] = {opener: [] for opener in _OPENERS + "\"'"}
    for match in _MARK.finditer(normal.text):
        mark, position = match.group(), match.start()
        if match["stop"]:
            continue
        waiting = still_open[_OPENERS[_CLOSERS.index(mark)] if mark in _CLOSERS else mark]
        opens = mark in _OPENERS
        if mark in "\"'":
            opens = _opens(normal.text, position, source[normal.offsets[position]], bool(waiting))
            if opens:
                waiting.clear()  # a quotation of several paragraphs is opened anew in each
        if opens:
            waiting.append(position)
            partners[position] = position
        else:
            partners[position] = waiting.pop() if waiting else -1
    return partners


def _opens(text: str, position: int, typed: str, is_in_quotation: bool) -> bool:
    """Whether a quotation mark opens: by its neighbours, or else its shape, or else by counting."""
    if _NOT_AN_OPENING.match(text, position + 1):
        return False
    if position == 0 or text[position - 1] in ": ":
        return True
    return typed in "“‘" or (typed not in "”’" and not is_in_quotation)


def _asides(text: str, partners: dict[int, int]) -> set[int]:
    """The positions within brackets and titles, where a stop need not end the sentence."""
    return {
        inside
        for closing, opening in partners.items()
        if opening >= 0 and text[opening] not in _QUOTATION_OPENERS
        if closing - opening <= _LONGEST_ASIDE
        for inside in range(opening, closing)
    }


def _after_stop(
    text: str, stop: re.Match[str], partners: dict[int, int]
) -> Iterator[tuple[int, Place]]:
    """Nothing where the sentence may go on, as with a clause that says who spoke."""
    position, opening = stop.end(), None
    while partners.get(position, position) != position:  # a closing mark
        position, opening = position + 1, partners[position]
    position += text.startswith(" ", position)
    if _QUOTATIVE.match(text, position):
        if opening is not None:
            yield position, Place.INSIDE_SENTENCE
        return
    if not _WORDS.match(text, position) or _VERSE_NUMBER.match(text, position):
        return
    is_before_particle = _HIRAGANA.match(text, position) is not None
    if opening is None:
        is_sure = not is_before_particle or stop.group() == "。"
    else:
        is_led_in = text.endswith(_LEADS_IN, 0, max(0, opening)) and not is_before_particle
        is_sure = is_led_in or (text[position] in _QUOTATION_OPENERS and stop.group() == "。")
    if is_sure:
        yield position, Place.SENTENCE_START
