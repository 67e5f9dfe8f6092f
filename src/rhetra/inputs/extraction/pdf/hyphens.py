"""Joining lines, where a hyphen at a line's end may split a word or belong to it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rhetra.inputs.extraction.markdown import PAGE_BREAK
from rhetra.inputs.extraction.pdf.geometry import UNSPACED_SCRIPT

_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]+-[^\W\d_]+))")
_LAST_WORD = re.compile(r"[^\W\d_]+(?=-$)")
_CUT_ADDRESS = re.compile(r"(?:https?:|www\.)\S*[/_=-]$|https?:$")
# English compounds that a short file may give no second example of.
_COMPOUND_STARTS = {"self", "well", "non", "cross", "half", "high", "low", "long", "third"}
_PREFIXES = {"under", "over", "inter", "with", "counter", "multi", "super", "trans", "fore"}
_COMPOUND_ENDS = {"based", "known", "term", "scale", "specific", "related", "level", "free", "up"}


class LineJoiner:
    """Decides each hyphen by how the rest of the file spells the word."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        cuts = []
        above = ""
        for line in map(str.lower, lines):
            words = _WORD.findall(line)
            if above.endswith("-"):
                cuts.append(_halves(above, line))
                words = words[1:]
            self._counts.update(words[:-1] if line.endswith("-") else words)
            if "-" in line:
                self._counts.update(_COMPOUND.findall(line))
            above = line
        split = sum(self._counts[head + tail] > 0 for head, tail in cuts if head and tail)
        compounds = sum(self._counts[f"{head}-{tail}"] > 0 for head, tail in cuts)
        # Word and browsers seldom split words: they break only at the hyphens that are there.
        self._splits_words = compounds < 2 + 4 * split

    def join(self, lines: Sequence[str], pages: Sequence[int] | None = None) -> str:
        """One text, with a mark wherever the lines' page changes."""
        pieces = list(lines[:1])
        for index in range(1, len(lines)):
            above, line = pieces.pop(), lines[index]
            page_breaks = PAGE_BREAK * (pages[index] - pages[index - 1]) if pages else ""
            pieces += [self._ending(above, line), page_breaks, line]
        return "".join(pieces)

    def _ending(self, above: str, line: str) -> str:
        """The line above, as it ends when this one follows."""
        if above.endswith("-") and above[-2:-1].strip():
            if re.match(r"(?:and|or|und|oder) ", line) and not self._is_known_whole(above, line):
                return f"{above} "  # as in "pre- and post-war"
            return above[:-1] if self._is_split_word(above, line) else above
        is_unspaced = UNSPACED_SCRIPT.match(above[-1]) and UNSPACED_SCRIPT.match(line)
        ends_in_dash = above[-1] in "—–" and above[-2:-1].strip()
        return above if is_unspaced or ends_in_dash or _CUT_ADDRESS.search(above) else f"{above} "

    def _is_known_whole(self, above: str, line: str) -> bool:
        head, tail = _halves(above, line)
        return self._counts[(head + tail).lower()] > 0

    def _is_split_word(self, above: str, line: str) -> bool:
        head, tail = _halves(above, line)
        if not head or not tail:
            return False
        whole = self._counts[(head + tail).lower()]
        hyphenated = self._counts[f"{head}-{tail}".lower()]
        if whole or hyphenated:
            return whole >= hyphenated
        if not self._splits_words:
            return False
        if len(head) == 1 or head.isupper() != tail.isupper() or tail.istitle():
            return False
        head, tail = head.lower(), tail.lower()
        is_in_compound = above[: -len(head) - 1].endswith("-") or line[len(tail) :].startswith("-")
        are_words = [len(half) > 2 and self._counts[half] > 0 for half in (head, tail)]
        if is_in_compound and (any(are_words) or len(head) == 2 == len(tail)):
            return False
        # A long second half is a word, unless it is an ending such as "ability" or "ization".
        has_long_tail = len(tail) > 6 and tail[0] not in "ai" and head not in _PREFIXES
        starts_compound = (head in _COMPOUND_STARTS and len(tail) > 3) or (
            are_words[0] and len(head) > 3 and has_long_tail
        )
        return not (all(are_words) or starts_compound or tail in _COMPOUND_ENDS)


def _halves(above: str, line: str) -> tuple[str, str]:
    head, tail = _LAST_WORD.search(above[-60:]), _WORD.match(line)
    return head.group() if head else "", tail.group() if tail else ""
