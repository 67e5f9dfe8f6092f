"""The classic RST diagram: an arc from each satellite to its nucleus.

The viewer folds as the reader clicks, so assets/diagram-shapes.js has this geometry too. A test
holds the two together.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from math import copysign

from rhetra.relations import gloss
from rhetra.render.scene import MARGIN, Scene, Stroke, TextLabel, arrowhead
from rhetra.render.tree_boxes import LABEL_SIZE, TEXT_SIZE, Box
from rhetra.span import Span

_LEVEL, _TIER, _ARC, _LEADING = 60, 30, 17, 15
_FOLDED_LINES = 4


@dataclass
class _Place:
    """A node's bar, and the point on it where its stem and its arcs end."""

    left: float = 0
    right: float = 0
    x: float = 0
    y: float = MARGIN
    has_bar: bool = True


def folded_to(boxes: Sequence[Box], top: int, columns: float, wanted: Span) -> set[int]:
    """The nodes to fold for about so many columns. The largest are opened first, if `wanted`."""
    folded, waiting, count = set(), [(0, top)], 1
    while waiting:
        _, index = heappop(waiting)
        node, children = boxes[index].node, boxes[index].children
        # A long list that holds most of the text is opened, or there would be nothing to see.
        is_most = len(children) > 2 and 2 * len(node.edus) > len(boxes[top].node.edus)
        fits = count < columns if is_most else count + len(children) - 1 <= columns
        if children and not (fits and node.start < wanted.end and wanted.start < node.end):
            folded.add(index)
        elif children:
            count += len(children) - 1
            for child in children:
                heappush(waiting, (-len(boxes[child].node.edus), child))
    return folded


def tree_scene(
    boxes: Sequence[Box], top: int, folded: Collection[int], right_to_left: bool
) -> Scene:
    places, width = _layout(boxes, top, folded, right_to_left)
    scene = Scene(width, 0)
    for index, place in places.items():
        box = boxes[index]
        if place.has_bar:
            scene.shapes += _bar(box, place, index in folded)
        if index in folded or not box.children:
            scene.shapes += _column(boxes[box.head], place, index in folded)
        elif box.node.nuclearity == "NN":
            scene.shapes += _fan(box, place, [places[child] for child in box.children])
        else:
            nucleus, satellite = (places[child] for child in _nucleus_first(box))
            if place.has_bar:
                scene.shapes.append(Stroke("ML", ((place.x, place.y + 17), (place.x, nucleus.y))))
            scene.shapes += _arc(box, satellite, nucleus)
    scene.height = max(shape.y for shape in scene.shapes if isinstance(shape, TextLabel)) + MARGIN
    return scene


def _nucleus_first(box: Box) -> list[int]:
    return box.children[::-1] if box.node.nuclearity == "SN" else box.children


def _layout(
    boxes: Sequence[Box], top: int, folded: Collection[int], right_to_left: bool
) -> tuple[dict[int, _Place], float]:
    places: dict[int, _Place] = {}
    pending, edge = [(top, float(MARGIN))], float(MARGIN)
    while pending:
        index, y = pending.pop()
        box = boxes[index]
        place = places[index] = _Place(y=y)
        if index in folded or not box.children:
            place.left, place.right = edge, edge + boxes[box.head].width
            place.x, edge = (place.left + place.right) / 2, place.right
        else:
            place.has_bar = bool(box.label) and (index == top or not box.flat)
            drop = _LEVEL + _TIER * box.tiers if place.has_bar else 0
            pending += [(child, y + drop) for child in reversed(box.children)]
    for index, place in reversed(places.items()):
        box = boxes[index]
        if box.children and index not in folded:
            first, last = places[box.children[0]], places[box.children[-1]]
            anchors = {"NS": first.x, "SN": last.x, "NN": (first.x + last.x) / 2}
            place.left, place.right = first.left, last.right
            place.x = anchors[str(box.node.nuclearity)]
    width = edge + MARGIN
    if right_to_left:
        for place in places.values():
            place.left, place.right = width - place.right, width - place.left
            place.x = width - place.x
    return places, width


def _bar(box: Box, place: _Place, is_folded: bool) -> Iterator[Stroke | TextLabel]:
    ends = (place.left + 5, place.y), (place.right - 5, place.y)
    yield Stroke("ML", ends, width=3 if is_folded else 1.2)
    ink = "muted" if box.children else box.ink
    yield TextLabel(place.x, place.y + 13, box.caption, 10, ink, bold=is_folded)


def _column(leaf: Box, place: _Place, is_folded: bool) -> Iterator[TextLabel]:
    lines = [*leaf.lines[:_FOLDED_LINES], "[…]"] if is_folded else leaf.lines
    for row, line in enumerate(lines):
        y = place.y + 29 + _LEADING * row
        yield TextLabel(place.x, y, line, TEXT_SIZE, right_to_left=leaf.right_to_left)


def _fan(box: Box, place: _Place, members: Sequence[_Place]) -> Iterator[Stroke | TextLabel]:
    if not box.label:
        return  # several roots, which nothing joins
    for member in members:
        ends = (place.x, place.y + 31), (member.x, member.y)
        yield Stroke("ML", ends, box.ink, 1.2, box.doubtful)
    yield _relation(box, box.label, place.x, place.y + 26)


def _arc(box: Box, satellite: _Place, nucleus: _Place) -> Iterator[Stroke | TextLabel]:
    way = copysign(1, nucleus.x - satellite.x)
    start, end, y = satellite.x, nucleus.x - way * (3 + 2 * box.tier), satellite.y
    length, height = abs(end - start), _ARC + _TIER * box.tier
    bend = way * min(length / 2, 40 if box.tier else 70)
    bow = [(0, 0), (0.22, 0.7), (0.6, 1), (1, 1)]
    up = [(start + bend * along, y - height * high) for along, high in bow]
    down = [(end - bend * along, y - 1 - (height - 1) * high) for along, high in reversed(bow)]
    yield Stroke("MCLC", (*up, *down), box.ink, 1.2, box.doubtful)
    yield arrowhead(down[-1], (down[-2][0] - bend * 0.04, down[-2][1]), box.ink)
    lines = [box.label] if box.label_width + 10 <= length else box.lines
    x = start + way * min(length / 2, 400)
    for row, line in enumerate(lines):
        yield _relation(box, line, x, y - height - 4 - 12 * (len(lines) - 1 - row))


def _relation(box: Box, text: str, x: float, y: float) -> TextLabel:
    tooltip = gloss(box.node.relation or "")
    return TextLabel(x, y, text, LABEL_SIZE, box.ink, italic=box.doubtful, tooltip=tooltip)
