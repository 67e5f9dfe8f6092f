"""Treebank work that may need the bundled segmenter, because a treebank has no sentences."""

import os
from dataclasses import replace
from functools import cache

from rhetra._helpers.files import as_path
from rhetra.analysis import transforms
from rhetra.document import Document, Documents, check_document, each_document
from rhetra.errors import FormatError
from rhetra.formats.registry import FORMATS, Format, choose_format
from rhetra.formats.writing import Writer, is_folder, write_file, write_folder
from rhetra.inference.loading import load
from rhetra.inference.parser import Parser
from rhetra.metrics.analyses import analysis_table
from rhetra.metrics.pairing import pair_documents
from rhetra.metrics.report import Granularity, Metric
from rhetra.metrics.score import Average
from rhetra.metrics.table import Table


@cache
def _segmenter() -> Parser:
    return load()


def add_sentences(document: Document) -> Document:
    """The document with sentences from the bundled segmenter, unless it has its own."""
    check_document(document, "add_sentences")
    if document.sentences is not None:
        return document
    units = _segmenter().segment(
        document.text, id=document.id, edus=document.edus, paragraphs=document.paragraphs or "none"
    )
    return replace(document, sentences=units.sentences)


def over_sentences(document: Document) -> Document:
    """The document with its sentences as the EDUs, and the part of the tree that joins them."""
    check_document(document, "over_sentences")
    return transforms.over_sentences(add_sentences(document) if document.tree else document)


def analyze(
    gold: Documents,
    predicted: Documents,
    kind: str,
    *,
    metric: Metric = "original",
    labels: Granularity = "fine",
    average: Average = "micro",
) -> Table:
    """One analysis of the predicted trees.

    `kind` is "length", "genre", "level", "relation", "nuclearity-confusion",
    "relation-confusion" or "errors". The options are those of `evaluate`.
    """
    pairs = pair_documents(gold, predicted)
    if kind == "level":
        pairs = [(ours if found.sentences else add_sentences(ours), found) for ours, found in pairs]
    return analysis_table(pairs, kind, metric, labels, average)


def ready_for(format: Format, document: Document) -> Document:
    return add_sentences(document) if "sentences" in format.needs else document


def write(documents: Documents, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a document, or several, to a file or a folder.

    The suffix, or `format`, picks the format. A folder gets a file a document; for a list, a
    new path with no suffix is one. One warning lists what the format could not hold.
    """
    target = as_path(path, "write(documents, path)")
    to_folder = target.is_dir() if isinstance(documents, Document) else is_folder(target)
    to_folder |= os.fspath(path).endswith(("/", os.sep))
    if to_folder and format is None:
        raise FormatError(
            f"{target}: for a folder, give format= as one of {', '.join(FORMATS)}; for a file, "
            "add one as its suffix."
        )
    writer = Writer(choose_format(target, format))
    prepared = (ready_for(writer.format, document) for document in each_document(documents))
    (write_folder if to_folder else write_file)(prepared, target, writer)
    writer.report_losses()
