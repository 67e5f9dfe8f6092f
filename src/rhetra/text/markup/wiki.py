"""Headings between equals signs, which plain-text exports of Wikipedia and other wikis keep."""

import re

from rhetra.text.markup.state import MarkupState

WIKI_HEADING = re.compile(r"\A\ufeff?(=(?: ?=){0,5}) ?(?=[^\s=])([^=\n]{0,159}[^\s=]) ?(\1)\Z")
"""The groups are the marks, the title and the marks again. Tokenised texts space the marks."""


def wiki_heading(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """A block rule for `== History ==`. The token's `markup` has a sign for each level."""
    match = WIKI_HEADING.match(state.text_of(start))
    if match is None or not any(map(str.isalnum, match.group(2))):
        return False
    marks = match.group(1).replace(" ", "")
    return state.add("wiki_heading", start, start + 1, content=match.group(2), markup=marks)
