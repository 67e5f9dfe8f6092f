"""A finished model, whose vectors and opinions a smaller one learns from."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rhetra.document import Document
from rhetra.inference.analysis import Analysis
from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.network import TreeScorer
from rhetra.inference.tokens import Tokens, tokenize
from rhetra.inference.units import choose_blocks
from rhetra.inference.windows import plan_windows
from rhetra.training.shared.cache import WindowCache
from rhetra.training.shared.starting_model import ExportedEncoder
from rhetra.training.shared.unit_head import UnitHead


class TokenTargets(NamedTuple):
    tokens: Ints
    """Those of the student's tokens that start where one of the teacher's does."""
    vectors: Tensor
    unit_chances: Tensor


class Teacher:
    """A network that reads each window once, however many epochs ask for it."""

    def __init__(self, name: str, cache: Path) -> None:
        self._encoder = ExportedEncoder(name)
        self._cache = WindowCache(cache, self._encoder.fixed_weights())
        self._exported = self._encoder.model.network
        self._units = UnitHead(self._encoder.width).eval().requires_grad_(False)
        self._encoder.load_heads(self._units, nn.ModuleList(), nn.ModuleList(), ())
        self.model = replace(self._encoder.model, network=self)
        self.width = self._encoder.width

    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        vectors = self._vectors(ids)
        return vectors.numpy(), self._units(vectors).numpy()

    def tree_scorer(self, edus: Floats, boundaries: Ints) -> TreeScorer:
        return self._exported.tree_scorer(edus, boundaries)

    def link_logits(self, sentences: Floats, cohesion: Floats) -> Floats:
        return self._exported.link_logits(sentences, cohesion)

    def parse(self, text: str) -> tuple[Document, TreeScorer | None]:
        """Its units and tree, and the scores that the tree was chosen by."""
        analysis = Analysis(self.model, text)
        document = replace(analysis.units(), tree=analysis.tree())
        return document, None if document.tree is None else analysis.tree_scorer()

    def token_targets(self, document: Document, student: Tokens) -> TokenTargets:
        """It reads the paragraph breaks even where the student is shown none."""
        text, settings = document.text, self.model.settings
        blocks = choose_blocks(text, "auto", [document.edus] if document.edus else [])
        tokens = tokenize(self.model.tokenizer, text, blocks, settings.special_tokens.unknown)
        windows = plan_windows(tokens, settings.window, settings.special_tokens)
        outputs = [(self._vectors(window.ids), window.positions) for window in windows]
        _, in_student, in_teacher = np.intersect1d(
            student.offsets, tokens.offsets, return_indices=True
        )
        return TokenTargets(
            in_student,
            torch.cat([vectors[own] for vectors, own in outputs])[in_teacher],
            torch.cat([self._units(vectors)[own] for vectors, own in outputs])[
                in_teacher
            ].sigmoid(),
        )

    def _vectors(self, ids: Ints) -> Tensor:
        return self._cache.get(ids, lambda: self._encoder.lower(torch.from_numpy(ids)))
