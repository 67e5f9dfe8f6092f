"""Giving sentences to a treebank that has none."""

import re
from dataclasses import replace
from itertools import pairwise

from rhetra.document import Document
from rhetra.inference.bundled_segmenter import add_sentences
from rhetra.span import spans_from_starts

_FULL_STOP = re.compile(r"[.!?。！？؟।][\s\"'”’»」』)）\]]*$")


def with_sentences(document: Document, language: str) -> Document:
    """They come from the bundled segmenter for English, and otherwise from punctuation."""
    if not document.edus:
        return document
    if language == "en":
        return add_sentences(document)
    return _add_sentences_by_punctuation(document)


def _add_sentences_by_punctuation(document: Document) -> Document:
    if document.sentences is not None:
        return document
    edus, paragraphs = document.edus or (), {p.start for p in document.paragraphs or ()}
    starts = [
        edu.start
        for before, edu in pairwise(edus)
        if edu.start in paragraphs or _FULL_STOP.search(before.text[-20:])
    ]
    return replace(document, sentences=spans_from_starts(document.text, [0, *starts]))
