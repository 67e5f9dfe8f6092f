"""A text's words and punctuation marks, as the heads for signals and titles read them."""

import re
import sys
import unicodedata
from array import array
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats, Ints
from rhetra.span import Span
from rhetra.text.normal_form import NormalForm

# As in GUM, "don't" and "it's" are two words each.
_WORD = re.compile(
    r"\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b"
    r"|(?:[^\W\d]\.){2,6}|\d+(?:[.,:]\d+)+|\w+(?:-\w+)*|-{2,}|\.{2,}|\S",
    re.IGNORECASE,
)
_QUOTES = {"'": "‘’‚‛", '"': "“”„‟"}

Graph = Callable[[Mapping[str, Any]], dict[str, Any]]
"""A part of a head, from named arrays to named arrays."""


class Words:
    """Found in the normal form, so that markup and wrapping make no difference to them."""

    def __init__(self) -> None:
        self.spellings: list[str] = []
        """In lower case."""
        self._offsets = array("q")

    def add(self, paragraph: NormalForm) -> None:
        offsets = paragraph.offsets
        for word in _WORD.finditer(paragraph.text):
            self.spellings.append(sys.intern(word[0].lower()))
            self._offsets.extend((offsets[word.start()], offsets[word.end() - 1]))

    @property
    def offsets(self) -> Ints:
        """[words, 2]: where each word's first and last character are in the input."""
        return np.frombuffer(self._offsets, dtype=np.int64).reshape(-1, 2)

    def span(self, text: str, first: int, last: int) -> Span:
        """From one word to another, without the markup before them."""
        start, end = self._start(text, first), self._offsets[2 * last + 1] + 1
        if end - 1 == self._offsets[2 * last]:  # a word of one character
            end = self._start(text, last) + 1
        while end < len(text) and unicodedata.combining(text[end]):
            end += 1
        return Span(start, end, text[start:end])

    def _start(self, text: str, index: int) -> int:
        """A word's offset is that of the marks before it, such as `**` or a list's number."""
        start, initial = self._offsets[2 * index], self.spellings[index][0]
        if text[start].lower() == initial:
            return start
        last = self._offsets[2 * index + 1]
        if last == start:
            last = self._offsets[2 * index + 2] if index + 1 < len(self.spellings) else len(text)
        forms = initial + _QUOTES.get(initial, "")
        return next((at for at in range(start, last) if text[at].lower() in forms), start)


class WindowWords(NamedTuple):
    """The words that start in one of the encoder's windows."""

    first: int
    """The index of the first of them among the text's."""
    spellings: list[str]
    vectors: Floats
    """[words, width]"""

    def inputs(self, vocabulary: Mapping[str, int]) -> dict[str, Any]:
        """What a head reads. A word that it does not know has the id 0."""
        ids = [vocabulary.get(spelling, 0) for spelling in self.spellings]
        return {"vectors": self.vectors, "ids": np.array(ids, dtype=np.int64)}


class WordPooler:
    """Gives a word the mean of its first and its last token's vector."""

    def __init__(self, words: Words, token_offsets: Ints) -> None:
        self._spellings = words.spellings
        self._tokens = np.searchsorted(token_offsets, words.offsets, side="right") - 1
        self._first_tokens = self._tokens[:, 0].copy()

    def pool(self, first_token: int, vectors: Floats) -> WindowWords:
        """`vectors` are those of a window's own tokens."""
        edges = [first_token, first_token + len(vectors)]
        first, stop = np.searchsorted(self._first_tokens, edges).tolist()
        rows = np.minimum(self._tokens[first:stop] - first_token, len(vectors) - 1)
        pooled = vectors[rows[:, 0]]
        split = np.flatnonzero(rows[:, 0] != rows[:, 1])
        pooled[split] = (pooled[split] + vectors[rows[split, 1]]) / 2
        return WindowWords(first, self._spellings[first:stop], pooled)


def numbered(names: list[str]) -> dict[str, int]:
    """Ids from 1, since 0 stands for every other name."""
    return {name: number for number, name in enumerate(names, start=1)}
