"""Documents as training data: gathering them, checking them, and filling in their sentences."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from rhetra.analysis.transforms import relabel, relations_of
from rhetra.document import Document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.inference.network import Label
from rhetra.inference.treebanks import add_sentences
from rhetra.inputs.corpora import find_entries, splits_of
from rhetra.relations import coarse_classes
from rhetra.span import spans_from_starts
from rhetra.text.positions import is_masked, solid
from rhetra.training.objectives import Data
from rhetra.training.oracle import Oracle
from rhetra.training.papers.words import split_words
from rhetra.training.recipe import BilinearRecipe, KotoRecipe, Recipe, SharedRecipe

to_json, from_json = to_dict, from_dict

_HELD_OUT = 10
_FULL_STOP = re.compile(r"[.!?。！？؟।][\s\"'”’»」』)）\]]*$")


def gather(path: Path, split: str) -> list[Document]:
    """A corpus with no dev split, such as RST-DT, gives every tenth training file as dev."""
    entries = find_entries(path)
    splits = splits_of(entries) if path.is_dir() else []
    if "train" in splits and "test" in splits and "dev" not in splits:
        numbered = enumerate(find_entries(path, "train"), start=1)
        entries = [e for number, e in numbered if (number % _HELD_OUT == 0) == (split == "dev")]
    elif splits:
        entries = find_entries(path, split)
    documents = (document for entry in entries for document in entry.read())
    return [replace(d, signals=None, secondary_edges=None) for d in documents if d.text.strip()]


def prepare(recipe: Recipe, data: Data) -> Data:
    _check(recipe, data)
    if recipe.labels == "coarse":
        classes = coarse_classes(relations_of([*data.train, *data.dev]))
        data = Data(*([relabel(document, classes) for document in side] for side in data))
    if not isinstance(recipe, BilinearRecipe):
        _warn_of_unseen_labels(data)
    if isinstance(recipe, KotoRecipe):
        _warn_of_long_edus(data, recipe.edu_words)
    if not isinstance(recipe, SharedRecipe) and not getattr(recipe, "syntax", ""):
        return data
    complete = add_sentences if recipe.language == "en" else _add_sentences_by_punctuation
    return Data(*([complete(d) if d.edus else d for d in side] for side in data))


def describe(documents: Sequence[Document]) -> dict[str, int]:
    return {
        "documents with trees": sum(document.tree is not None for document in documents),
        "EDUs": sum(len(document.edus or ()) for document in documents),
        "documents with links": sum(document.links is not None for document in documents),
        "links": sum(len(document.links or ()) for document in documents),
        "plain texts": sum(not document.edus and document.links is None for document in documents),
    }


def labels_of(documents: Sequence[Document]) -> tuple[Label, ...]:
    trees = [document.tree for document in documents if document.tree is not None]
    return tuple(sorted({label for tree in trees for label in Oracle(tree).labels.values()}))


def has_tree(document: Document) -> bool:
    return bool(labels_of([document]))


def has_links(document: Document) -> bool:
    return document.links is not None and len(document.sentences or ()) > 1


def _check(recipe: Recipe, data: Data) -> None:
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
    seen = {solid(document.text) for document in data.train}
    for document in data.dev:
        if solid(document.text) in seen:
            raise InputError(
                f"The document {name_of(document)} is in both train and dev, which would make dev "
                "scores too good; take it out of one."
            )


def _needed_layer(recipe: Recipe) -> tuple[str, Callable[[Document], object]]:
    if isinstance(recipe, KotoRecipe):
        return "a tree of two EDUs or more", has_tree
    if isinstance(recipe, BilinearRecipe):
        return "topic links", lambda document: document.links
    if isinstance(recipe, SharedRecipe) and recipe.start_from:
        return "two EDUs or a topic link", lambda d: d.links or len(d.edus or ()) > 1
    return "two EDUs (links alone need `--from default`)", lambda d: len(d.edus or ()) > 1


def _warn_of_unseen_labels(data: Data) -> None:
    if unseen := sorted(set(labels_of(data.dev)) - set(labels_of(data.train))):
        names = ", ".join(f"{relation} ({nuclearity})" for nuclearity, relation in unseen)
        warnings.warn(
            f"Only dev has {names}, so training cannot teach that.", RhetraWarning, stacklevel=1
        )


def _warn_of_long_edus(data: Data, limit: int) -> None:
    documents = [document for side in data for document in side]
    if cut := [d for d in documents for e in d.edus or () if len(split_words(e.text)) > limit]:
        warnings.warn(
            f"{len(cut)} EDU(s), the first in {name_of(cut[0])}, have more than {limit} words; the "
            f"model reads only their first {limit}, unless you raise edu_words.",
            RhetraWarning,
            stacklevel=1,
        )


def _add_sentences_by_punctuation(document: Document) -> Document:
    """For languages that the bundled segmenter does not know."""
    if document.sentences is not None:
        return document
    edus, paragraphs = document.edus or (), {p.start for p in document.paragraphs or ()}
    starts = [
        edu.start
        for before, edu in pairwise(edus)
        if edu.start in paragraphs or _FULL_STOP.search(before.text[-20:])
    ]
    return replace(document, sentences=spans_from_starts(document.text, [0, *starts]))
