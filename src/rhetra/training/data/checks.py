"""Faults of the documents that would waste a run, found before its first step."""

import warnings
from collections.abc import Callable

from rhetra.document import Document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.text.positions import is_masked, without_spaces
from rhetra.training.core.objectives import TrainingData
from rhetra.training.data.layers import has_tree, labels_of
from rhetra.training.data.words import split_words
from rhetra.training.recipes.keys import BilinearRecipe, KotoRecipe, MultitaskRecipe, Recipe


def check_documents(recipe: Recipe, data: TrainingData) -> None:
    """Refuse masked text, a side with nothing to learn from, and a document on both sides."""
    for document in (*data.train, *data.dev):
        if is_masked(document.text):
            raise InputError(
                f"The document {name_of(document)} has underscores in place of its words, so "
                "nothing can be learned from it; restore its text with its corpus's script."
            )
    layer, has_layer = _needed_layer(recipe)
    for split, documents in data._asdict().items():
        if not any(map(has_layer, documents)):
            raise InputError(f"No {split} document has {layer}; give some that do with --{split}.")
    seen = {without_spaces(document.text) for document in data.train}
    for document in data.dev:
        if without_spaces(document.text) in seen:
            raise InputError(
                f"The document {name_of(document)} is in both train and dev, which would make dev "
                "scores too good; take it out of one."
            )


def _needed_layer(recipe: Recipe) -> tuple[str, Callable[[Document], object]]:
    if isinstance(recipe, KotoRecipe):
        return "a tree of two EDUs or more", has_tree
    if isinstance(recipe, BilinearRecipe):
        return "topic links", lambda document: document.links
    if isinstance(recipe, MultitaskRecipe) and recipe.start_from:
        return "two EDUs or a topic link", lambda d: d.links or len(d.edus or ()) > 1
    return "two EDUs (links alone need `--from default`)", lambda d: len(d.edus or ()) > 1


def warn_of_unseen_labels(data: TrainingData) -> None:
    """Name the labels that dev has and train lacks."""
    if unseen := sorted(set(labels_of(data.dev)) - set(labels_of(data.train))):
        names = ", ".join(f"{relation} ({nuclearity})" for nuclearity, relation in unseen)
        warnings.warn(
            f"Only dev has {names}, so training cannot teach that.", RhetraWarning, stacklevel=1
        )


def warn_of_long_edus(data: TrainingData, limit: int) -> None:
    """Count the EDUs that Koto et al.'s models will read only in part."""
    documents = [document for side in data for document in side]
    if cut := [d for d in documents for e in d.edus or () if len(split_words(e.text)) > limit]:
        warnings.warn(
            f"{len(cut)} EDU(s), the first in {name_of(cut[0])}, have more than {limit} words; the "
            f"model reads only their first {limit}, unless you raise edu_words.",
            RhetraWarning,
            stacklevel=1,
        )
