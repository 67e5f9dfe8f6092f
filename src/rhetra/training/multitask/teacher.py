"""Finished models, whose vectors and probabilities a new one learns from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.inference.arrays import Floats, Ints, ensemble_softmax
from rhetra.inference.encoder_input import text_to_windows
from rhetra.inference.ensembles import EnsembleScorer
from rhetra.inference.locating import locate
from rhetra.inference.model_folder import MANIFEST, PARTNER
from rhetra.inference.network import Label, TreeScorer
from rhetra.inference.pipeline import Analysis
from rhetra.inference.tokens import Tokens
from rhetra.inference.trees import choose_tree
from rhetra.training.core.cache import EncoderCache
from rhetra.training.multitask.starting_model import ExportedEncoder
from rhetra.training.multitask.unit_head import UnitHead
from rhetra.training.recipes.keys import MultitaskRecipe


class TokenTargets(NamedTuple):
    """What a student should give for its tokens: vectors, and the probabilities of unit starts."""

    tokens: Ints
    """Those of the student's tokens that start where one of the teacher's does."""
    vectors: Tensor
    unit_probs: Tensor


class Teacher:
    """A network that reads each window once, however many epochs ask for it."""

    def __init__(self, name: str, cache: Path) -> None:
        self._encoder = ExportedEncoder(name)
        self._cache = EncoderCache(cache, self._encoder.fixed_weights())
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
        read = text_to_windows(
            self.model, document.text, given=[document.edus] if document.edus else []
        )
        outputs = [(self._vectors(window.ids), window.positions) for window in read.windows]
        _, in_student, in_teacher = np.intersect1d(
            student.offsets, read.tokens.offsets, return_indices=True
        )
        vectors = torch.cat([of_window[own] for of_window, own in outputs])
        logits = torch.cat([self._units(of_window)[own] for of_window, own in outputs])
        return TokenTargets(in_student, vectors[in_teacher], logits[in_teacher].sigmoid())

    def _vectors(self, ids: Ints) -> Tensor:
        return self._cache.get(ids, lambda: self._encoder.lower(torch.from_numpy(ids)))


class TeacherEnsemble:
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
        scorer = EnsembleScorer([each.tree_scorer() for each in (analysis, *others)])
        tree = choose_tree(scorer, text, edus, labels, temperature=1.0).tree
        return replace(units, tree=tree), scorer

    def link_choices(self, document: Document) -> Floats | None:
        """[sentences, 1 + REACH]: their mean probabilities, if any of them gives links."""
        votes = []
        for teacher in (self._first, *self._others):
            if teacher.model.settings.has_links:
                analysis = Analysis(teacher.model, document.text, sentences=document.sentences)
                votes.append(ensemble_softmax(teacher.link_logits(*analysis.link_inputs())))
        return np.stack(votes).mean(0) if votes else None

    def token_targets(self, document: Document, student: Tokens) -> TokenTargets:
        targets = self._first.token_targets(document, student)
        sums, votes = targets.unit_probs, torch.ones(len(targets.tokens), 1)
        for teacher in self._others:
            other = teacher.token_targets(document, student)
            _, in_first, in_other = np.intersect1d(
                targets.tokens, other.tokens, return_indices=True
            )
            sums[in_first] += other.unit_probs[in_other]
            votes[in_first] += 1
        return targets._replace(unit_probs=sums / votes)


def open_teachers(
    recipe: MultitaskRecipe, labels: Sequence[Label], cache: Path
) -> TeacherEnsemble | None:
    """The recipe's teachers, if a stage needs them. `labels` are the student's."""
    if not any(stage.teacher_labels or stage.imitation for stage in recipe.stages):
        return None
    if not recipe.teacher:
        raise InputError("teacher_labels and imitation need a model; give --set teacher=MODEL.")
    is_labelling = any(stage.teacher_labels for stage in recipe.stages)
    teachers = []
    for key, name in (("teacher", recipe.teacher), ("second_teacher", recipe.second_teacher)):
        if not name:
            continue
        teachers += [Teacher(str(folder), cache) for folder in teachers_in(name)]
        if is_labelling and any(labels != each.model.settings.labels for each in teachers):
            raise InputError(
                f"The teacher {name!r} has other labels than the training data; train "
                f"`default` on this data first, and give that model with --set {key}=MODEL."
            )
    return TeacherEnsemble(teachers)


def teachers_in(name: str) -> list[Path]:
    """A model and its partner, or the models in a folder of models."""
    folder = locate(name, None)
    inside = [manifest.parent for manifest in sorted(folder.glob(f"*/{MANIFEST}"))]
    if inside and not (folder / MANIFEST).exists():
        return inside
    return [folder, *(each for each in inside if each.name == PARTNER)]
