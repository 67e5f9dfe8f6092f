"""A corpus's statistics, by split."""

from rhetra.analysis.bridge import has_bridge
from rhetra.document import Document, Documents
from rhetra.errors import InputError
from rhetra.formats.joining import add_links
from rhetra.inputs.corpus import CorpusLike, CorpusReader
from rhetra.inputs.progress import Watcher
from rhetra.metrics.bridge_tables import bridge_listings
from rhetra.metrics.statistics import corpus_tables
from rhetra.metrics.table import Table


def corpus_statistics(
    corpus: CorpusLike, *, links: Documents | None = None, progress: Watcher | None = None
) -> dict[str, Table]:
    """A treebank's sizes, depths, labels and chains, with a column for each split and for all.

    `links` is a corpus, such as EDTC, with topic links for the trees.
    """
    parts = _read_parts(corpus, links, progress)
    return corpus_tables(parts) if parts["all"] else {}


def bridge_statistics(
    corpus: CorpusLike, *, links: Documents | None = None, progress: Watcher | None = None
) -> dict[str, Table]:
    """Each link and each chain, with its place in the tree."""
    documents = _read_parts(corpus, links, progress)["all"]
    if documents and not any(map(has_bridge, documents)):
        raise InputError(
            "Of these, no document has both a tree and topic links; parse their texts, or give a "
            "treebank and --links."
        )
    return bridge_listings(documents) if documents else {}


def _read_parts(
    corpus: CorpusLike, links: Documents | None, watcher: Watcher | None
) -> dict[str, list[Document]]:
    reader = CorpusReader(corpus, watcher, wanted="treebank")
    documents, splits = [], []
    for item in reader.items():
        documents.append(item.document)
        splits.append(item.split)
        reader.tracker.advance(item.size)
    if links is not None and documents:
        documents = add_links(documents, links)
    names = reader.splits
    parts = {
        name: [document for document, own in zip(documents, splits, strict=True) if own == name]
        for name in names
        if len(names) > 1
    }
    return {**parts, "all": documents}
