"""Training texts as the heads see them, encoded once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rhetra.document import Document
from rhetra.formats.corpora.gum import gum_words_file
from rhetra.formats.corpora.gum_entities import Mention, read_mentions
from rhetra.inference.encoder_input import text_to_windows
from rhetra.inference.network import Model, RememberingNetwork
from rhetra.inference.pipeline import Analysis
from rhetra.inference.word_heads import WordHeads
from rhetra.inference.words import WindowWords, WordAligner
from rhetra.inputs.corpus import Corpus, CorpusReader
from rhetra.training.data.sides import files_for

_PASSAGE = 300  # words


class GoldDocument(NamedTuple):
    """A treebank's document, with its entities' mentions if it is GUM's."""

    document: Document
    mentions: Sequence[Mention] = ()

    @property
    def has_signals(self) -> bool:
        return bool(self.document.signals)


def gather(path: Path, split: str) -> list[GoldDocument]:
    """One side's documents that have a tree."""
    reader = CorpusReader(Corpus(path), wanted="treebank")
    found = []
    for file in files_for(split, path, reader):
        for item in reader.items([file]):
            if item.document.tree is not None:
                words = gum_words_file(file.path) if file.path and file.layout == "gum" else None
                found.append(GoldDocument(item.document, read_mentions(words) if words else ()))
    return found


class EncodedDocument:
    """A gold document with its words' vectors, and with what the model makes of its raw text."""

    def __init__(self, model: Model, source: GoldDocument) -> None:
        self.gold, self.mentions = source
        model = replace(model, network=RememberingNetwork(model.network), word_heads=WordHeads())
        self._analysis = Analysis(model, self.gold.text)
        cut = text_to_windows(model, self.gold.text)
        self.words, aligner = cut.tokens.words, WordAligner(cut.tokens.words, cut.tokens.offsets)
        aligned = (
            aligner.align(w.first, model.network.encode(w.ids)[0][w.positions]) for w in cut.windows
        )
        self.windows = [window for window in aligned if window.spellings]

    @cached_property
    def parsed(self) -> Document:
        return replace(self._analysis.units(), tree=self._analysis.tree())

    @cached_property
    def linked(self) -> Document:
        return replace(self._analysis.units(), links=self._analysis.links())

    def passages(self) -> Iterator[WindowWords]:
        """Runs of windows, since a step on one window is mostly overhead."""
        run: list[WindowWords] = []
        for window in self.windows:
            run.append(window)
            spellings = [spelling for each in run for spelling in each.spellings]
            if len(spellings) >= _PASSAGE or window is self.windows[-1]:
                vectors = np.concatenate([each.vectors for each in run])
                starts = np.cumsum([0, *(len(each.vectors) for each in run)])
                tokens = np.concatenate([w.tokens + at for w, at in zip(run, starts, strict=False)])
                yield WindowWords(run[0].first, spellings, vectors, tokens)
                run = []

    def words_in(self, start: int, end: int) -> range:
        """The words that overlap a stretch of the text."""
        offsets = self.words.offsets
        first = np.searchsorted(offsets[:, 1], start)
        return range(int(first), int(np.searchsorted(offsets[:, 0], end)))


class WindowExample(NamedTuple):
    """What each head reads of a passage."""

    vectors: Tensor
    tokens: Tensor
    ids: Tensor


def window_example(window: WindowWords, vocabulary: dict[str, int]) -> WindowExample:
    return WindowExample(*map(torch.from_numpy, window.inputs(vocabulary).values()))


def commonest(counts: Counter[str], most: int) -> list[str]:
    """A vocabulary. A word that is seen once or twice could teach nothing."""
    return [word for word, count in counts.most_common(most) if count > 2]
