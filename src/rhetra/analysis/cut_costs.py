"""How much harm a cut before each EDU would do.

The costs are judgements, with no fit to data on record. Their unit is the cost of one more chunk.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rhetra.document import Document
from rhetra.span import Section

INSIDE_EDU = 40.0
AFTER_HEADING = 1000.0

_ANY_CUT = 1.0
_INSIDE_PARAGRAPH = 1.0
_INSIDE_SENTENCE = 8.0
_INSIDE_SHORT_SECTION = 8.0
_ALWAYS_CUT = -1.0
_EACH_HALVING = 0.6
_LOOSE_NODE_CHUNKS = 16
"""A node that is this many chunks long costs nothing to cut; each halving of it costs more."""
_FROM_NUCLEUS = 1.0
_AFTER_LEAD_IN = 2.0
_EACH_LINK = 0.6
_LEAD_INS = ("organization-", "topic-question", "attribution", "same-unit")


def cut_costs(document: Document, edu_sizes: Sequence[int], max_size: int) -> list[float]:
    """For each EDU, what a cut before it does to the units, the tree and the topic chains."""
    parts = (_unit_costs(document), _tree_costs(document, edu_sizes, max_size))
    return [sum(costs) for costs in zip(*parts, _link_costs(document), strict=True)]


def with_section_costs(
    document: Document, costs: Sequence[float], short: Sequence[Section], long: Sequence[Section]
) -> list[float]:
    """A section that fits in a chunk is kept whole, and a longer one gets chunks of its own.

    So a chunk is either whole sections or a part of one, and its headings say what it is about.
    """
    starts = [edu.start for edu in document.edus or ()]
    changed = list(costs)
    for section in short:
        for index in range(
            bisect_left(starts, section.start) + 1, bisect_left(starts, section.end)
        ):
            changed[index] += _INSIDE_SHORT_SECTION
    for section in long:
        for edge in (section.start, section.end):
            if (index := bisect_left(starts, edge)) < len(starts):
                changed[index] = _ALWAYS_CUT
    return changed


def _unit_costs(document: Document) -> list[float]:
    edus = document.edus or ()
    costs = [_ANY_CUT] * len(edus)
    for units, cost in (
        (document.paragraphs, _INSIDE_PARAGRAPH),
        (document.sentences, _INSIDE_SENTENCE),
    ):
        starts = {unit.start for unit in units or edus}
        for index, edu in enumerate(edus):
            if edu.start not in starts:
                costs[index] += cost
    return costs


def _tree_costs(document: Document, edu_sizes: Sequence[int], max_size: int) -> list[float]:
    costs = [0.0] * len(edu_sizes)
    size_before = list(accumulate(edu_sizes, initial=0))

    def chunks_in(edus: range) -> float:
        return max(size_before[edus.stop] - size_before[edus.start], 1) / max_size

    for node in document.tree.walk() if document.tree else ():
        children = node.children
        # A node many chunks long must be cut somewhere; the smaller it is, the tighter it holds.
        cost = _EACH_HALVING * max(0.0, math.log2(_LOOSE_NODE_CHUNKS / chunks_in(node.edus)))
        if node.nuclearity in ("NS", "SN"):
            satellite = children[1] if node.nuclearity == "NS" else children[0]
            cost += _FROM_NUCLEUS * max(0.0, 1 - chunks_in(satellite.edus))
        leads_in = (node.relation or "").lower().startswith(_LEAD_INS) and node.nuclearity != "NS"
        for left, right in pairwise(children):
            costs[right.edus.start] = cost
            if leads_in and chunks_in(left.edus) < 0.5:
                costs[right.edus.start] += _AFTER_LEAD_IN
    return costs


def _link_costs(document: Document) -> list[float]:
    """Each link weighs on every cut between its two sentences."""
    edus, sentences = document.edus or (), document.sentences or ()
    edu_at = {edu.start: index for index, edu in enumerate(edus)}
    changes = [0.0] * len(edus)  # a running sum of these gives the weight at each EDU
    for link in document.links or ():
        weight = _EACH_LINK * (1 if link.confidence is None else link.confidence)
        after_source = edu_at.get(sentences[link.source + 1].start)
        target = edu_at.get(sentences[link.target].start)
        if after_source is not None and target is not None:
            changes[after_source] += weight
            if target + 1 < len(edus):
                changes[target + 1] -= weight
    return list(accumulate(changes))
