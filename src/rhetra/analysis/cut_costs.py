"""How much harm a cut before each EDU would do."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rhetra.document import Document

INSIDE_EDU = 40.0

_ANY_CUT = 1.0
_INSIDE_PARAGRAPH = 1.0
_INSIDE_SENTENCE = 8.0
_EACH_HALVING = 0.6
_FROM_NUCLEUS = 1.0
_AFTER_LEAD_IN = 2.0
_EACH_LINK = 0.6
_LEAD_INS = ("organization-", "topic-question", "attribution", "same-unit")


def cut_costs(document: Document, edu_sizes: Sequence[int], max_size: int) -> list[float]:
    edus = document.edus or ()
    costs = [_ANY_CUT] * len(edus)
    for units, cost in (
        (document.paragraphs, _INSIDE_PARAGRAPH),
        (document.sentences, _INSIDE_SENTENCE),
    ):
        starts = {unit.start for unit in units or edus}
        costs = [
            own + cost * (edu.start not in starts) for own, edu in zip(costs, edus, strict=True)
        ]

    sizes = list(accumulate(edu_sizes, initial=0))

    def chunks_in(edus: range) -> float:
        return max(sizes[edus.stop] - sizes[edus.start], 1) / max_size

    for node in document.tree.walk() if document.tree else ():
        children = node.children
        # A node many chunks long must be cut somewhere; the smaller it is, the tighter it holds.
        cost = _EACH_HALVING * max(0.0, math.log2(16 / chunks_in(node.edus)))
        if node.nuclearity in ("NS", "SN"):
            satellite = children[node.nuclearity == "NS"]
            cost += _FROM_NUCLEUS * max(0.0, 1 - chunks_in(satellite.edus))
        leads_in = (node.relation or "").lower().startswith(_LEAD_INS) and node.nuclearity != "NS"
        for left, right in pairwise(children):
            is_short = chunks_in(left.edus) < 0.5
            costs[right.edus.start] += cost + _AFTER_LEAD_IN * (leads_in and is_short)

    first_edus = {edu.start: index for index, edu in enumerate(edus)}
    sentences = document.sentences or ()
    crossing = [0.0] * len(edus)
    for link in document.links or ():
        weight = _EACH_LINK * (1 if link.confidence is None else link.confidence)
        after_source = first_edus.get(sentences[link.source + 1].start)
        target = first_edus.get(sentences[link.target].start)
        if after_source is not None and target is not None:
            crossing[after_source] += weight
            if target + 1 < len(edus):
                crossing[target + 1] -= weight
    return [cost + links for cost, links in zip(costs, accumulate(crossing), strict=True)]
