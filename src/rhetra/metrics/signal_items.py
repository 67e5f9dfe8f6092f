"""The items that the scores of signals compare."""

import re
from collections.abc import Hashable, Iterator
from itertools import accumulate

from rhetra.document import Document
from rhetra.signals import MARKER, ORPHAN, Signal
from rhetra.text.positions import unspaced_edges

_WORD = re.compile(r"\w+")
_MARK = re.compile(r"\S")


def signal_items(document: Document) -> dict[str, set[Hashable]]:
    """The words of discourse markers, and each node's types of signal.

    A marker's words count wherever it is attached. A type counts on the right node, and only if it
    has tokens there.
    """
    edges = unspaced_edges(document.edus or ())
    markers = (words for signal, words in signal_words(document) if signal.type in (MARKER, ORPHAN))
    return {
        "marker": {word for words in markers for word in words},
        "signal": {
            (edges[signal.source.start], edges[signal.source.stop], signal.type)
            for signal in document.signals or ()
            if isinstance(signal.source, range) and signal.tokens and signal.type != ORPHAN
        },
    }


def signal_words(document: Document) -> Iterator[tuple[Signal, list[int]]]:
    """Each signal, with where its words start, in characters that are not white space.

    Punctuation is a word only in a token that has no other: .rs4 may have "But," for "But".
    """
    before = list(accumulate((not mark.isspace() for mark in document.text), initial=0))
    for signal in document.signals or ():
        starts = [
            before[token.start + match.start()]
            for token in signal.tokens
            for match in list(_WORD.finditer(token.text)) or _MARK.finditer(token.text)
        ]
        yield signal, starts
