"""Words to fragments: what lies between two words, and which marks are raised or drawn."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from rhetra.inputs.extraction.markdown import SUPERSCRIPTS, visible
from rhetra.inputs.extraction.pdf.geometry import Fragment, common_style, share_baseline

# In ems. A space is at most 0.6, in a typewriter's font; TeX and browsers put 1 between columns.
_WIDE_GAP = 0.8
_NARROWEST_SPACE = 0.15
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_SYMBOL_FONT_BULLET = re.compile(r"^[\uf000-\uf0ff\x7f\x95](?= |$)")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([aeiouyıAEIOUnczCZ])")


class Word(NamedTuple):
    """One word on a page, before it is joined to its neighbours."""

    fragment: Fragment
    space_before: str
    """As PDFium gives it; that has a line break around a raised mark too."""


class Drawings(NamedTuple):
    """The shapes on a page that bear on its text."""

    bullets: list[tuple[float, float]]
    """The middle of each small dot or square: its distance down, and then across."""
    rules: list[tuple[float, float, float]]
    """Each upright line's distance across, top and bottom."""

    def add(self, left: float, top: float, right: float, bottom: float) -> None:
        width, height = right - left, bottom - top
        if 2 < width < 8 and abs(width - height) < 0.5:
            self.bullets.append(((top + bottom) / 2, (left + right) / 2))
        elif width < 3 and height > 6:
            self.rules.append(((left + right) / 2, top, bottom))


def join_words(words: Sequence[Word], drawings: Drawings) -> list[Fragment]:
    drawings.bullets.sort()
    drawings.rules.sort()
    runs: list[list[Word]] = []
    largest = None  # word of the last run, whose baseline is the line's
    for word in words:
        fragment = word.fragment
        if runs and _is_drop_capital(runs[-1], fragment):
            capital = runs.pop()[0].fragment
            fragment.text, fragment.left = capital.text + fragment.text, capital.left
            largest = None
        if largest is None or not _goes_on(runs[-1][-1].fragment, largest, fragment, drawings):
            runs.append([])
            largest = fragment
        elif fragment.style.size >= largest.style.size:
            largest = fragment
        runs[-1].append(word)
    fragments = [_joined(run, order) for order, run in enumerate(runs)]
    for fragment in fragments:
        if _has_drawn_bullet(fragment, drawings):
            fragment.text = f"• {fragment.text}"
            fragment.left -= fragment.style.size
    return [fragment for fragment in fragments if fragment.text]


def _is_drop_capital(run: Sequence[Word], following: Fragment) -> bool:
    capital = run[0].fragment
    return (
        len(run) == len(capital.text) == 1
        and capital.text.isupper()
        and capital.style.size > 2 * following.style.size
        and abs(following.left - capital.right) < following.style.size
        and 0 <= capital.baseline - following.baseline < capital.style.size
    )


def _gap(one: Fragment, other: Fragment) -> float:
    """In either direction, since a line may have words that are written leftwards."""
    return max(other.left - one.right, one.left - other.right)


def _goes_on(last: Fragment, largest: Fragment, word: Fragment, drawings: Drawings) -> bool:
    size = max(largest.style.size, word.style.size)
    if not share_baseline(largest, word) or _gap(last, word) > _WIDE_GAP * size:
        return False
    first = bisect_left(drawings.rules, (last.right,))
    between = drawings.rules[first : bisect_left(drawings.rules, (word.left,))]
    return not any(top < word.baseline - size / 3 < bottom for _, top, bottom in between)


def _joined(run: Sequence[Word], order: int) -> Fragment:
    words = [word.fragment for word in run]
    style = common_style(words)
    baseline = next(word.baseline for word in words if word.style.size == style.size)
    pieces = []
    for index, (word, space) in enumerate(run):
        is_apart = index and _gap(words[index - 1], word) > _NARROWEST_SPACE * style.size
        if is_apart or space.strip("\r\n"):
            pieces.append(" ")
        is_raised = word.style.size < style.size and word.baseline < baseline - 0.2 * style.size
        is_number = word.text.isdecimal()
        pieces.append(word.text.translate(SUPERSCRIPTS) if is_raised and is_number else word.text)
    left, right = min(word.left for word in words), max(word.right for word in words)
    text = _cleaned("".join(pieces).strip())
    return Fragment(text, left, right, baseline, style, order, words[0].is_artifact)


def _cleaned(text: str) -> str:
    text = _SYMBOL_FONT_BULLET.sub("•", re.sub(r"\x02|[\xad‐]$", "-", text))
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match.group()), text)
        text = _LOOSE_ACCENT.sub(_accented, text)
    return visible(text).strip()


def _accented(match: re.Match[str]) -> str:
    """TeX draws an accent and then the letter under it."""
    accent, letter = match.groups()
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])


def _has_drawn_bullet(fragment: Fragment, drawings: Drawings) -> bool:
    size = fragment.style.size
    first = bisect_left(drawings.bullets, (fragment.baseline - 0.6 * size,))
    level = drawings.bullets[first : bisect_left(drawings.bullets, (fragment.baseline,))]
    return any(0.3 * size < fragment.left - across < 1.6 * size for _, across in level)
