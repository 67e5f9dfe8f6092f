"""Learning units and trees from a treebank, and those and links from teachers."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.document import Document
from rhetra.inference.encoder_input import text_to_windows
from rhetra.inference.linking import cohesion_features
from rhetra.inference.network import Model, TreeScorer
from rhetra.inference.pipeline import Analysis
from rhetra.inference.tokens import Tokens
from rhetra.inference.units import boundary_codes
from rhetra.inference.windows import Window
from rhetra.metrics.report import evaluate, f1_scores
from rhetra.text.boundaries import Boundary
from rhetra.text.layout import Block
from rhetra.training.core.oracle import Oracle
from rhetra.training.data.layers import has_links, has_tree
from rhetra.training.multitask.link_objective import gold_choices, link_loss
from rhetra.training.multitask.network import TorchNetwork
from rhetra.training.multitask.pruning import prune
from rhetra.training.multitask.teacher import TeacherEnsemble, TokenTargets
from rhetra.training.multitask.tree_head import TreeHead
from rhetra.training.multitask.tree_loss import Passage, tree_loss
from rhetra.training.recipes.keys import Stage

# Set by hand; no search for better values is on record.
_SHORT_PASSAGE = range(3, 40)  # EDUs
_UNIT_WEIGHT = 1.5
_LINK_WEIGHT = 2.0


@dataclass(frozen=True)
class StructureObjective:
    """The losses of units, trees, links and imitation, which share one pass of the encoder."""

    model: Model
    network: TorchNetwork
    stage: Stage
    learns_units: bool
    heads: Sequence[TreeHead]
    teachers: TeacherEnsemble | None
    link_heads: Sequence[nn.Module] = ()

    def examples(self, documents: Sequence[Document]) -> list[Document]:
        return [
            document
            for document in documents
            if (document.edus and (self.learns_units or has_tree(document)))
            or (self.stage.teacher_labels and not document.edus)
        ]

    def loss(self, document: Document, progress: float, rng: random.Random) -> Tensor:
        """Summed over the document and divided by its EDUs."""
        if share := self.stage.pruning_at(progress):
            prune(self.network.encoder.tuned, share)
        given, is_taught, teacher_scorer = document, not document.edus, None
        if is_taught and self.teachers is not None:
            document, teacher_scorer = self.teachers.parse(document.text)
        edus = document.edus or ()
        paragraphs = "none" if rng.random() < self.stage.without_paragraphs else "auto"
        read = text_to_windows(self.model, document.text, paragraphs, [edus])
        tokens = read.tokens
        vectors, logits = self._encode(read.windows)
        imitates = self.stage.imitation > 0 and vectors.requires_grad
        taught = None
        if self.teachers is not None and (imitates or (is_taught and self.learns_units)):
            taught = self.teachers.token_targets(document, tokens)
        # A plain text may turn out to be one EDU, with nothing to teach a tree head.
        losses = [vectors.new_zeros((), requires_grad=True)]
        if imitates and taught is not None:
            imitated = self.network.imitator(vectors[taught.tokens])
            distance = functional.mse_loss(imitated, taught.vectors.to(vectors.device))
            losses.append(self.stage.imitation * len(edus) * distance)
        if logits is not None:
            unit_loss = self._unit_loss(document, tokens, logits, taught if is_taught else None)
            losses.append(_UNIT_WEIGHT * unit_loss)
        if document.tree is not None and len(edus) > 1 and self.heads:
            pooled = _pool(vectors, self.network.tensor(tokens.ranges(edus)))
            alpha = self.stage.alpha_at(progress)
            losses += self._tree_losses(document, read.blocks, pooled, teacher_scorer, alpha, rng)
        if self.link_heads and (has_links(given) or is_taught):
            linked = given if has_links(given) else document
            losses.append(_LINK_WEIGHT * self._link_loss(linked, tokens, vectors))
        return torch.stack(losses).sum() / len(edus)

    def score(self, documents: Sequence[Document]) -> dict[str, float]:
        """From raw text."""
        documents = [document for document in documents if document.edus]
        analyses = (Analysis(self.model, document.text) for document in documents)
        predicted = [
            replace(analysis.units(), id=gold.id, tree=analysis.tree() if self.heads else None)
            for gold, analysis in zip(documents, analyses, strict=True)
        ]
        return f1_scores(evaluate(documents, predicted), "segmentation", "span", "full")

    def _tree_losses(
        self,
        document: Document,
        blocks: Sequence[Block],
        pooled: Tensor,
        teacher_scorer: TreeScorer | None,
        alpha: float,
        rng: random.Random,
    ) -> Iterator[Tensor]:
        """One for each head and each of its passages."""
        assert document.tree is not None
        oracle, edus = Oracle(document.tree), document.edus or ()
        # However many heads there are, trees and units keep their shares of the encoder.
        sharers = len(self.heads) if pooled.requires_grad else 1
        for head in self.heads:
            for first, stop in _passages(document, rng):
                codes = boundary_codes(
                    edus[first:stop], document.sentences or (), (b.start for b in blocks)
                )
                passage = Passage(
                    oracle, first, pooled[first:stop], self.network.tensor(codes), teacher_scorer
                )
                yield tree_loss(head, passage, self.model.settings.labels, alpha, rng) / sharers

    def _link_loss(self, document: Document, tokens: Tokens, vectors: Tensor) -> Tensor:
        """The heads' mean, against the document's own links or else the teachers'."""
        assert self.teachers is not None
        sentences, is_gold = document.sentences or (), has_links(document)
        choices = None
        if len(sentences) > 1:
            choices = gold_choices(document) if is_gold else self.teachers.link_choices(document)
        if choices is None:
            return vectors.new_zeros(())
        pooled = _pool(vectors, self.network.tensor(tokens.ranges(sentences)))
        features = cohesion_features([s.text for s in sentences], pooled.detach().cpu().numpy())
        loss = link_loss(self.link_heads, pooled, self.network.tensor(features), choices)
        return loss / len(self.link_heads)

    def _encode(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor | None]:
        """Each token's vector, and its unit logits if units are being learned."""
        encoded = self.network.all_vectors([window.ids for window in windows])
        places = (self.network.tensor(window.positions) for window in windows)
        outputs = list(zip(encoded, places, strict=True))
        vectors = torch.cat([of_window[own] for of_window, own in outputs])
        if not self.learns_units:
            return vectors, None
        return vectors, torch.cat(
            [self.network.units(of_window)[own] for of_window, own in outputs]
        )

    def _unit_loss(
        self, document: Document, tokens: Tokens, logits: Tensor, taught: TokenTargets | None
    ) -> Tensor:
        targets = np.zeros((len(tokens), 2), dtype=np.float32)
        counted = np.zeros_like(targets)
        layers = ((Boundary.EDU, document.edus), (Boundary.SENTENCE, document.sentences))
        for column, (unit, spans) in enumerate(layers):
            if spans is not None:
                targets[tokens.ranges(spans)[:, 0], column] = 1
                counted[:, column] = (tokens.allowed >= unit) & (
                    tokens.allowed < Boundary.PARAGRAPH
                )
        if taught is not None:
            targets[taught.tokens] = taught.unit_probs.numpy()
        return functional.binary_cross_entropy_with_logits(
            logits, self.network.tensor(targets), self.network.tensor(counted), reduction="sum"
        )


def _pool(vectors: Tensor, ranges: Tensor) -> Tensor:
    """[EDUs, 3, width]: each one's first, last and mean token, as in parsing but with gradients."""
    first, stop = ranges.T
    sums = functional.pad(vectors.cumsum(0), (0, 0, 1, 0))
    means = (sums[stop] - sums[first]) / (stop - first)[:, None]
    return torch.stack([vectors[first], vectors[stop - 1], means], dim=1)


def _passages(document: Document, rng: random.Random) -> list[tuple[int, int]]:
    """The whole document, and a subtree of whole sentences: users bring short texts too."""
    assert document.tree is not None
    starts = {sentence.start for sentence in document.sentences or ()}
    ends = {sentence.end for sentence in document.sentences or ()}
    short = [
        node.edus
        for node in document.tree.walk()
        if len(node.edus) in _SHORT_PASSAGE and node.start in starts and node.end in ends
    ]
    chosen = [document.tree.root.edus, *rng.sample(short, min(1, len(short)))]
    return [(edus.start, edus.stop) for edus in chosen]
