"""Splitting text into words, for the papers' models."""

import re

from rhetra.text.layout import Block
from rhetra.text.normal_form import normal_form

# Near enough to Universal Dependencies' English; in Chinese and Japanese, a character a word.
_UNSPACED = "\u3040-\u9fff"
_WORD = re.compile(
    rf"\d+(?:[.,:]\d+)+|(?:[^\W\d]\.){{2,}}|[a-z]+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b"
    rf"|[^\W{_UNSPACED}]+|\.{{2,}}|--+|\S",
    re.IGNORECASE,
)


def plain_text(text: str) -> str:
    """The text in the normal form that every model reads."""
    return normal_form(text, Block(0, len(text))).text


def split_words(text: str) -> list[str]:
    """Any text that is not blank has a word."""
    return _WORD.findall(plain_text(text))


def first_words(text: str, count: int) -> str:
    """The plain text, up to the end of that many words."""
    plain = plain_text(text)
    return plain[: [word.end() for word in _WORD.finditer(plain)][:count][-1]]
