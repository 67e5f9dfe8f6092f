"""What a rule with no model would predict."""

import re
from collections import Counter
from dataclasses import replace

from rhetra.document import Document, Documents, Link, each_document
from rhetra.metrics.items import inner_nodes
from rhetra.signals import MARKER, PREDICTED, Signal
from rhetra.span import Span
from rhetra.tree import Row, Tree

# The words that GUM's training texts mark as markers in most of the EDUs that they open.
_MARKER_LIST = """
after also although and as because before but by cause depending despite even except finally for
given however if indeed instead later moreover nevertheless nor once or rather since so than then
therefore though thus till unless until upon when whereas while without yet
"""
_OPENING_MARKER = re.compile(rf"\W*({'|'.join(_MARKER_LIST.split())})\b", re.IGNORECASE)


def baseline(gold: Documents) -> list[Document]:
    """A right-branching tree over gold's EDUs, and a link from each sentence to the next.

    Every node has the commonest label in `gold`, and markers come from a list of English words. A
    layer that gold lacks stays `None`.
    """
    documents = list(each_document(gold))
    labels = Counter(
        (node.node.nuclearity, node.relation)
        for document in documents
        for node in inner_nodes(document, {}).values()
    )
    label = labels.most_common(1)[0][0] if labels else ("NN", "joint")
    predictions = []
    for document in documents:
        edus, sentences = document.edus or (), document.sentences or ()
        rows = [Row(first, len(edus), *label) for first in range(len(edus) - 1)]
        links = tuple(Link(index, index + 1) for index in range(len(sentences) - 1))
        predictions.append(
            Document(
                id=document.id,
                text=document.text,
                paragraphs=document.paragraphs,
                sentences=document.sentences,
                edus=document.edus,
                tree=document.tree and Tree(document.text, edus, rows),
                links=None if document.links is None else links,
            )
        )
        if document.signals and document.tree:
            predictions[-1] = replace(predictions[-1], signals=listed_markers(predictions[-1]))
    return predictions


def listed_markers(document: Document) -> tuple[Signal, ...]:
    """Each listed word that opens an EDU, on the lowest satellite or list member that holds it."""
    signals = []
    for leaf in document.tree.walk() if document.tree else ():
        if not leaf.children and (match := _OPENING_MARKER.match(leaf.text)):
            node = leaf
            while node.parent and node.role == "nucleus" and node.parent.nuclearity != "NN":
                node = node.parent
            word = Span(leaf.start + match.start(1), leaf.start + match.end(1), match[1])
            signals.append(Signal(node.edus, MARKER, MARKER, (word,), PREDICTED))
    return tuple(signals)
