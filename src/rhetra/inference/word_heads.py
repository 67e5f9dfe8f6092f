"""The optional heads that read words, for signals and for titles: their files, and their run."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from rhetra.document import Document
from rhetra.inference.arrays import Floats
from rhetra.inference.signal_head import Candidates, Kind, SignalHead
from rhetra.inference.title_head import Mentions, TitleHead
from rhetra.inference.tokens import Tokens
from rhetra.inference.words import Graph, WordAligner, numbered
from rhetra.signals import Signal
from rhetra.span import Span

# For each head: its settings, the graph that reads words, and the graph that follows.
SIGNAL_FILES = ("signals.json", "signal-words.onnx", "signal-nodes.onnx")
TITLE_FILES = ("titles.json", "title-words.onnx", "title-pairs.onnx")
WINDOW_GRAPHS = (SIGNAL_FILES[1], TITLE_FILES[1])


@dataclass(frozen=True)
class WordHeads:
    """A model may have both, either or neither."""

    signals: SignalHead | None = None
    titles: TitleHead | None = None
    first_dimension: int = 0
    """They read each vector from here on; a partner's heads know only its own part."""


def open_word_heads(
    folder: Path, present: Collection[str], open_graph: Callable[[Path], Graph]
) -> WordHeads:
    """Those whose files are among the `present` ones."""
    signals = titles = None
    if SIGNAL_FILES[0] in present:
        table = json.loads((folder / SIGNAL_FILES[0]).read_bytes())
        signals = SignalHead(
            open_graph(folder / SIGNAL_FILES[1]),
            open_graph(folder / SIGNAL_FILES[2]),
            numbered(table["vocabulary"]),
            numbered(table["relations"]),
            tuple(Kind(**kind) for kind in table["kinds"]),
            float(table["marker_logit"]),
        )
    if TITLE_FILES[0] in present:
        table = json.loads((folder / TITLE_FILES[0]).read_bytes())
        titles = TitleHead(
            open_graph(folder / TITLE_FILES[1]),
            open_graph(folder / TITLE_FILES[2]),
            numbered(table["vocabulary"]),
            tuple(map(float, table["weights"])),
        )
    return WordHeads(signals, titles)


class WordReader:
    """Runs the heads over one text, on each window's vectors while they are at hand."""

    def __init__(self, heads: WordHeads, tokens: Tokens) -> None:
        self._heads = heads
        self._words = tokens.words
        self._aligner = WordAligner(tokens.words, tokens.offsets)
        self._candidates: dict[int, Candidates] = {}
        self._mentions: dict[int, Mentions] = {}

    def read(self, first_token: int, vectors: Floats) -> None:
        """Windows may come in any order, and on several threads."""
        if not self._heads.signals and not self._heads.titles:
            return
        window = self._aligner.align(first_token, vectors[:, self._heads.first_dimension :])
        if self._heads.signals and window.spellings:
            self._candidates[first_token] = self._heads.signals.read(window)
        if self._heads.titles and window.spellings:
            self._mentions[first_token] = self._heads.titles.read(window)

    def signals(self, document: Document) -> tuple[Signal, ...] | None:
        if self._heads.signals is None or document.tree is None:
            return None
        windows = [self._candidates[first] for first in sorted(self._candidates)]
        return self._heads.signals.signals(document, self._words, windows)

    def titles(self, document: Document) -> tuple[Span, ...] | None:
        if self._heads.titles is None or not document.links:
            return None
        windows = [self._mentions[first] for first in sorted(self._mentions)]
        return self._heads.titles.titles(document, self._words, windows)

    def annotate(self, document: Document) -> Document:
        """The document with the signals of its tree and the titles of its chains."""
        signals, titles = self.signals(document), self.titles(document)
        if signals is None and titles is None:
            return document
        return replace(document, signals=signals, titles=titles)
