"""A search's hits, each as the words on both sides of its split."""

from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from rhetra.analysis.hits import Hit
from rhetra.render.terminal import harmless
from rhetra.signals import MARKER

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
        left=" ".join(text[max(hit.start, split - _CONTEXT) : split].split()),
        right=" ".join(text[split : min(hit.end, split + _CONTEXT)].split()),
    )


def draw_line(hit: Hit, width: int) -> Text:
    """The place and the label, and under them the words, with the split in the middle."""
    place, label, left, right = map(harmless, line_of(hit))
    side = max((width - 3) // 2, _LEAST_SIDE)
    left = _fitted(left[::-1], side)[::-1]
    left_style, right_style = ("dim" if role == "S" else "" for role in str(hit.nuclearity))
    return Text.assemble(
        (place, "bold"),
        "  ",
        (label, "cyan"),
        "\n" + " " * (side - cell_len(left)),
        (left, left_style),
        " │ ",
        (_fitted(right, side), right_style),
    )


def _fitted(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
