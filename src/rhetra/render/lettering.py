"""Measuring and wrapping text with no font at hand. Widths are near those of Arial."""

import re
import unicodedata
from collections import Counter
from functools import cache
from itertools import pairwise

from rhetra._helpers.scripts import CLOSING_BRACKETS, OPENING_BRACKETS
from rhetra.render.terminal import harmless
from rhetra.text.graphemes import cluster_ends

FONTS = ("Helvetica", "Arial", "Liberation Sans", "Arimo")

_WIDTH_CLASSES = {
    0.23: "ijl'’‘|",
    0.28: " ftI.,:;!/\\[]",
    0.34: 'r()-"“”`{}',
    0.5: "cksvxyzJ",
    0.56: "abdeghnopquL0123456789$#?_–",
    0.84: "mM%",
    0.73: "w",
    1.0: "W@—…",
}
_WIDTHS = {letter: width for width, letters in _WIDTH_CLASSES.items() for letter in letters}
_CLOSING = " ，。、；：！？）”’,.;:!?)%،؛؟・ー々ゃゅょっャュョッァィゥェォ" + CLOSING_BRACKETS
_OPENING = "（“‘(\u200d" + OPENING_BRACKETS
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def printable(text: str) -> str:
    """On one line, and with nothing that XML cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", harmless(text))


def text_width(text: str, size: float) -> float:
    return size * sum(map(_letter_width, text))


def is_right_to_left(text: str) -> bool:
    classes = Counter(map(unicodedata.bidirectional, text))
    return classes["R"] + classes["AL"] > classes["L"]


def unbreakable_runs(text: str) -> list[str]:
    """Words, each with the space after it; Chinese may break between any two characters."""
    runs: list[str] = []
    previous = " "
    for letter in printable(text):
        may_break = previous in " —/" or _is_wide(letter) or _is_wide(previous)
        clings = letter in _CLOSING or previous in _OPENING or not _letter_width(letter)
        if not runs or (may_break and not clings):
            runs.append("")
        runs[-1] += letter
        previous = letter
    return runs


def wrap(text: str, width: float, size: float) -> list[str]:
    lines, used = [""], 0.0
    for run in unbreakable_runs(text):
        for piece in _clusters(run) if text_width(run.rstrip(), size) > width else [run]:
            needed = text_width(piece.rstrip(), size)
            if lines[-1] and needed and used + needed > width:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += text_width(piece, size)
    return [line.rstrip() for line in lines]


def _clusters(run: str) -> list[str]:
    """Each letter with its marks."""
    return [run[start:end] for start, end in pairwise([0, *cluster_ends(run, 0, len(run))])]


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


@cache
def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf") or "\U0001f3fb" <= letter <= "\U0001f3ff":
        return 0
    if _is_wide(letter):
        return 1.25 if unicodedata.category(letter) == "So" else 1
    if unicodedata.bidirectional(letter) == "AL":
        return 0.52
    base = unicodedata.normalize("NFD", letter)[0]
    return _WIDTHS.get(base, 0.72 if letter.isupper() else 0.6)
