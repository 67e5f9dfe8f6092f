"""Which layers a document has for a model to learn."""

from collections.abc import Sequence

from rhetra.document import Document
from rhetra.inference.network import Label
from rhetra.training.core.oracle import Oracle


def labels_of(documents: Sequence[Document]) -> tuple[Label, ...]:
    """Each pair of nuclearity and relation in the documents' trees, in order."""
    trees = [document.tree for document in documents if document.tree is not None]
    return tuple(sorted({label for tree in trees for label in Oracle(tree).labels.values()}))


def has_tree(document: Document) -> bool:
    """Whether it has a labelled node."""
    return bool(labels_of([document]))


def has_links(document: Document) -> bool:
    """Whether its links are annotated, and it has two sentences to link."""
    return document.links is not None and len(document.sentences or ()) > 1
