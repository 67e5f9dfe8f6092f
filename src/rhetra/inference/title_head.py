"""Naming each topic chain by a phrase of its own.

One part of the head reads each window, and keeps the phrases that mention something. Another says
which mentions in a chain are of the same thing. The title is a noun phrase for the thing that the
most of the chain's sentences mention.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rhetra._helpers.content_words import content_words
from rhetra.document import Document, linked_groups
from rhetra.inference.arrays import Floats, Ints, sigmoid
from rhetra.inference.words import Graph, WindowWords, Words
from rhetra.span import Span

LONGEST = 8
"""A phrase's most words."""
# A phrase's logits: that it is a mention, that a noun heads it, and that its entity recurs nearby.
IS_MENTION, IS_NOMINAL, RECURS = 0, 1, 2
OVERLAPS = 4
RANKING_FEATURES = 10

_LEAST_LOGIT = -1.0
_MOST_MENTIONS = 64  # of a chain's, from its start; the work grows with their square
# The pronouns that `content_words` lets through.
_PRONOUNS = re.compile(
    r"(?:any|every|some)body|(?:our|your)selves|oneself|th(?:ee|ou|y)|y[ae]|em|'.*"
)


class Mentions(NamedTuple):
    """Phrases that may mention something, in text order."""

    words: Ints
    """[mentions, 2]: the first and the last word."""
    logits: Floats
    keys: Floats


class Choice(NamedTuple):
    """The phrases that might be a chain's title."""

    words: Ints
    features: Floats


@dataclass(frozen=True)
class TitleHead:
    """The head's two graphs, and the weights that rank a chain's phrases."""

    word_graph: Graph
    pair_graph: Graph
    vocabulary: Mapping[str, int]
    weights: tuple[float, ...]

    def read(self, window: WindowWords) -> Mentions:
        outputs = self.word_graph(window.inputs(self.vocabulary))
        firsts, more = np.nonzero(outputs["phrase_logits"][:, :, IS_MENTION] > _LEAST_LOGIT)
        fits = firsts + more < len(window.spellings)
        firsts, more = firsts[fits], more[fits]
        return Mentions(
            window.first + np.stack([firsts, firsts + more], axis=1),
            outputs["phrase_logits"][firsts, more],
            outputs["openings"][firsts] + outputs["closings"][firsts + more],
        )

    def titles(
        self, document: Document, words: Words, windows: Sequence[Mentions]
    ) -> tuple[Span, ...]:
        """A title for each of the document's chains that has a noun phrase."""
        weights = np.array(self.weights, dtype=np.float32)
        return tuple(
            words.span(document.text, *phrases[(features * weights).sum(axis=1).argmax()].tolist())
            for phrases, features in self.choices(document, words, windows)
            if len(phrases)
        )

    def choices(
        self, document: Document, words: Words, windows: Sequence[Mentions]
    ) -> list[Choice]:
        """One for each chain."""
        found = Mentions(*map(np.concatenate, zip(*windows, strict=True)))
        starts = [sentence.start for sentence in document.sentences or ()]
        offsets = words.offsets
        opening = np.searchsorted(starts, offsets[found.words[:, 0], 0], side="right") - 1
        closing = np.searchsorted(starts, offsets[found.words[:, 1], 1], side="right") - 1
        by_sentence: list[list[int]] = [[] for _ in starts]
        for row in np.flatnonzero(opening == closing).tolist():
            by_sentence[opening[row]].append(row)
        choices = []
        for group in linked_groups(document.links or ()):
            rows = [row for index in group for row in by_sentence[index]][:_MOST_MENTIONS]
            own = Mentions(*(column[rows] for column in found))
            choices.append(self._choice(own, np.searchsorted(group, opening[rows]), words))
        return choices

    def _choice(self, mentions: Mentions, sentences: Ints, words: Words) -> Choice:
        """`sentences` has each mention's, counted within the chain."""
        phrases = [words.spellings[first : last + 1] for first, last in mentions.words.tolist()]
        has_content = np.array([any(map(_stem, phrase)) for phrase in phrases], dtype=bool)
        named = np.flatnonzero(has_content & (mentions.logits[:, IS_NOMINAL] > 0))
        if not len(named):
            return Choice(mentions.words[named], np.zeros((0, RANKING_FEATURES), np.float32))
        inputs = {"keys": mentions.keys, "overlaps": overlaps(phrases)}
        same = sigmoid(self.pair_graph(inputs)["same"][named])
        same *= sigmoid(mentions.logits[:, IS_MENTION]) * (sentences[named, None] != sentences)
        sentence_starts = np.flatnonzero(np.diff(sentences, prepend=-1))
        by_sentence = np.maximum.reduceat(same, sentence_starts, axis=1)
        recurrence = by_sentence.sum(axis=1)
        logits, lengths = mentions.logits[named], np.diff(mentions.words[named])[:, 0] + 1
        features = [
            np.log(sigmoid(logits[:, IS_MENTION])),
            np.log(sigmoid(logits[:, IS_NOMINAL])),
            logits[:, RECURS],
            recurrence,
            np.log(recurrence + 0.01),
            (same * (sentences[named, None] > sentences)).max(axis=1),  # mentioned before
            sentences[named] == 0,
            np.log1p(named),
            np.log(lengths),
            lengths == 1,
        ]
        return Choice(mentions.words[named], np.array(features, dtype=np.float32).T)


def overlaps(phrases: Sequence[Sequence[str]]) -> Floats:
    """[phrases, phrases, OVERLAPS]: the words that each two have in common.

    That is whether they end in the same word, whether one's last word is in the other, the other
    way round, and the share of their content words that both have.
    """
    columns: dict[str, int] = {}
    lasts = [columns.setdefault(_stem(p[-1]) or p[-1], len(columns)) for p in phrases]
    cells = [
        (row, columns.setdefault(stem, len(columns)))
        for row, phrase in enumerate(phrases)
        for stem in map(_stem, phrase)
        if stem
    ]
    has = np.zeros((len(phrases), len(columns)), dtype=np.float32)
    has[[row for row, _ in cells], [column for _, column in cells]] = 1
    shared, sizes = has @ has.T, has.sum(axis=1)
    found = np.empty((len(phrases), len(phrases), OVERLAPS), dtype=np.float32)
    found[:, :, 0] = np.equal.outer(lasts, lasts)
    found[:, :, 1] = has[:, lasts]
    found[:, :, 2] = found[:, :, 1].T
    found[:, :, 3] = shared / np.maximum(np.maximum.outer(sizes, sizes), 1)
    return found


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """Empty for a pronoun, another function word or a number."""
    found = [] if _PRONOUNS.fullmatch(word) else content_words(word)
    return found[0].stem if found else ""
