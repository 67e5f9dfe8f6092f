"""What the signal head learns from a treebank's signals."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.analysis.transforms import relations_of
from rhetra.document import Document
from rhetra.inference.signal_head import (
    CONTINUES_MARKER,
    IS_MARKER,
    LEAST_LOGIT,
    OTHER_KINDS,
    Kind,
)
from rhetra.inference.signal_places import PLACES, find_places, place_words
from rhetra.inference.words import numbered
from rhetra.signals import MARKER, ORPHAN, Signal
from rhetra.training.word_heads.layers import SignalNodes, SignalWords
from rhetra.training.word_heads.texts import (
    EncodedDocument,
    WindowExample,
    commonest,
    window_example,
)

_IMPOSSIBLE = -1e4
_VOCABULARY = 400
_FEWEST_EXAMPLES = 50
_MARKER_WEIGHT = 3.0
# A model that is adapted, and a tree that a person began, have relations that the head never saw.
_UNKNOWN_RELATIONS = 0.1


class SignalExample(NamedTuple):
    """A passage, with gold's tree and signals."""

    words: WindowExample
    positions: Tensor
    places: Tensor
    kinds: Tensor
    """[words, logits]: the targets of `SignalWords`."""
    attached: Tensor
    """[words, PLACES, kinds]: whether the word is a signal of that kind, in that place."""


class SignalObjective:
    """Learns on gold's trees, since the model's own are too good on its training texts."""

    def __init__(self, train: Sequence[EncodedDocument]) -> None:
        gold = [document.gold for document in train]
        self.kinds = learnable_kinds(gold)
        self.relations = sorted({name.lower() for name in relations_of(gold)})
        self.vocabulary = commonest(self._spellings(train), _VOCABULARY)
        width = train[0].windows[0].vectors.shape[1]
        self.words = SignalWords(width, len(self.vocabulary), len(self.kinds))
        self.nodes = SignalNodes(len(self.relations), len(self.kinds))
        self.layers = nn.ModuleList([self.words, self.nodes])

    def examples(self, documents: Sequence[EncodedDocument], /) -> list[SignalExample]:
        return [example for document in documents for example in self._windows(document)]

    def loss(self, example: SignalExample, progress: float, rng: random.Random, /) -> Tensor:
        logits, states = self.words(*example.words)
        losses = functional.binary_cross_entropy_with_logits(
            logits, example.kinds, reduction="none"
        )
        loss = losses.sum() + (_MARKER_WEIGHT - 1) * losses[:, IS_MARKER].sum()
        tried = (logits.amax(dim=1) > LEAST_LOGIT - 2) | example.kinds.any(dim=1)
        places, attached = example.places[tried], example.attached[tried]
        if rng.random() < _UNKNOWN_RELATIONS:
            places[:, :, 0].clamp_(max=0)
        rows, levels = torch.nonzero(places[:, :, 0] >= 0).unbind(1)
        scores = torch.full((len(places), 1 + PLACES, len(self.kinds)), _IMPOSSIBLE)
        scores[:, 0] = 0  # for no place
        scores[rows, 1 + levels] = self.nodes(
            states[tried][rows], example.positions[tried][rows], levels, places[rows, levels]
        )
        log_probs = scores.log_softmax(dim=1)
        right = torch.cat([~attached.any(dim=1, keepdim=True), attached], dim=1)
        placing = -log_probs.masked_fill(~right, _IMPOSSIBLE).logsumexp(dim=1)
        # Whether a word is a marker is known already; what is left to learn is where it belongs.
        is_marker = example.kinds[tried, IS_MARKER]
        return (loss + (placing[:, 0] * is_marker).sum() + placing[:, 1:].sum()) / 100

    def score(self, examples: Sequence[SignalExample], /) -> dict[str, float]:
        """None: the head is scored once it is exported."""
        return {}

    def _spellings(self, train: Sequence[EncodedDocument]) -> Counter[str]:
        """How often each word is a signal. The words of markers come first."""
        counts: Counter[str] = Counter()
        learned = {(kind.type, kind.subtype) for kind in self.kinds}
        for document in train:
            for signal in document.gold.signals or ():
                weight = 10 if signal.type in (MARKER, ORPHAN) else signal_kind(signal) in learned
                for token in signal.tokens:
                    for word in document.words_in(token.start, token.end):
                        counts[document.words.spellings[word]] += weight
        return counts

    def _windows(self, document: EncodedDocument) -> Iterator[SignalExample]:
        gold, count = document.gold, len(document.words.spellings)
        assert gold.tree is not None
        places = find_places(gold.tree, numbered(self.relations))
        edu_starts = [edu.start for edu in gold.edus or ()]
        edus, positions = place_words(document.words.offsets[:, 0], edu_starts)
        numbers = {(kind.type, kind.subtype): index for index, kind in enumerate(self.kinds)}
        kinds = np.zeros((count, OTHER_KINDS + len(numbers) - 1), dtype=np.float32)
        attached = np.zeros((count, PLACES, len(numbers)), dtype=bool)
        for signal in gold.signals or ():
            if (number := numbers.get(signal_kind(signal))) is None:
                continue
            words = {w for t in signal.tokens for w in document.words_in(t.start, t.end)}
            for word in words:
                kinds[word, OTHER_KINDS + number - 1 if number else IS_MARKER] = 1
                if not number and word - 1 in words:
                    kinds[word, CONTINUES_MARKER] = 1
                for place, bearer in enumerate(places.bearers[edus[word]].tolist()):
                    attached[word, place, number] |= range(*bearer) == signal.source
        vocabulary = numbered(self.vocabulary)
        for window in document.passages():
            own = slice(window.first, window.first + len(window.spellings))
            arrays = positions[own], places.features[edus[own]], kinds[own], attached[own]
            yield SignalExample(window_example(window, vocabulary), *map(torch.from_numpy, arrays))


def signal_kind(signal: Signal) -> tuple[str, str]:
    """Its type and subtype. All markers are of one kind."""
    return (MARKER, MARKER) if signal.type in (MARKER, ORPHAN) else (signal.type, signal.subtype)


def learnable_kinds(documents: Sequence[Document]) -> list[Kind]:
    """Markers, and the kinds that are common and lie on one side of their relation.

    The others, such as a repeated word or a pronoun with its antecedent, are pairs of words.
    """
    lengths: dict[tuple[str, str], list[int]] = defaultdict(list)
    on_both_sides: Counter[tuple[str, str]] = Counter()
    for document in documents:
        edus = document.edus or ()
        for signal in document.signals or ():
            if signal.tokens and isinstance(bearer := signal.source, range):
                lengths[signal_kind(signal)].append(len(signal.tokens))
                start, end = edus[bearer[0]].start, edus[bearer[-1]].end
                sides = {start <= token.start < end for token in signal.tokens}
                on_both_sides[signal_kind(signal)] += len(sides) > 1
    others = [
        Kind(*name, is_one_word=found.count(1) > 0.9 * len(found))
        for name, found in sorted(lengths.items())
        if name[0] != MARKER and len(found) >= max(_FEWEST_EXAMPLES, 2 * on_both_sides[name])
    ]
    return [Kind(MARKER, MARKER, is_one_word=False), *others]
