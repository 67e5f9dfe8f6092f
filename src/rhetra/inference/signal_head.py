"""Finding the words that signal a tree's relations.

The head has two parts. One reads each window, and keeps the few words that might be signals. Once
there is a tree, the other chooses for each of those the relation that it signals, or none.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rhetra.document import Document
from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.signal_places import find_places, place_words
from rhetra.inference.words import Graph, WindowWords, Words
from rhetra.signals import MARKER, ORPHAN, PREDICTED, Signal

# The first columns of a word's logits. One for each kind but the marker's follows.
IS_MARKER, CONTINUES_MARKER, OTHER_KINDS = 0, 1, 2
LEAST_LOGIT = -2.0
"""A word that is less likely than this to be of each kind is not tried on the tree."""

_BATCH = 2048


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
    orphan_prob: float
    """A marker is an orphan if it is likelier than this to signal no relation of the tree."""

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
        best, best_probs, none_probs = self._choose(found.states, positions, places.features, edus)
        groups = [
            *self._markers(found, best[:, 0], none_probs[:, 0]),
            *self._others(best, best_probs, [places.bearers[edu] for edu in edus.tolist()]),
        ]
        signals = []
        for rows, place, type, subtype in sorted(groups):
            tokens = tuple(words.span(document.text, i, i) for i in found.words[rows].tolist())
            bearer = places.bearers[edus[rows[0]]][place]
            signals.append(Signal(bearer, type, subtype, tokens, PREDICTED))
        return tuple(signals)

    def _choose(
        self, states: Floats, positions: Ints, features: Ints, edus: Ints
    ) -> tuple[Ints, Floats, Floats]:
        """[words, kinds] each: the likeliest place, its probability, and that of no place."""
        batches = []
        for start in range(0, len(states), _BATCH):
            part = slice(start, start + _BATCH)
            inputs = {"states": states[part], "positions": positions[part]}
            scores = self.node_graph(inputs | {"places": features[edus[part]]})["log_probs"]
            none, some = scores[:, 0], scores[:, 1:]
            batches.append((some.argmax(axis=1), np.exp(some.max(axis=1)), np.exp(none)))
        best, best_probs, none_probs = map(np.concatenate, zip(*batches, strict=True))
        return best, best_probs, none_probs

    def _markers(self, found: Candidates, best: Ints, none_probs: Floats) -> Iterator["_Group"]:
        """A marker is known by its words, whatever the tree; the tree only gives it a place."""
        markers: list[list[int]] = []
        for row in np.flatnonzero(found.logits[:, IS_MARKER] > self.marker_logit).tolist():
            is_next = markers and found.words[markers[-1][-1]] + 1 == found.words[row]
            if is_next and found.logits[row, CONTINUES_MARKER] > 0:
                markers[-1].append(row)
            else:
                markers.append([row])
        for rows in markers if self.kinds[0].is_shown else ():
            type = ORPHAN if none_probs[rows[0]] > self.orphan_prob else MARKER
            yield _Group(rows, int(best[rows[0]]), type, type)

    def _others(
        self, best: Ints, best_probs: Floats, bearers: Sequence[list[range]]
    ) -> Iterator["_Group"]:
        groups: dict[tuple[int, range | int], _Group] = {}
        for row, number in np.argwhere(best_probs > 0.5).tolist():
            kind, place = self.kinds[number], int(best[row, number])
            if number and kind.is_shown:
                key = number, row if kind.is_one_word else bearers[row][place]
                groups.setdefault(key, _Group([], place, kind.type, kind.subtype)).rows.append(row)
        yield from groups.values()


class _Group(NamedTuple):
    """The candidates that make one signal, and its place above the first one's EDU."""

    rows: list[int]
    place: int
    type: str
    subtype: str
