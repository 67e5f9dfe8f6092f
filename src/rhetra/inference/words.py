"""A text's words and punctuation marks, as the heads for signals and titles read them."""

import re
import sys
import unicodedata
from array import array
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats, Ints
from rhetra.span import Span
from rhetra.text.normal_form import NormalForm

# As in GUM, "don't" and "it's" are two words each.
_WORD = re.compile(
    r"(\w+(?= )"  # most words, and so tried first
    r"|\w+(?=[nN]'[tT]\b)|[nN]'[tT]\b|'(?<=\w')(?i:s|re|ve|ll|d|m)\b"
    r"|(?:[^\W\d]\.){2,6}|\d+(?:[.,:]\d+)+|\w+(?:-\w+)*|-{2,}|\.{2,}|\S) ?"
)
_QUOTES = {"'": "‘’‚‛", '"': "“”„‟"}

Graph = Callable[[Mapping[str, Any]], dict[str, Any]]
"""A part of a head, from named arrays to named arrays."""


class Words:
    """Found in the normal form, so that markup and wrapping make no difference to them."""

    def __init__(self) -> None:
        self.spellings: list[str] = []
        """In lower case."""
        self._firsts, self._lasts = array("q"), array("q")

    def add(self, paragraph: NormalForm) -> None:
        words, offsets = list(_WORD.finditer(paragraph.text)), paragraph.offsets
        self.spellings += [sys.intern(word[1].lower()) for word in words]
        self._firsts.extend([offsets[word.start()] for word in words])
        self._lasts.extend([offsets[word.end(1) - 1] for word in words])

    @cached_property
    def offsets(self) -> Ints:
        """[words, 2]: where each word's first and last character are. Add no more after this."""
        return np.stack([np.array(self._firsts), np.array(self._lasts)], axis=1)

    def span(self, text: str, first: int, last: int) -> Span:
        """From one word to another, without the markup before them."""
        start, end = self._start(text, first), self._lasts[last] + 1
        if end - 1 == self._firsts[last]:  # a word of one character
            end = self._start(text, last) + 1
        while end < len(text) and unicodedata.combining(text[end]):
            end += 1
        return Span(start, end, text[start:end])

    def _start(self, text: str, index: int) -> int:
        """A word's offset is that of the marks before it, such as `**` or a list's number."""
        start, initial = self._firsts[index], self.spellings[index][0]
        if text[start].lower() == initial:
            return start
        last = self._lasts[index]
        if last == start:
            last = self._firsts[index + 1] if index + 1 < len(self.spellings) else len(text)
        forms = initial + _QUOTES.get(initial, "")
        return next((at for at in range(start, last) if text[at].lower() in forms), start)


class WindowWords(NamedTuple):
    """The words that start in one of the encoder's windows."""

    first: int
    """The index of the first of them among the text's."""
    spellings: list[str]
    vectors: Floats
    """[tokens, width]"""
    tokens: Ints
    """[words, 2]: the rows of each word's first and last token."""

    def inputs(self, vocabulary: Mapping[str, int]) -> dict[str, Any]:
        """What a head reads. A word that it does not know has the id 0."""
        ids = np.fromiter(map(vocabulary.get, self.spellings, repeat(0)), np.int64)
        return {"vectors": self.vectors, "tokens": self.tokens, "ids": ids}


class WordAligner:
    """Finds a window's words, and their tokens."""

    def __init__(self, words: Words, token_offsets: Ints) -> None:
        self._spellings = words.spellings
        self._tokens = np.searchsorted(token_offsets, words.offsets, side="right") - 1
        self._first_tokens = self._tokens[:, 0].copy()

    def align(self, first_token: int, vectors: Floats) -> WindowWords:
        """`vectors` are those of a window's own tokens."""
        edges = [first_token, first_token + len(vectors)]
        first, stop = np.searchsorted(self._first_tokens, edges).tolist()
        rows = np.minimum(self._tokens[first:stop] - first_token, len(vectors) - 1)
        return WindowWords(first, self._spellings[first:stop], vectors, rows)


def numbered(names: list[str]) -> dict[str, int]:
    """Ids from 1, since 0 stands for every other name."""
    return {name: number for number, name in enumerate(names, start=1)}
