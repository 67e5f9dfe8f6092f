"""Text with its place on a page. Lengths are in points, and `baseline` grows down the page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rhetra._helpers.scripts import CLOSING_BRACKETS, SURE_STOPS

UNSPACED_SCRIPT = re.compile(r"[\u3000-\u9fff\uff01-\uff65]")
_SENTENCE_END = re.compile(rf"[.!?:！？：{SURE_STOPS}][\"'”’»)\]{CLOSING_BRACKETS}⁰¹²³⁴⁵⁶⁷⁸⁹*†‡]*$")


class Style(NamedTuple):
    """What the reader sees of a font."""

    size: float
    bold: bool
    monospaced: bool


@dataclass(slots=True)
class Fragment:
    """Words on one baseline with no wide gap: a line of a column, or of a table's cell."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    order: int
    """Its rank in the order of drawing, which is often, but not always, the order of reading."""
    is_artifact: bool = False
    """Whether the file itself marks it as no part of the content."""


class Page(NamedTuple):
    """The text that a page draws, in no order yet."""

    fragments: list[Fragment]
    height: float
    has_picture: bool


@dataclass(slots=True)
class PrintedLine:
    """The fragments that share a baseline, from left to right."""

    fragments: list[Fragment]
    text: str
    left: float
    right: float
    baseline: float
    style: Style


def group_lines(fragments: Iterable[Fragment]) -> list[PrintedLine]:
    """The lines of some fragments, from the top down."""
    groups: list[list[Fragment]] = []
    longest: Fragment | None = None  # of the last group; the others may be raised or lowered
    for fragment in sorted(fragments, key=lambda fragment: fragment.baseline):
        if longest is None or not share_baseline(longest, fragment):
            groups.append([])
            longest = fragment
        elif len(fragment.text) > len(longest.text):
            longest = fragment
        groups[-1].append(fragment)
    return [_line(sorted(group, key=lambda fragment: fragment.left)) for group in groups]


def share_baseline(one: Fragment, other: Fragment) -> bool:
    smaller, larger = sorted((one.style.size, other.style.size))
    distance = abs(one.baseline - other.baseline)
    if smaller < 0.85 * larger:  # it may be raised or lowered
        return distance < min(0.6 * larger, 0.9 * smaller)
    return distance < 0.4 * larger


def common_style(fragments: Sequence[Fragment]) -> Style:
    """The size of most of the text, which is bold or monospaced only if nearly all of it is."""
    if len(fragments) == 1:
        return fragments[0].style
    sizes: Counter[float] = Counter()
    letters = plain = proportional = 0
    for fragment in fragments:
        sizes[fragment.style.size] += len(fragment.text)
        letters += len(fragment.text)
        if not fragment.style.bold:
            plain += len(fragment.text)
        if not fragment.style.monospaced:
            proportional += len(fragment.text)
    return Style(sizes.most_common(1)[0][0], plain < 0.15 * letters, proportional < 0.05 * letters)


def is_same_size(one: Style, other: Style) -> bool:
    return abs(one.size - other.size) <= 0.06 * max(one.size, other.size)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-10:]) is not None


def _line(fragments: list[Fragment]) -> PrintedLine:
    return PrintedLine(
        fragments,
        " ".join(fragment.text for fragment in fragments),
        fragments[0].left,
        max(fragment.right for fragment in fragments),
        max(fragments, key=lambda fragment: len(fragment.text)).baseline,
        common_style(fragments),
    )
