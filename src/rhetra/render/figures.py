"""Whole figures: one side or two, with headings and a key."""

from collections.abc import Sequence
from math import inf
from typing import Literal

from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.render.chain_figure import chain_scene
from rhetra.render.chain_rows import chain_rows
from rhetra.render.lettering import is_right_to_left
from rhetra.render.scene import Scene, caption, stacked
from rhetra.render.sides import MARKS, Side
from rhetra.render.tree_boxes import tree_boxes
from rhetra.render.tree_figure import folded_to, tree_scene
from rhetra.span import trimmed_span

Figure = Literal["tree", "chains"]
TREE_KEY = (
    f"{MARKS['span']} the other tree lacks this span; "
    f"{MARKS['label']} it has another relation or nuclearity"
)
_CHAIN_KEY = (
    "Solid arcs are gold; dashed arcs and italic keywords are predicted; "
    f"{MARKS['span']} the other side lacks this link"
)


def tree_figure(
    sides: Sequence[Side], only: range | None = None, columns: int | None = None
) -> Scene:
    """The smallest subtree that holds the first tree's EDUs `only`, with all others folded."""
    drawn = [side for side in sides if side.document.tree is not None]
    if not sides[0].document.text.strip():
        raise InputError("The text is blank, so there is nothing to draw; give another.")
    if not drawn:
        raise InputError(
            f"The document {name_of(sides[0].document)} has no tree to draw; parse its text, or "
            "ask for its chains."
        )
    document = drawn[0].document
    edus = document.edus or ()
    only = _checked(only, len(edus), "EDUs", document)
    start, end = edus[only[0]].start, edus[only[-1]].end
    wanted = trimmed_span(document.text, start, end)
    parts = []
    for name, boxes in tree_boxes(drawn).items():
        top = max(i for i, box in enumerate(boxes) if box.node.start <= start < end <= box.node.end)
        folded = folded_to(boxes, top, columns or inf, wanted)
        if name:
            parts.append(caption(name, bold=True))
        parts.append(tree_scene(boxes, top, folded, is_right_to_left(document.text)))
    return stacked(parts + [caption(TREE_KEY)] * (len(drawn) > 1))


def chain_figure(sides: Sequence[Side], only: range | None = None) -> Scene:
    """The first side's sentences `only`, and the links among them."""
    document, chart = sides[0].document, chain_rows(sides)
    if chart is None:
        raise InputError(
            f"The document {name_of(document)} has no topic links to draw; parse its text, or ask "
            "for its tree."
        )
    firsts = [row for row, number in enumerate(chart.numbers) if number]
    only = _checked(only, len(firsts), "sentences", document)
    shown = range(firsts[only[0]], [*firsts, len(chart.rows)][only[-1] + 1])
    scene = chain_scene(chart, shown, is_right_to_left(document.text))
    return stacked([scene, caption(_CHAIN_KEY)]) if len(chart.strands) > 1 else scene


def _checked(only: range | None, count: int, units: str, document: Document) -> range:
    if only is None:
        return range(count)
    if not isinstance(only, range):
        raise InputError(f"only={only!r:.40} is not a range; give one such as range(2, 9).")
    if not (only.step == 1 and 0 <= only.start < only.stop <= count):
        raise InputError(
            f"The document {name_of(document)} has {count} {units}; ask for a range within them."
        )
    return only
