"""Lists whose items run on in one paragraph: "1. Fill it 2. Boil it"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rhetra.text.abbreviations import is_tied_across_stop
from rhetra.text.blocks import BULLETS

_MARKER = re.compile(
    rf"(?<!\S)(?:[{BULLETS}]\s?)?(?P<open>\(?)(?P<label>\d{{1,2}}|[ivx]{{2,4}}|[a-zA-Z])"
    r"(?P<close>\.\)|[.)])\s+(?=\S)"
)
_BULLET = re.compile(rf"(?<!\S)[{BULLETS}]\s*(?=[^\s\d])")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_LEAD_IN = re.compile(r"[.!?:][\"'”’)]*$")
_BEFORE_A_VALUE = re.compile(r"(?:\b(?:of|to|at|by|is|are|was|than)|[=<>+–-])$")
_BEFORE_A_REFERENCE = re.compile(
    r"\b(?:(?:fig|eq|no)\.?|figure|table|equation|step|section|chapter|page|item|part|version"
    r"|number|level|line|phase|stage)$",
    re.IGNORECASE,
)
_COMMON_NOUN = re.compile(r"\b(?i:the|an?|each|every|this|that|your|my|our) (?:\w+ )?[a-z]+$")
_JOINER = re.compile(r"(?:[,;:]|\b(?:and|or))$")
_CAPITAL_AHEAD = re.compile(r"[\"'“‘*_\[]*(.)")
_LOOK_BACK = 40
"""The characters before a marker that are looked at: a few words."""


class InlineItem(NamedTuple):
    """An item's marker, by its positions in the paragraph."""

    start: int
    words_start: int
    is_sentence: bool
    """Whether the item begins with a capital and is not joined to what is before it."""


def find_inline_items(paragraph: str) -> Iterator[InlineItem]:
    """The items of each run of markers that count up by one, and a marker that opens the paragraph.

    Bullets count too, in a paragraph that opens with one.
    """
    markers = [marker for run in _runs(paragraph) for marker in run]
    if _BULLET.match(paragraph):
        markers += _BULLET.finditer(paragraph)
    for marker in markers:
        first = _CAPITAL_AHEAD.match(paragraph, marker.end())
        is_capital = first is not None and first.group(1).isupper()
        is_joined = _JOINER.search(_before(marker)) is not None
        yield InlineItem(marker.start(), marker.end(), is_capital and not is_joined)


def _runs(paragraph: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = []
    awaited: dict[tuple[str, str, str], list[re.Match[str]]] = {}  # by the next marker's parts
    for marker in _MARKER.finditer(paragraph):
        opening, label, closing = marker.group("open", "label", "close")
        if _is_no_marker(marker):
            continue
        run = awaited.pop((opening, label, closing), None)
        if run is None and _may_open_a_list(marker):
            run = []
            runs.append(run)
        if run is not None:
            run.append(marker)
            awaited[opening, _next_label(label, is_first=len(run) == 1), closing] = run
    return [run for run in runs if len(run) > 1 or run[0].start() == 0]


def _is_no_marker(marker: re.Match[str]) -> bool:
    before = _before(marker)
    if marker["close"] == "." and _is_ordinal(marker):
        return True
    if marker["close"] == ".":  # a capital with a stop is an initial
        return bool(marker["open"]) or marker["label"].isupper() or _takes_a_number(before)
    if marker["open"]:
        return _takes_a_number(before)
    return before.rfind("(") > before.rfind(")")  # the bracket closes an aside


def _is_ordinal(marker: re.Match[str]) -> bool:
    before = " ".join([*_before(marker).split(), marker["label"] + ". "])
    after = marker.string[marker.end() : marker.end() + _LOOK_BACK]
    return is_tied_across_stop(before + " ".join(after.split()), len(before))


def _takes_a_number(words: str) -> bool:
    """As "a factor of" and "see table" do, but not "wipe the table"."""
    if _BEFORE_A_VALUE.search(words):
        return True
    return bool(_BEFORE_A_REFERENCE.search(words)) and not _COMMON_NOUN.search(words)


def _may_open_a_list(marker: re.Match[str]) -> bool:
    if marker.start() == 0:
        return True
    if marker["label"] not in ("1", "a", "A", "i"):
        return False
    is_unmistakable = not marker["open"] and marker["close"] != "."
    return is_unmistakable or _LEAD_IN.search(_before(marker)) is not None


def _next_label(label: str, is_first: bool) -> str:
    if label.isdigit():
        return str(int(label) + 1)
    if label in _ROMAN[:-1] and (is_first or len(label) > 1 or label == "v"):
        return _ROMAN[_ROMAN.index(label) + 1]
    return chr(ord(label[-1]) + 1)


def _before(marker: re.Match[str]) -> str:
    return marker.string[max(0, marker.start() - _LOOK_BACK) : marker.start()].rstrip()
