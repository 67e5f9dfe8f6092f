"""Sentences for a treebank that has none, from the bundled segmenter."""

from dataclasses import replace
from functools import cache

from rhetra.analysis import transforms
from rhetra.document import Document, check_document
from rhetra.inference.loading import load
from rhetra.inference.parser import Parser
from rhetra.text.language import is_plainly_not_english


@cache
def _segmenter() -> Parser:
    return load()


def add_sentences(document: Document) -> Document:
    """The document with sentences from the bundled segmenter, unless it has its own.

    A treebank in another language than English gets them from its punctuation.
    """
    check_document(document, "add_sentences")
    if document.sentences is not None:
        return document
    if document.edus and is_plainly_not_english(document.text):
        return transforms.with_sentences(document)
    units = _segmenter().segment(
        document.text, id=document.id, edus=document.edus, paragraphs=document.paragraphs or "none"
    )
    return replace(document, sentences=units.sentences)


def over_sentences(document: Document) -> Document:
    """The document with its sentences as the EDUs, and the part of the tree that joins them."""
    check_document(document, "over_sentences")
    return transforms.over_sentences(add_sentences(document) if document.tree else document)
