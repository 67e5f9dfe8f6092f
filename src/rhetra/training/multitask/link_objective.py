"""Learning topic links from a corpus that has them, on an encoder that stays as it is."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.document import Document
from rhetra.inference.arrays import Floats
from rhetra.inference.linking import REACH, decode_links, link_probs
from rhetra.inference.network import Model
from rhetra.inference.pipeline import Analysis
from rhetra.metrics.report import evaluate, f1_scores
from rhetra.training.data.layers import has_links
from rhetra.training.multitask.network import TorchNetwork

_LOSS_DIVISOR = 40  # set by hand


def gold_choices(document: Document) -> Floats:
    """[sentences, 1 + REACH]: a one at each sentence's link's distance, or at 0 if it has none."""
    distances = np.zeros(len(document.sentences or ()), dtype=np.int64)
    for link in document.links or ():
        if link.target - link.source <= REACH:
            distances[link.source] = link.target - link.source
    return np.eye(1 + REACH, dtype=np.float32)[distances]


def link_loss(
    heads: Sequence[nn.Module], sentences: Tensor, cohesion: Tensor, choices: Floats
) -> Tensor:
    """Cross-entropy over each sentence's later sentences and "none", summed over the heads too."""
    targets = sentences.new_tensor(choices)
    losses = [
        functional.cross_entropy(head(sentences, cohesion), targets, reduction="sum")
        for head in heads
    ]
    return torch.stack(losses).sum()


@dataclass(frozen=True)
class LinkObjective:
    """The link heads' loss. It keeps each document's inputs, since the encoder is fixed."""

    model: Model
    network: TorchNetwork
    heads: Sequence[nn.Module]
    _inputs: dict[Document, tuple[Floats, Floats]] = field(default_factory=dict)

    def examples(self, documents: Sequence[Document]) -> list[Document]:
        return list(filter(has_links, documents))

    def loss(self, document: Document, progress: float, rng: random.Random) -> Tensor:
        vectors, cohesion = map(self.network.tensor, self._link_inputs(document))
        # Not the mean: a sentence of a long article should count as much as one of a short one.
        return link_loss(self.heads, vectors, cohesion, gold_choices(document)) / _LOSS_DIVISOR

    def score(self, documents: Sequence[Document]) -> dict[str, float]:
        """Given the corpus's sentences."""
        predicted = []
        for document in documents:
            probs = link_probs(self.network.link_logits(*self._link_inputs(document)))
            links = decode_links(probs, self.model.settings.link_threshold)
            predicted.append(replace(document, links=links))
        return f1_scores(evaluate(documents, predicted), "chain", "link")

    def _link_inputs(self, document: Document) -> tuple[Floats, Floats]:
        if document not in self._inputs:
            analysis = Analysis(self.model, document.text, sentences=document.sentences)
            self._inputs[document] = analysis.link_inputs()
        return self._inputs[document]
