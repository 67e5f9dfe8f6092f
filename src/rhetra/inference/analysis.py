"""The pipeline for one text: tokens, one encoder pass, units, tree, links."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from rhetra.document import Document, Link
from rhetra.inference.arrays import Floats
from rhetra.inference.linking import cohesion_features, decode_links, link_chances
from rhetra.inference.network import Model, TreeScorer
from rhetra.inference.nodes import confidence_features, merge_chains, tree_rows
from rhetra.inference.reading import WindowMap, read_tokens
from rhetra.inference.splitting import Split, decode_tree
from rhetra.inference.tokens import tokenize
from rhetra.inference.units import (
    boundary_codes,
    choose_blocks,
    complete_units,
    given_units,
)
from rhetra.inputs.request import Offsets
from rhetra.span import Span
from rhetra.tree import Tree


class Analysis:
    """A text that the encoder has read. It must hold something besides white space."""

    def __init__(
        self,
        model: Model,
        text: str,
        *,
        paragraphs: str | Offsets = "auto",
        sentences: Offsets | None = None,
        edus: Offsets | None = None,
        window_map: WindowMap = map,
    ) -> None:
        self._model = model
        self._text = text
        given_sentences = given_units(text, sentences, "sentences")
        given_edus = given_units(text, edus, "edus")
        given = [layer for layer in (given_sentences, given_edus) if layer is not None]
        blocks = choose_blocks(text, paragraphs, given)
        tokens = tokenize(model.tokenizer, text, blocks, model.settings.special_tokens.unknown)
        self._given = [span for layer in given for span in layer]
        self._reading = read_tokens(model, tokens, self._given, window_map)
        self._paragraphs = tuple(Span(b.start, b.end, text[b.start : b.end]) for b in blocks)
        self._sentences, self._edus = complete_units(
            text, self._reading, given_sentences, given_edus
        )

    def units(self) -> Document:
        return Document(
            text=self._text, paragraphs=self._paragraphs, sentences=self._sentences, edus=self._edus
        )

    def document(self) -> Document:
        return replace(self.units(), tree=self.tree(), links=self.links())

    def tree(self) -> Tree | None:
        labels, weights = self._model.settings.labels, self._model.settings.confidence_weights
        if not labels:
            return None
        rows = tree_rows(self.splits, self.confidence_features(), labels, weights)
        return Tree(self._text, self._edus, rows)

    def links(self) -> tuple[Link, ...] | None:
        if not self._model.settings.has_links:
            return None
        if len(self._sentences) < 2:
            return ()
        return decode_links(self.link_chances(), self._model.settings.link_threshold)

    def tree_scorer(self) -> TreeScorer:
        paragraphs = self._paragraphs if self._model.settings.has_paragraphs else ()
        codes = boundary_codes(self._edus, self._sentences, (p.start for p in paragraphs))
        return self._model.network.tree_scorer(self._reading.pool(self._edus), codes)

    @cached_property
    def splits(self) -> Sequence[Split]:
        """One for each inner node that users see, parents first."""
        if len(self._edus) < 2:
            return []
        settings = self._model.settings
        splits = decode_tree(self.tree_scorer(), len(self._edus), settings.temperature)
        return merge_chains(splits, settings.labels)

    def confidence_features(self) -> Floats:
        first_tokens = self._reading.tokens.ranges(self._edus)[:, 0]
        chances = self._reading.chances[first_tokens].max(axis=1)
        chances[np.isin([e.start for e in self._edus], [span.start for span in self._given])] = 1
        return confidence_features(self.splits, np.append(chances, np.float32(1)))

    def link_inputs(self) -> tuple[Floats, Floats]:
        vectors = self._reading.pool(self._sentences)
        return vectors, cohesion_features([s.text for s in self._sentences], vectors)

    def link_chances(self) -> Floats:
        return link_chances(self._model.network.link_logits(*self.link_inputs()))
