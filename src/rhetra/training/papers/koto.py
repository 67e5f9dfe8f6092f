"""Koto et al.'s top-down parser, with either of its encoders."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.document import Document
from rhetra.inference.arrays import Floats
from rhetra.inference.network import Label, Settings
from rhetra.inference.trees import choose_tree
from rhetra.metrics.report import TREE_SCORES, evaluate, f1_scores
from rhetra.training.core.confidence import fit_confidence
from rhetra.training.core.objectives import ParameterGroup, Task
from rhetra.training.core.oracle import Oracle
from rhetra.training.data.layers import has_tree, labels_of
from rhetra.training.papers.koto_encoders import (
    EduInputs,
    LstmEncoder,
    TransformerEncoder,
    describe_edus,
)
from rhetra.training.papers.koto_loss import split_loss
from rhetra.training.papers.koto_segmenter import SpanScorer, SpanSegmenter, SpanTransformer
from rhetra.training.papers.model import Inventory, PaperModel
from rhetra.training.papers.sequences import STATE_DEVIATION, BiLstm
from rhetra.training.papers.syntax import SyntaxParser
from rhetra.training.recipes.keys import KotoLstmRecipe, KotoRecipe, KotoTransformerRecipe, Stage


class KotoParser(PaperModel):
    """Encodes the EDUs once, then splits each span by running the segmenter over it."""

    def __init__(
        self,
        recipe: KotoRecipe,
        inventory: Inventory,
        syntax: SyntaxParser | None,
        train: Sequence[Document] = (),
    ) -> None:
        super().__init__(recipe, inventory)
        if train:
            inventory |= {"labels": labels_of(train), "confidence": Settings.confidence_weights}
        self.recipe = recipe
        self.labels: list[Label] = [(nuclearity, name) for nuclearity, name in inventory["labels"]]
        self.syntax = syntax
        self.encoder: LstmEncoder | TransformerEncoder
        layer: BiLstm | SpanTransformer
        if isinstance(recipe, KotoLstmRecipe):
            self.encoder = LstmEncoder(recipe, inventory, syntax, train)
            layer = BiLstm(self.encoder.width, recipe.segmenter_width).expect(STATE_DEVIATION)
        else:
            assert isinstance(recipe, KotoTransformerRecipe)
            self.encoder = TransformerEncoder(recipe, inventory, syntax)
            layer = SpanTransformer(self.encoder.width, recipe)
        self.segmenter = SpanSegmenter(layer, len(self.labels), recipe.dropout)
        self.summary = (
            f"It is Koto et al.'s parser, {'with' if syntax else 'without'} a syntax model. It "
            "gives trees and no links, runs on torch, and borrows the bundled segmenter for raw "
            "text. Trees are scored with gold EDUs, by original Parseval."
        )

    def describe(self, document: Document) -> EduInputs:
        return describe_edus(document, self.recipe, self.syntax)

    def annotate(self, units: Document) -> Document:
        return self.parse(units, self.describe(units))[0] if units.edus else units

    @torch.no_grad()
    def parse(self, units: Document, edus: EduInputs) -> tuple[Document, Floats]:
        """Greedily, as in the paper; with the features of its nodes' confidences."""
        chosen = choose_tree(
            SpanScorer(self.segmenter, self.encoder(edus)),
            units.text,
            units.edus or (),
            self.labels,
            temperature=1.0,
            least_mass=math.inf,
            confidence_weights=self.inventory["confidence"],
        )
        parsed = replace(units, tree=chosen.tree, signals=None, secondary_edges=None)
        return parsed, chosen.confidence_features

    def calibrate(self, dev: Sequence[Document]) -> None:
        parses = ((gold, *self.parse(gold, self.describe(gold))) for gold in filter(has_tree, dev))
        self.inventory["confidence"] = fit_confidence(parses)

    def prepare_training(self, cache: Path) -> None:
        if isinstance(self.encoder, TransformerEncoder):
            assert isinstance(self.recipe, KotoTransformerRecipe)
            self.encoder.marked.prepare_training(cache)
            self.segmenter.trains_in_bfloat16 = self.recipe.bfloat16

    def task(self, stage: Stage) -> Task:
        parts = [*self.encoder.children(), self.segmenter]
        pretrained = getattr(self.encoder, "marked", None)
        groups = [
            ParameterGroup(nn.ModuleList(p for p in parts if p is not pretrained), stage.head_rate)
        ]
        if pretrained is not None:
            groups += pretrained.parameter_groups(stage)
        return Task(KotoObjective(self, stage), groups)


@dataclass(frozen=True)
class KotoObjective:
    """Koto et al.'s loss under their dynamic oracle. It keeps each document's inputs."""

    model: KotoParser
    stage: Stage
    _described: dict[Document, EduInputs] = field(default_factory=dict)

    def examples(self, documents: Sequence[Document]) -> list[Document]:
        return list(filter(has_tree, documents))

    def loss(self, document: Document, progress: float, rng: random.Random) -> Tensor:
        """Equation 2, over the spans that algorithm 1 meets."""
        assert document.tree is not None
        model, recipe, segmenter = self.model, self.model.recipe, self.model.segmenter
        oracle, edus = Oracle(document.tree), model.encoder(self._edus(document))
        predict, alpha = SpanScorer(segmenter, edus).best_cuts, self.stage.alpha_at(progress)
        met = oracle.explore((0, len(edus)), predict, alpha, rng)
        cuts = [cut for cut in met if cut[1] in oracle.labels]
        if not cuts:  # every span was one that joins the trees of a file with several
            return edus.sum() * 0  # type: ignore[no-any-return]
        states = segmenter(edus, [(first, stop) for first, _, stop in cuts])
        labels = [model.labels.index(oracle.labels[cut]) for _, cut, _ in cuts]
        label_loss = functional.cross_entropy(
            segmenter.label_logits(states, cuts), torch.tensor(labels, device=edus.device)
        )
        of_splits = split_loss(segmenter.split_logits(states), cuts, recipe)
        return recipe.split_weight * of_splits + recipe.label_weight * label_loss

    def score(self, documents: Sequence[Document]) -> dict[str, float]:
        """With gold EDUs."""
        predicted = [self.model.parse(gold, self._edus(gold))[0] for gold in documents]
        return f1_scores(evaluate(documents, predicted), *TREE_SCORES)

    def _edus(self, document: Document) -> EduInputs:
        if document not in self._described:
            self._described[document] = self.model.describe(document)
        return self._described[document]
