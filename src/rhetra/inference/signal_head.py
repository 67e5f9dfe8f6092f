"""Finding the words that signal a tree's relations.

The head has two parts. One reads each window, and keeps the few words that might be signals. Once
there is a tree, the other chooses for each of those the relation that it signals, or none.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rhetra.document import Document
from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.signal_places import PLACES, find_places, place_words
from rhetra.inference.words import Graph, WindowWords, Words
from rhetra.signals import MARKER, PREDICTED, Signal

# The first columns of a word's logits. One for each kind but the marker's follows.
IS_MARKER, CONTINUES_MARKER, OTHER_KINDS = 0, 1, 2
LEAST_LOGIT = -1.0
"""A word that is less likely than this to be of each kind is not tried on the tree."""

_BATCH = 2048
_SURE = 50.0  # a logit whose exponential is still finite


class Kind(NamedTuple):
    """A kind of signal that a head has learned. The first is always the discourse marker."""

    type: str
    subtype: str
    is_one_word: bool
    """If not, all the words of this kind that one node bears are one signal, as "(" and ")"."""
    is_shown: bool = True
    """Whether it was learned well enough."""


class Candidates(NamedTuple):
    """Words that might be signals."""

    words: Ints
    logits: Floats
    states: Floats


@dataclass(frozen=True)
class SignalHead:
    """The head's two graphs, and what their inputs and outputs stand for."""

    word_graph: Graph
    node_graph: Graph
    vocabulary: Mapping[str, int]
    relations: Mapping[str, int]
    kinds: tuple[Kind, ...]
    marker_logit: float
    """A word is a marker if its logit is above this."""

    def read(self, window: WindowWords) -> Candidates:
        outputs = self.word_graph(window.inputs(self.vocabulary))
        logits = outputs["word_logits"]
        kept = np.flatnonzero(logits.max(axis=1) > LEAST_LOGIT)
        return Candidates(window.first + kept, logits[kept], outputs["states"][kept])

    def signals(
        self, document: Document, words: Words, windows: Sequence[Candidates]
    ) -> tuple[Signal, ...]:
        """The signals of the document's tree, in the order of their first words."""
        found = Candidates(*map(np.concatenate, zip(*windows, strict=True)))
        if document.tree is None or not document.tree.root.children or not len(found.words):
            return ()
        places = find_places(document.tree, self.relations)
        edus, positions = place_words(words.offsets[:, 0], [e.start for e in document.edus or ()])
        edus, positions = edus[found.words], positions[found.words]
        best, is_likely = self._choose(found.states, positions, places.features, edus)
        # A marker is known by its words, whatever the tree; the tree only gives it a place.
        is_likely[:, 0] = found.logits[:, IS_MARKER] > self.marker_logit
        rows, numbers = np.nonzero(is_likely & [kind.is_shown for kind in self.kinds])
        bearers = places.bearers[edus[rows], best[rows, numbers]]
        groups = self._groups(found, rows.tolist(), numbers.tolist(), bearers.tolist())
        return tuple(
            Signal(
                bearer,
                kind.type,
                kind.subtype,
                tuple([words.span(document.text, word, word) for word in own]),
                PREDICTED,
            )
            for kind, bearer, own in groups
        )

    def _choose(
        self, states: Floats, positions: Ints, features: Ints, edus: Ints
    ) -> tuple[Ints, Ints]:
        """[words, kinds] each: the likeliest place, and whether it is likelier than not."""
        batches = []
        for start in range(0, len(states), _BATCH):
            part = slice(start, start + _BATCH)
            places = features[edus[part]]
            rows, levels = np.nonzero(places[:, :, 0] >= 0)
            inputs = {"states": states[part][rows], "positions": positions[part][rows]}
            inputs |= {"levels": levels, "places": places[rows, levels]}
            logits = np.full((PLACES, len(places), len(self.kinds)), -np.inf, dtype=np.float32)
            logits[levels, rows] = self.node_graph(inputs)["place_logits"]
            odds = np.exp(np.minimum(logits, _SURE))  # against there being no place
            batches.append((logits.argmax(axis=0), 2 * odds.max(axis=0) > 1 + odds.sum(axis=0)))
        best, is_likely = map(np.concatenate, zip(*batches, strict=True))
        return best, is_likely

    def _groups(
        self, found: Candidates, rows: list[int], numbers: list[int], bearers: list[list[int]]
    ) -> list[tuple[Kind, range, list[int]]]:
        """Each signal's kind, bearer and words, from each word's row, kind and bearer."""
        words, continues = found.words.tolist(), (found.logits[:, CONTINUES_MARKER] > 0).tolist()
        groups: dict[tuple[int, int | range], tuple[Kind, range, list[int]]] = {}
        marker_starts: dict[int, int] = {}
        for row, number, (first, stop) in zip(rows, numbers, bearers, strict=True):
            kind, word, bearer = self.kinds[number], words[row], range(first, stop)
            start: int | range = word if kind.is_one_word else bearer
            if kind.type == MARKER:
                start = marker_starts.get(word - 1, word) if continues[row] else word
                marker_starts[word] = start
            groups.setdefault((number, start), (kind, bearer, []))[2].append(word)
        return list(groups.values())
