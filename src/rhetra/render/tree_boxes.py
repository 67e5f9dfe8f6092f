"""Each node of a tree with its words, size and colour: all that does not depend on folding."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil

from rhetra.render.lettering import (
    is_right_to_left,
    printable,
    text_width,
    unbreakable_runs,
    wrap,
)
from rhetra.render.palette import DOUBTFUL, relation_ink
from rhetra.render.sides import MARKS, Side
from rhetra.tree import Node

TEXT_SIZE, LABEL_SIZE = 12, 11
_NARROWEST, _WIDEST, _PADDING = 84, 168, 14
_LONG_LIST = 5
_EDUS_KEPT = 2048  # the tree editor draws the same EDUs again after each edit
_VERDICT_INKS = {"same": "muted", "label": "orange", "span": "red"}


@dataclass
class Box:
    """Boxes are kept in the order of `Tree.walk`, and name each other by index."""

    node: Node
    caption: str
    """The numbers of its EDUs, counted from 1."""
    ink: str = "muted"
    children: list[int] = field(default_factory=list)
    head: int = 0
    """The leaf that stands for it when it is folded."""
    width: int = 0
    lines: list[str] = field(default_factory=list)
    """A leaf's text, or an inner node's relation for where one line has no room."""
    right_to_left: bool = False
    label: str = ""
    label_width: int = 0
    doubtful: bool = False
    flat: bool = False
    """Its satellite is one of several of the same nucleus, so it has no level of its own."""
    tier: int = 0
    """How many arcs lie under its own."""
    tiers: int = 0
    """The extra room above its children: for arcs over arcs, or for a long list's lines."""


def tree_boxes(sides: Sequence[Side]) -> dict[str | None, list[Box]]:
    """For each side that has a tree, by its name. The same EDU is equally wide on both."""
    trees = {
        side.name: [_box(node, side) for node in side.document.tree.walk()]
        for side in sides
        if side.document.tree is not None
    }
    labels = {line for boxes in trees.values() for box in boxes for line in box.lines}
    least = max([_NARROWEST, *(text_width(line, LABEL_SIZE) + _PADDING for line in labels)])
    for boxes in trees.values():
        _connect(boxes, least)
    return trees


def _connect(boxes: Sequence[Box], least: float) -> None:
    """Fill in what a box takes from its children; no column is narrower than `least`."""
    indices = {box.node.edus: index for index, box in enumerate(boxes)}
    arcs: dict[int, dict[str, int]] = {}
    for index, box in reversed(list(enumerate(boxes))):
        node = box.node
        if node.nuclearity is None:
            box.head, box.width = index, ceil(max(least, _column_width(node.text)))
            box.lines = list(_column_lines(node.text, box.width))
            box.right_to_left = is_right_to_left(node.text)
            continue
        box.children = [indices[child.edus] for child in node.children]
        nucleus = box.children[node.nuclearity == "SN"]
        box.head = boxes[nucleus].head
        if node.nuclearity == "NN":
            box.tiers = int(len(box.children) >= _LONG_LIST)
        else:
            boxes[nucleus].flat = boxes[nucleus].node.added and nucleus in arcs
            counts = arcs[index] = arcs[nucleus] if boxes[nucleus].flat else {"NS": 0, "SN": 0}
            box.tier = counts[node.nuclearity]
            counts[node.nuclearity] += 1
            box.tiers = max(counts.values()) - 1


def _box(node: Node, side: Side) -> Box:
    first, last = node.edus.start + 1, node.edus.stop
    box = Box(node, str(first) if first == last else f"{first}–{last}")
    verdict = side.verdicts.get(node.edus)
    mark = f"{MARKS[verdict]} " if verdict in MARKS else ""
    if node.relation is not None:
        box.ink = relation_ink(node.relation)
        box.doubtful = node.confidence is not None and node.confidence < DOUBTFUL
        name = printable(node.relation) + "?" * box.doubtful
        box.label = mark + name
        box.label_width = ceil(text_width(box.label, LABEL_SIZE))
        top, *rest = _halves(name)
        box.lines = [mark + top, *rest]
    elif node.nuclearity is None:
        box.caption = mark + box.caption
    if verdict is not None:
        box.ink = _VERDICT_INKS[verdict]
    return box


def _halves(name: str) -> list[str]:
    breaks = [match.end() for match in re.finditer(r"[-_ ](?=.)", name)]
    if not breaks:
        return [name]
    middle = min(breaks, key=lambda place: abs(2 * place - len(name)))
    return [name[:middle].rstrip(), name[middle:]]


@lru_cache(maxsize=_EDUS_KEPT)
def _column_lines(text: str, width: int) -> tuple[str, ...]:
    return tuple(wrap(text, width - _PADDING, TEXT_SIZE))


@lru_cache(maxsize=_EDUS_KEPT)
def _column_width(text: str) -> float:
    """Wide enough for about four lines, and for the longest word."""
    widths = [text_width(run, TEXT_SIZE) for run in unbreakable_runs(text)]
    return min(_WIDEST, max([sum(widths) / 3.4, *widths]) + _PADDING)
