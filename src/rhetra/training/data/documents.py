"""Documents as training data: the `DataKind` of every recipe but `syntax`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rhetra.analysis.transforms import relabel, relations_of, with_sentences
from rhetra.document import Document
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.inference.bundled_segmenter import add_sentences
from rhetra.inputs.corpus import Corpus, CorpusReader
from rhetra.relations import coarse_classes
from rhetra.training.core.objectives import TrainingData
from rhetra.training.data.checks import check_documents, warn_of_long_edus, warn_of_unseen_labels
from rhetra.training.data.sides import files_for
from rhetra.training.recipes.keys import BilinearRecipe, KotoRecipe, MultitaskRecipe, Recipe

to_json, from_json = to_dict, from_dict


def gather(path: Path, split: str, encoding: str | None = None) -> list[Document]:
    """One side's documents, without the layers that no recipe learns."""
    reader = CorpusReader(Corpus(path, encoding=encoding), wanted="treebank")
    documents = (item.document for item in reader.items(files_for(split, path, reader)))
    return [replace(d, signals=None, secondary_edges=None) for d in documents if d.text.strip()]


def prepare(recipe: Recipe, data: TrainingData) -> TrainingData:
    """Check the documents, and give them the labels and sentences that the recipe needs."""
    check_documents(recipe, data)
    if recipe.labels == "coarse":
        classes = coarse_classes(relations_of([*data.train, *data.dev]))
        data = TrainingData(*([relabel(document, classes) for document in side] for side in data))
    if not isinstance(recipe, BilinearRecipe):
        warn_of_unseen_labels(data)
    if isinstance(recipe, KotoRecipe):
        warn_of_long_edus(data, recipe.edu_words)
    reads_syntax = isinstance(recipe, KotoRecipe) and recipe.syntax != ""
    if not reads_syntax and not isinstance(recipe, MultitaskRecipe):
        return data
    # The bundled segmenter knows only English.
    segment = add_sentences if recipe.language == "en" else with_sentences
    return TrainingData(*([segment(d) if d.edus else d for d in side] for side in data))


def describe(documents: Sequence[Document]) -> dict[str, int]:
    """The counts that go into a model's card."""
    return {
        "documents with trees": sum(document.tree is not None for document in documents),
        "EDUs": sum(len(document.edus or ()) for document in documents),
        "documents with links": sum(document.links is not None for document in documents),
        "links": sum(len(document.links or ()) for document in documents),
        "plain texts": sum(not document.edus and document.links is None for document in documents),
    }
