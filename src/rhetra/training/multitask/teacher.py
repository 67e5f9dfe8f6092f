"""Finished models, whose vectors and opinions a new one learns from."""

import math
from collections.abc import Sequence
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
from rhetra.inference.nodes import merge_chains
from rhetra.inference.splitting import decode_tree
from rhetra.inference.tokens import Tokens, tokenize
from rhetra.inference.units import choose_blocks
from rhetra.inference.windows import plan_windows
from rhetra.training.multitask.cache import WindowCache
from rhetra.training.multitask.starting_model import ExportedEncoder
from rhetra.training.multitask.unit_head import UnitHead
from rhetra.tree import Row, Tree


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


class Panel:
    """Teachers with one vote each. The first cuts a text into EDUs, and is the one imitated."""

    def __init__(self, teachers: Sequence[Teacher]) -> None:
        self._first, *self._others = teachers
        self.width = self._first.width

    def parse(self, text: str) -> tuple[Document, TreeScorer | None]:
        """Their units and tree, and the scores that the tree was chosen by."""
        analysis = Analysis(self._first.model, text)
        units, labels = analysis.units(), self._first.model.settings.labels
        edus = units.edus or ()
        if len(edus) < 2 or not labels:
            return units, None
        others = [
            Analysis(teacher.model, text, sentences=units.sentences, edus=edus)
            for teacher in self._others
        ]
        scorer = _Votes([each.tree_scorer() for each in (analysis, *others)])
        splits = merge_chains(decode_tree(scorer, len(edus)), labels)
        rows = [Row(split.first, split.stop, *labels[split.label]) for split in splits]
        return replace(units, tree=Tree(text, edus, rows)), scorer

    def token_targets(self, document: Document, student: Tokens) -> TokenTargets:
        targets = self._first.token_targets(document, student)
        sums, votes = targets.unit_chances, torch.ones(len(targets.tokens), 1)
        for teacher in self._others:
            other = teacher.token_targets(document, student)
            _, in_first, in_other = np.intersect1d(
                targets.tokens, other.tokens, return_indices=True
            )
            sums[in_first] += other.unit_chances[in_other]
            votes[in_first] += 1
        return targets._replace(unit_chances=sums / votes)


class _Votes:
    """One ensemble of all the scorers' members, repeated so that each scorer has as many."""

    def __init__(self, scorers: Sequence[TreeScorer]) -> None:
        self._scorers = scorers
        self.priors = scorers[0].priors

    def splits(self, cuts: Ints) -> Floats:
        return _evened([scorer.splits(cuts) for scorer in self._scorers])

    def labels(self, cuts: Ints) -> Floats:
        return _evened([scorer.labels(cuts) for scorer in self._scorers])


def _evened(ensembles: Sequence[Floats]) -> Floats:
    size = math.lcm(*map(len, ensembles))
    return np.concatenate([members.repeat(size // len(members), 0) for members in ensembles])
