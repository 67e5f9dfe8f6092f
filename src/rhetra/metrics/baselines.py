"""What a rule with no model would predict."""

from collections import Counter

from rhetra.document import Document, Documents, Link, each_document
from rhetra.metrics.items import inner_nodes
from rhetra.tree import Row, Tree


def baseline(gold: Documents) -> list[Document]:
    """A right-branching tree over gold's EDUs, and a link from each sentence to the next.

    Every node has the commonest label in `gold`. A layer that gold lacks stays `None`.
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
    return predictions
