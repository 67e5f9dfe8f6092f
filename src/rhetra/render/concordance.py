"""A search's hits, each as the words on both sides of its split."""

from bisect import bisect_left
from typing import NamedTuple

from rich.text import Text

from rhetra._helpers.scripts import unwrapped
from rhetra.analysis.hits import Hit
from rhetra.render.terminal import cell_width, harmless
from rhetra.signals import MARKER
from rhetra.text.graphemes import cluster_ends

_CONTEXT = 160  # characters on each side, which is more than a screen shows
_LEAST_SIDE = 12


class Line(NamedTuple):
    """One hit of a concordance."""

    place: str
    label: str
    left: str
    right: str


def line_of(hit: Hit) -> Line:
    """A list is shown at the first member that has a marker."""
    marked = {signal.source for signal in hit.signals if signal.type == MARKER}
    later = hit.children[1:]
    split = next((child for child in later if child.edus in marked), later[0]).start
    text = hit.document.text
    markers = f" “{', '.join(hit.markers)}”" if hit.markers else ""
    confidence = "" if hit.confidence is None else f" {hit.confidence:.0%}"
    return Line(
        place=f"{hit.document.id or 'Text'} {hit.edus.start + 1}–{hit.edus.stop}",
        label=f"{hit.relation} {hit.nuclearity}{confidence}{markers}",
        left=" ".join(unwrapped(text[max(hit.start, split - _CONTEXT) : split]).split()),
        right=" ".join(unwrapped(text[split : min(hit.end, split + _CONTEXT)]).split()),
    )


def draw_line(hit: Hit, width: int) -> Text:
    """The place and the label, and under them the words, with the split in the middle."""
    place, label, left, right = map(harmless, line_of(hit))
    side = max((width - 3) // 2, _LEAST_SIDE)
    left = _fitted(left, side, keep_end=True)
    left_style, right_style = ("dim" if role == "S" else "" for role in str(hit.nuclearity))
    return Text.assemble(
        (place, "bold"),
        "  ",
        (label, "cyan"),
        "\n" + " " * (side - cell_width(left)),
        (left, left_style),
        " │ ",
        (_fitted(right, side), right_style),
    )


def _fitted(text: str, width: int, *, keep_end: bool = False) -> str:
    """Cut between letters, and never between a letter and its marks."""
    if cell_width(text) <= width:
        return text
    edges = [0, *cluster_ends(text, 0, len(text))]
    parts = [text[edge:] for edge in reversed(edges)] if keep_end else [text[:e] for e in edges]
    longest = parts[bisect_left(parts, width, key=cell_width) - 1]
    return f"…{longest}" if keep_end else f"{longest}…"
