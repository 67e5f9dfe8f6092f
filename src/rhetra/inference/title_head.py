"""Naming each topic chain by a phrase of its own.

One part of the head reads each window, and keeps the phrases that mention something. Another says
which mentions in a chain are of the same thing. The title is a noun phrase for the thing that the
most of the chain's sentences mention.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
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
_STEMS = 3
_BATCH = 32  # chains
_MOST_MENTIONS = 48  # of a chain's, from its start; the work grows with their square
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
        for row, index in enumerate(np.where(opening == closing, opening, -1).tolist()):
            if index >= 0:
                by_sentence[index].append(row)
        groups = linked_groups(document.links or ())
        chains = [[r for index in g for r in by_sentence[index]][:_MOST_MENTIONS] for g in groups]
        return [
            choice
            for first in range(0, len(chains), _BATCH)
            for choice in self._choices(chains[first : first + _BATCH], found, opening, words)
        ]

    def _choices(
        self, chains: Sequence[list[int]], found: Mentions, sentences: Ints, words: Words
    ) -> Iterator[Choice]:
        """A chain is given as rows of `found`, and `sentences` has each row's sentence."""
        rows = np.array([row for chain in chains for row in chain], dtype=np.int64)
        mentions = Mentions(found.words[rows], found.logits[rows], found.keys[rows])
        sentences = sentences[rows]
        stems = stems_of(words.spellings, mentions.words)
        named = np.flatnonzero((stems[:, 1] > 0) & (mentions.logits[:, IS_NOMINAL] > 0))
        edges = np.cumsum([0, *map(len, chains)])
        owners = np.searchsorted(edges, named, side="right") - 1
        pairs = _pairs(named, edges[owners], edges[owners + 1])
        pairs = pairs[sentences[pairs[:, 0]] != sentences[pairs[:, 1]]]
        recurrence, is_old = self._recurrence(mentions, stems, sentences, pairs)
        logits, lengths = mentions.logits[named], np.diff(mentions.words[named])[:, 0] + 1
        columns = [
            np.log(sigmoid(logits[:, IS_MENTION])),
            np.log(sigmoid(logits[:, IS_NOMINAL])),
            logits[:, RECURS],
            recurrence[named],
            np.log(recurrence[named] + 0.01),
            is_old[named],
            sentences[named] == sentences[edges[owners]],
            np.log1p(named - edges[owners]),
            np.log(lengths),
            lengths == 1,
        ]
        phrases, features = mentions.words[named], np.array(columns, dtype=np.float32).T
        for first, stop in pairwise(np.searchsorted(named, edges).tolist()):
            yield Choice(phrases[first:stop], features[first:stop])

    def _recurrence(
        self, mentions: Mentions, stems: Ints, sentences: Ints, pairs: Ints
    ) -> tuple[Floats, Floats]:
        """For each mention: how many other sentences mention its entity, and if an earlier does."""
        recurrence, is_old = np.zeros((2, len(stems)), dtype=np.float32)
        if len(pairs):
            inputs = {"keys": mentions.keys, "pairs": pairs, "overlaps": overlaps(stems, pairs)}
            own, other = pairs.T
            same = sigmoid(self.pair_graph(inputs)["same"])
            same *= sigmoid(mentions.logits[:, IS_MENTION])[other]
            runs = np.flatnonzero(np.diff(own, prepend=-1) | np.diff(sentences[other], prepend=-1))
            in_sentence = np.maximum.reduceat(same, runs)
            np.add.at(recurrence, own[runs], in_sentence)
            np.maximum.at(is_old, own[runs], in_sentence * (other[runs] < own[runs]))
        return recurrence, is_old


def _pairs(rows: Ints, firsts: Ints, stops: Ints) -> Ints:
    """[pairs, 2]: each of the rows with each number in its own range."""
    sizes = stops - firsts
    others = np.arange(sizes.sum()) + np.repeat(stops - sizes.cumsum(), sizes)
    return np.stack([np.repeat(rows, sizes), others], axis=1)


def stems_of(spellings: Sequence[str], phrases: Ints) -> Ints:
    """[phrases, 1 + _STEMS]: numbers for the last word, and for the last content words; or 0.

    `phrases` has the indices of each one's first and last word.
    """
    backwards = np.maximum(phrases[:, 1:] - np.arange(LONGEST), phrases[:, :1])
    is_inside = np.arange(LONGEST) <= np.diff(phrases)
    used, places = np.unique(backwards, return_inverse=True)
    numbers: dict[str, int] = {}
    words = [spellings[index] for index in used.tolist()]
    stems = list(map(_stem, words))
    ids = [numbers.setdefault(s or w, len(numbers) + 1) for s, w in zip(stems, words, strict=True)]
    places = places.reshape(backwards.shape)
    table = np.array(ids, dtype=np.int64)[places]
    is_content = np.array(list(map(bool, stems)), bool)[places] & is_inside
    order = np.argsort(~is_content, axis=1, kind="stable")[:, :_STEMS]
    return np.hstack([table[:, :1], np.take_along_axis(table * is_content, order, axis=1)])


def overlaps(stems: Ints, pairs: Ints) -> Floats:
    """[pairs, OVERLAPS]: the words that the two phrases have in common.

    That is whether they end in the same word, whether one's last word is in the other, the other
    way round, and the share of their content words that both have.
    """
    own, other = stems.T[:, pairs[:, 0]], np.where(stems, stems, -1).T[:, pairs[:, 1]]
    equal = np.ascontiguousarray(own)[:, None] == np.ascontiguousarray(other)
    sizes = np.maximum((stems[:, 1:] > 0).sum(axis=1), 1)
    shared = equal[1:, 1:].any(axis=1).sum(axis=0) / np.maximum(*sizes[pairs.T])
    columns = equal[0, 0], equal[0, 1:].any(axis=0), equal[1:, 0].any(axis=0), shared
    return np.stack(columns, axis=1, dtype=np.float32)


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """Empty for a pronoun, another function word or a number."""
    found = [] if _PRONOUNS.fullmatch(word) else content_words(word)
    return found[0].stem if found else ""
