"""What the title head learns from GUM's entities."""

import random
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.formats.corpora.gum_entities import Mention
from rhetra.inference.title_head import IS_MENTION, IS_NOMINAL, LONGEST, RECURS, overlaps, stems_of
from rhetra.inference.words import numbered
from rhetra.training.word_heads.layers import TitlePairs, TitleWords
from rhetra.training.word_heads.texts import (
    EncodedDocument,
    WindowExample,
    commonest,
    window_example,
)
from rhetra.training.word_heads.topics import NOUNS

_VOCABULARY = 200
_NEARBY, _FARTHEST = 2, 5  # sentences between an entity's mentions, and between those of a pair
_NOT_LAST = frozenset(["'s", "'", ",", ";", ":", ".", "-", "--", "—", "–", "(", "["])


class TitleExample(NamedTuple):
    """A passage, with gold's mentions."""

    words: WindowExample
    firsts: Tensor
    lasts: Tensor
    targets: Tensor
    """[mentions, 3]: what `TitleWords` should say of each."""
    pairs: Tensor
    """[pairs, 2]: each two mentions that are in different sentences."""
    overlaps: Tensor
    are_same: Tensor


class TitleObjective:
    """Which phrases are mentions, and which of those in a passage are of one entity."""

    def __init__(self, train: Sequence[EncodedDocument]) -> None:
        spread = Counter(word for d in train for word in dict.fromkeys(d.words.spellings))
        self.vocabulary = commonest(spread, _VOCABULARY)
        self.words = TitleWords(train[0].windows[0].vectors.shape[1], len(self.vocabulary))
        self.pairs = TitlePairs(self.words.key)
        self.layers = nn.ModuleList([self.words, self.pairs])

    def examples(self, documents: Sequence[EncodedDocument], /) -> list[TitleExample]:
        return [example for document in documents for example in self._windows(document)]

    def loss(self, example: TitleExample, progress: float, rng: random.Random, /) -> Tensor:
        logits, openings, closings = self.words(*example.words)
        cells = example.firsts, example.lasts - example.firsts
        are_mentions = torch.zeros_like(logits[:, :, IS_MENTION])
        are_mentions[cells] = 1
        loss = _loss(logits[:, :, IS_MENTION], are_mentions)
        loss = loss + _loss(logits[cells][:, IS_NOMINAL:], example.targets[:, IS_NOMINAL:])
        keys = openings[example.firsts] + closings[example.lasts]
        same = self.pairs(keys, example.pairs, example.overlaps)
        return (loss + _loss(same, example.are_same)) / 100

    def score(self, examples: Sequence[TitleExample], /) -> dict[str, float]:
        """None: the head is scored once it is exported."""
        return {}

    def _windows(self, document: EncodedDocument) -> Iterator[TitleExample]:
        starts = [sentence.start for sentence in document.gold.sentences or ()]
        sentences_of: dict[str, set[int]] = defaultdict(set)
        for mention in document.mentions:
            sentences_of[mention.entity].add(bisect_right(starts, mention.head_start))
        phrases = {phrase_of(document, mention): mention for mention in document.mentions}
        for window in document.passages():
            own = range(window.first, window.first + len(window.spellings))
            found = {p: m for p, m in phrases.items() if p and p[0] in own and p[-1] in own}
            if not found:
                continue
            sentences = [bisect_right(starts, mention.head_start) for mention in found.values()]
            targets = torch.ones(len(found), 3)
            for row, mention, sentence in zip(targets, found.values(), sentences, strict=True):
                row[IS_NOMINAL] = mention.tag in NOUNS
                distances = (abs(other - sentence) for other in sentences_of[mention.entity])
                row[RECURS] = any(0 < distance <= _NEARBY for distance in distances)
            stems = stems_of(document.words.spellings, np.array([(p[0], p[-1]) for p in found]))
            apart = np.subtract.outer(sentences, sentences)
            pairs = np.argwhere((apart > 0) & (apart <= _FARTHEST))
            entities = np.array([mention.entity for mention in found.values()])
            swapped = np.arange(len(pairs)) % 2 == 1  # either of two may be asked about first
            pairs[swapped] = pairs[swapped, ::-1]
            yield TitleExample(
                window_example(window, numbered(self.vocabulary)),
                torch.tensor([phrase[0] - window.first for phrase in found]),
                torch.tensor([phrase[-1] - window.first for phrase in found]),
                targets,
                torch.from_numpy(pairs),
                torch.from_numpy(overlaps(stems, pairs)),
                torch.from_numpy(entities[pairs[:, 0]] == entities[pairs[:, 1]]).float(),
            )


def phrase_of(document: EncodedDocument, mention: Mention) -> range:
    """A mention's words as a title would have them; none, if it is a clause or is too long.

    GUM's mentions run to the end of their relative clauses. A title stops with the head's EDU, or
    if that is too far, with the head.
    """
    if mention.tag not in (*NOUNS, "PRON", "DET", "NUM"):
        return range(0)
    edus = document.gold.edus or ()
    edu = edus[bisect_right(edus, mention.head_start, key=lambda edu: edu.start) - 1]
    start = max(mention.start, edu.start)
    words = document.words_in(start, min(mention.end, edu.end))
    while len(words) > 1 and document.words.spellings[words[-1]] in _NOT_LAST:
        words = words[:-1]
    if len(words) > LONGEST:
        words = document.words_in(start, mention.head_end)
    return words if len(words) <= LONGEST else range(0)


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
