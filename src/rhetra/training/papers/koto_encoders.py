"""How Koto et al.'s two models encode a document's EDUs (sections 3.1 and 3.2)."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rhetra.document import Document
from rhetra.training.data.words import first_words, split_words
from rhetra.training.papers.marked_encoder import MarkedEncoder
from rhetra.training.papers.model import Inventory
from rhetra.training.papers.sequences import (
    STATE_DEVIATION,
    BiLstm,
    Range,
    means,
    over_ranges,
    ranges_of,
)
from rhetra.training.papers.syntax import SyntaxParser
from rhetra.training.papers.word_vectors import Vocabulary, WordEmbedding, build_vocabulary
from rhetra.training.recipes.keys import KotoLstmRecipe, KotoRecipe, KotoTransformerRecipe


class EduInputs(NamedTuple):
    """All that the encoders are told of a document. Nothing here depends on its tree."""

    texts: list[str]
    words: list[str]
    ranges: list[Range]
    """Of each EDU's words."""
    ends_paragraph: list[int]
    tags: Tensor | None
    syntax: Tensor | None


@torch.no_grad()
def describe_edus(document: Document, recipe: KotoRecipe, syntax: SyntaxParser | None) -> EduInputs:
    """Each EDU's first words, its type, and with a syntax model its tags and syntax vectors."""
    edus = document.edus or ()
    whole = [split_words(edu.text) for edu in edus]
    cut = [words[: recipe.edu_words] for words in whole]
    ends = {paragraph.end for paragraph in document.paragraphs or () if recipe.paragraphs}
    described = EduInputs(
        texts=[first_words(edu.text, recipe.edu_words) for edu in edus],
        words=[word for words in cut for word in words],
        ranges=ranges_of(map(len, cut)),
        ends_paragraph=[int(edu.end in ends) for edu in edus],
        tags=None,
        syntax=None,
    )
    if syntax is None:
        return described
    starts = {sentence.start for sentence in document.sentences or ()}
    sentences: list[list[str]] = []
    for edu, words in zip(edus, whole, strict=True):
        if edu.start in starts or not sentences:
            sentences.append([])
        sentences[-1] += words
    firsts = accumulate(map(len, whole), initial=0)
    kept = [first + i for first, words in zip(firsts, cut, strict=False) for i in range(len(words))]
    logits, vectors = syntax.eval()(sentences)
    # Halved, since training keeps them for the whole treebank.
    halved = vectors[kept].half() if recipe.syntax_vectors else None
    return described._replace(tags=logits[kept].argmax(1), syntax=halved)


class EduFeatures(nn.Module):
    """What both models join to an EDU's own vector: Bi-LSTM 2's mean, and the type (equation 1)."""

    def __init__(self, recipe: KotoRecipe, syntax: SyntaxParser | None) -> None:
        super().__init__()
        self.dropout = nn.Dropout(recipe.dropout)
        self.types = nn.Embedding(2, recipe.type_width)
        self.width = recipe.type_width
        if syntax is not None and recipe.syntax_vectors:
            self.syntax = BiLstm(syntax.width, recipe.lstm_width)
            self.width += self.syntax.width

    def forward(self, edus: EduInputs, own: Tensor) -> Tensor:
        parts = [own, self.types(torch.tensor(edus.ends_paragraph, device=own.device))]
        if edus.syntax is not None:
            states = over_ranges(self.syntax, self.dropout(edus.syntax.float()), edus.ranges)
            parts.append(means(states, edus.ranges))
        vectors: Tensor = self.dropout(torch.cat(parts, dim=1))
        return vectors


class LstmEncoder(nn.Module):
    """Section 3.1: a BiLSTM over each EDU's words and tags, then one over the EDUs."""

    def __init__(
        self,
        recipe: KotoLstmRecipe,
        inventory: Inventory,
        syntax: SyntaxParser | None,
        train: Sequence[Document],
    ) -> None:
        super().__init__()
        if train:
            words = (word for d in train for edu in d.edus or () for word in split_words(edu.text))
            vocabulary = build_vocabulary(recipe, words)
            inventory["words"] = [vocabulary.words, vocabulary.width]
        self.dropout = nn.Dropout(recipe.dropout)
        self.words = WordEmbedding(recipe, vocabulary if train else Vocabulary(*inventory["words"]))
        width = self.words.width
        if syntax is not None:
            self.tags = nn.Embedding(len(syntax.tags), recipe.tag_width)
            width += recipe.tag_width
        self.over_words = BiLstm(width, recipe.lstm_width).expect(1)
        self.features = EduFeatures(recipe, syntax)
        nn.init.normal_(self.features.types.weight, std=STATE_DEVIATION)
        width = self.over_words.width + self.features.width
        self.over_edus = BiLstm(width, recipe.lstm_width).expect(STATE_DEVIATION)
        self.width = self.over_edus.width

    def forward(self, edus: EduInputs) -> Tensor:
        """The paper's h: [EDUs, width]."""
        inputs = self.words(edus.words)
        if edus.tags is not None:
            inputs = torch.cat([inputs, self.tags(edus.tags)], dim=1)
        own = means(over_ranges(self.over_words, self.dropout(inputs), edus.ranges), edus.ranges)
        states: Tensor = self.dropout(
            over_ranges(self.over_edus, self.features(edus, own), [(0, len(own))])
        )
        return states


class TransformerEncoder(nn.Module):
    """Section 3.2: BERT's vector for each EDU, joined to its features."""

    def __init__(
        self, recipe: KotoTransformerRecipe, inventory: Inventory, syntax: SyntaxParser | None
    ) -> None:
        super().__init__()
        self.marked = MarkedEncoder(recipe, inventory, alternate=True)
        self._standardise = recipe.standardise
        self.features = EduFeatures(recipe, syntax)
        # The paper's 768 + 100 cannot be shared among its 8 heads, so they are projected.
        head_width = math.ceil(
            (recipe.projection_width or self.marked.width) / recipe.segmenter_heads
        )
        self.width = head_width * recipe.segmenter_heads
        self.project = nn.Linear(self.marked.width + self.features.width, self.width)
        nn.init.kaiming_normal_(self.project.weight)  # or the positions would drown the EDUs

    def forward(self, edus: EduInputs) -> Tensor:
        own = self.marked(edus.texts)
        if self._standardise:
            # Until BERT is tuned, a document's [CLS] vectors are nearly all the same, and
            # dropout's noise on what they share would drown their differences.
            own = own - own.mean(0)
            own = own / (own.square().mean() + 1e-4).sqrt()
        vectors: Tensor = self.project(self.features(edus, own))
        return vectors
