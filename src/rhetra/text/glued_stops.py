"""Sentences with no space after their stop, as scraped and hastily typed texts have them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

_WORD = re.compile(r"\S+")
_CODE_SPAN = re.compile(r"``[^`]{1,300}``|`[^`]{1,300}`")
_GLUED = regex.compile(
    r"(?<=\p{Ll}\p{Ll}|\p{Lu}\p{Lu}|[\d,.]\d\d|[%)\]”’])(?P<stop>[.!?])[”’)\]]*(?P<quote>\"?)"
    r"(?=[“‘]?(?P<word>\p{Lu}\p{Ll}++|[AI])(?:['’]\p{Ll}+)?(?:[-,!?]|\.?(?:\s|$)))"
)
_NAME_SIGN = re.compile(r"[/\\@_=<>{}]|www\.|\w\(|(?<![^\W\d])[^\W\d]+\.[a-z]+\.")
_FOLLOWING = re.compile(r"\s+([\w']+)(?:,?\s+\w|\.)")

# Function words begin sentences. Those that programs use for names ("Is", "Once") are left out.
_OPENER_LIST = """
A About After Also Although An And Are At Because Before But By Can Could Did Does Dr During Each
Even Every Everyone Everything For Had Has Have He Her Here His How However I If In It Its Many
Maybe Meanwhile Most Mr Mrs Ms My No Nobody Not Nothing On Our Perhaps Please She Since So Some
Someone Something Thank Thanks That The Their There Therefore These They This Those Though Thus To
Today Unfortunately Was We Were What When Where Which While Who Why Will With Would Yes Yet You Your
"""
_OPENERS = frozenset(_OPENER_LIST.split())
# After "os.Path" these go on with a sentence more often than they are the second word of one.
_AFTER_NAME_LIST = """
and as at but by class for from function if in instance instances instead interface into method
module object objects of on or package that to type value values when which with
"""
_AFTER_NAME = frozenset(_AFTER_NAME_LIST.split())


class GluedStop(NamedTuple):
    """A place directly after a stop, where a capital letter follows."""

    position: int
    is_sure: bool
    """Whether a space is plainly missing. If not, the word may be a name such as `os.Path`."""


def find_glued_stops(paragraph: str) -> Iterator[GluedStop]:
    """The places in order, but none in an address, a path, a long dotted name or inline code."""
    if not _GLUED.search(paragraph):
        return
    prose = _CODE_SPAN.sub(lambda code: "_" * len(code.group()), paragraph)
    quotes = counted = 0
    for word in _WORD.finditer(prose):
        matches = list(_GLUED.finditer(word.group()))
        if not matches or _NAME_SIGN.search(word.group()):
            continue
        for match in matches:
            position = word.start() + match.end()
            quotes += prose.count('"', counted, position)
            counted = position
            if match["quote"] and quotes % 2:  # it opens a quotation, so it goes with what follows
                position -= 1
            after = _FOLLOWING.match(prose, word.end())
            if match["stop"] != "." or match["word"] in _OPENERS:
                yield GluedStop(position, is_sure=True)
            elif after is not None and after.group(1) not in _AFTER_NAME:
                yield GluedStop(position, is_sure=False)
