"""What is known of a tree before it is decoded: spans that must be nodes, such as sections."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

import numpy as np

from rhetra.inference.arrays import Ints
from rhetra.inference.network import Label
from rhetra.span import Section, Span

EduRange = tuple[int, int]
"""The EDUs `range(first, stop)`."""
RequiredNodes = Mapping[EduRange, int | None]
"""Spans that nest and never cross, each with the index of its label, or `None` for any label."""

_HEADING: Label = ("SN", "organization-heading")


def section_nodes(
    sections: Sequence[Section],
    paragraphs: Sequence[Span],
    edus: Sequence[Span],
    labels: Sequence[Label],
) -> RequiredNodes:
    """Each section is a node with two children: its heading's paragraph, and all the rest.

    A model that has GUM's relation for a heading must use it there.
    """
    edu_starts = [edu.start for edu in edus]
    paragraph_ends = {paragraph.start: paragraph.end for paragraph in paragraphs}
    heading_label = labels.index(_HEADING) if _HEADING in labels else None
    nodes: dict[EduRange, int | None] = {}
    for section in sections:
        first, body, stop = (
            bisect_left(edu_starts, offset)
            for offset in (section.start, paragraph_ends[section.start], section.end)
        )
        nodes.setdefault((first, body), None)
        if body < stop:
            nodes.setdefault((body, stop), None)
            nodes[first, stop] = heading_label
    return nodes


def nesting_depths(required: RequiredNodes, edu_count: int) -> Ints:
    """[EDUs + 1]: how many of the required nodes a cut before each EDU would go through."""
    steps = np.zeros(edu_count + 1, dtype=np.int64)
    for first, stop in required:
        steps[first + 1] += 1
        steps[stop] -= 1
    return steps.cumsum()


def allowed_cuts(depths: Ints, first: int, stop: int) -> Ints:
    """The cuts of a span that break no required node within it: those of the least depth.

    Every cut goes through the nodes that hold the whole span, and a deeper cut through one more.
    """
    inside = depths[first + 1 : stop]
    return first + 1 + np.flatnonzero(inside == inside.min())
