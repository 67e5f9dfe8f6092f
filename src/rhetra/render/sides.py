"""What is drawn: one document, or gold beside a prediction, with their differences."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rhetra.document import UNIT_LAYERS, Document, Documents, each_document
from rhetra.metrics.items import inner_nodes
from rhetra.metrics.pairing import pair_documents
from rhetra.span import Span, spans_from_starts
from rhetra.text.positions import unspaced_edges, unspaced_offsets
from rhetra.tree import Tree, inner_rows

GOLD, PREDICTED = "Gold", "Predicted"
Verdict = Literal["same", "label", "span"]
"""The other side has this too; has its span with another label; or lacks its span."""
MARKS = {"label": "≠", "span": "×"}


@dataclass(frozen=True)
class Side:
    """One of the analyses that are drawn together: gold, the prediction, or the only one."""

    name: str | None
    document: Document
    verdicts: Mapping[range, Verdict] = field(default_factory=dict)
    """By each node's EDUs; empty unless both sides have a tree."""


def sides_of(documents: Documents, gold: Documents | None = None) -> list[list[Side]]:
    """For each text, its analysis; or gold's and the predicted one, both over gold's text."""
    if gold is None:
        return [[Side(None, document)] for document in each_document(documents)]
    return [_compare(*pair) for pair in pair_documents(gold, documents)]


def _compare(gold: Document, predicted: Document) -> list[Side]:
    predicted = _onto(predicted, gold.text)
    if gold.tree is None or predicted.tree is None:
        return [Side(GOLD, gold), Side(PREDICTED, predicted)]
    # Parseval counts the nodes of binary trees, so the marks are the errors that it finds.
    gold = replace(gold, tree=gold.tree.binarize())
    predicted = replace(predicted, tree=predicted.tree.binarize())
    return [
        Side(GOLD, gold, _verdicts(gold, predicted)),
        Side(PREDICTED, predicted, _verdicts(predicted, gold)),
    ]


def _verdicts(ours: Document, theirs: Document) -> dict[range, Verdict]:
    their_edus, others = set(theirs.edus or ()), inner_nodes(theirs, {})
    verdicts: dict[range, Verdict] = {
        range(index, index + 1): "same" if edu in their_edus else "span"
        for index, edu in enumerate(ours.edus or ())
    }
    for extent, item in inner_nodes(ours, {}).items():
        if (other := others.get(extent)) is None:
            verdicts[item.node.edus] = "span"
        else:
            agrees = (item.nuclearity, item.relation) == (other.nuclearity, other.relation)
            verdicts[item.node.edus] = "same" if agrees else "label"
    return verdicts


def _onto(document: Document, text: str) -> Document:
    """The same analysis of a text that differs in white space alone."""
    if document.text == text:
        return document
    offsets = unspaced_offsets(text)
    paragraphs, sentences, edus = (
        units and spans_from_starts(text, [offsets[edge] for edge in unspaced_edges(units)[:-1]])
        for units in (getattr(document, layer) for layer in UNIT_LAYERS)
    )
    former = unspaced_offsets(document.text)

    def moved(spans: Sequence[Span]) -> tuple[Span, ...]:
        places = ((bisect_left(former, s.start), bisect_left(former, s.end)) for s in spans)
        edges = ((offsets[first], offsets[stop - 1] + 1) for first, stop in places if first < stop)
        return tuple(Span(start, end, text[start:end]) for start, end in edges)

    on_nodes = (signal for signal in document.signals or () if isinstance(signal.source, range))
    return Document(
        id=document.id,
        text=text,
        paragraphs=paragraphs,
        sentences=sentences,
        edus=edus,
        tree=document.tree and Tree(text, edus, inner_rows(document.tree)),
        links=document.links,
        signals=document.signals and tuple(replace(s, tokens=moved(s.tokens)) for s in on_nodes),
        titles=document.titles and moved(document.titles),
    )
