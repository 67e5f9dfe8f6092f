"""Zhang et al.'s baseline for topic links (section 3)."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.document import Document
from rhetra.inference.arrays import ensemble_softmax
from rhetra.inference.linking import likeliest_links
from rhetra.metrics.report import evaluate, f1_scores
from rhetra.training.core.objectives import ParameterGroup, Task
from rhetra.training.data.layers import has_links
from rhetra.training.data.words import plain_text
from rhetra.training.papers.marked_encoder import MarkedEncoder
from rhetra.training.papers.model import Inventory, PaperModel
from rhetra.training.recipes.keys import BilinearRecipe, Stage

_FARTHEST = 8  # one link in a hundred of EDTC's training set is longer


class BilinearScorer(nn.Module):
    """With `distance`, which the paper lacks, a score also depends on how far the target is."""

    def __init__(self, width: int, dropout: float, distance: bool = False) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.source = nn.Linear(width, width)
        self.target = nn.Linear(width, width)
        self.between = nn.Linear(width, width, bias=False)
        self.by_distance = nn.Linear(width, _FARTHEST + 1) if distance else None

    def forward(self, sentences: Tensor) -> Tensor:
        """The paper's s, [sentences, sentences + 1]. The last column is the zero vector's."""
        vectors = functional.pad(self.dropout(sentences), (0, 0, 0, 1))
        scores: Tensor = self.source(vectors[:-1]) @ self.between(self.target(vectors)).T
        if self.by_distance is not None:
            places = torch.arange(len(vectors), device=vectors.device)
            distances = (places - places[:-1, None]).clamp(0, _FARTHEST)
            distances[:, -1] = 0  # "no link" has no distance
            scores = scores + self.by_distance(vectors[:-1]).gather(1, distances)
        return scores.masked_fill(torch.ones_like(scores, dtype=torch.bool).tril(), -torch.inf)


class BilinearLinker(PaperModel):
    """Links each sentence to its likeliest later one, or to none."""

    summary = (
        "It gives topic links and no tree, runs on torch, and borrows the bundled segmenter for "
        "raw text. Links are scored given the corpus's sentences."
    )

    def __init__(self, recipe: BilinearRecipe, inventory: Inventory) -> None:
        super().__init__(recipe, inventory)
        self.encoder = MarkedEncoder(recipe, inventory, alternate=False)
        self.scorer = BilinearScorer(self.encoder.width, recipe.dropout, recipe.distance)

    def forward(self, document: Document) -> Tensor:
        texts = [plain_text(sentence.text) for sentence in document.sentences or ()]
        scores: Tensor = self.scorer(self.encoder(texts))
        return scores

    @torch.no_grad()
    def annotate(self, units: Document) -> Document:
        if len(units.sentences or ()) < 2:
            return replace(units, links=())
        probs = ensemble_softmax(self(units).cpu().numpy()[None])
        return replace(units, links=likeliest_links(probs))

    def prepare_training(self, cache: Path) -> None:
        self.encoder.prepare_training(cache)

    def task(self, stage: Stage) -> Task:
        groups = [
            *self.encoder.parameter_groups(stage),
            ParameterGroup(self.scorer, stage.head_rate),
        ]
        return Task(self, groups)

    def examples(self, documents: Sequence[Document]) -> list[Document]:
        return list(filter(has_links, documents))

    def loss(self, document: Document, progress: float, rng: random.Random) -> Tensor:
        count = len(document.sentences or ())
        targets = {link.source: link.target for link in document.links or ()}
        gold = torch.tensor([targets.get(i, count) for i in range(count)], device=self.device)
        return functional.cross_entropy(self(document), gold)

    def score(self, documents: Sequence[Document]) -> dict[str, float]:
        return f1_scores(evaluate(documents, map(self.annotate, documents)), "chain", "link")
