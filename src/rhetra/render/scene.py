"""A figure as lines and labels, in pixels from the top left. SVG and PNG both draw this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rhetra.render.lettering import text_width

MARGIN = 14
DASHES = (4, 3)
Point = tuple[float, float]


@dataclass(frozen=True)
class Stroke:
    """`steps` has M or L for each next point, C for the next three, and Z to close."""

    steps: str
    points: tuple[Point, ...]
    ink: str = "text"
    width: float = 1
    dashed: bool = False
    fill: str | None = None

    def moved(self, down: float) -> "Stroke":
        return replace(self, points=tuple((x, y + down) for x, y in self.points))


@dataclass(frozen=True)
class TextLabel:
    x: float
    y: float
    text: str
    size: float
    ink: str = "text"
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False
    italic: bool = False
    right_to_left: bool = False
    tooltip: str | None = None

    def moved(self, down: float) -> "TextLabel":
        return replace(self, y=self.y + down)

    @property
    def directed_text(self) -> str:
        """With Unicode's own marks of direction, which more programs heed than SVG's."""
        return f"\u202b{self.text}\u202c" if self.right_to_left else self.text


@dataclass
class Scene:
    """A figure as shapes, which SVG and matplotlib both draw."""

    width: float
    height: float
    shapes: list[Stroke | TextLabel] = field(default_factory=list)


def caption(text: str, *, bold: bool = False) -> Scene:
    size = 13 if bold else 11
    label = TextLabel(MARGIN, MARGIN + 4, text, size, "text" if bold else "muted", "left", bold)
    return Scene(1.1 * text_width(text, size) + 2 * MARGIN, MARGIN + 12, [label])


def stacked(scenes: Sequence[Scene]) -> Scene:
    whole = Scene(max(scene.width for scene in scenes), 0)
    for scene in scenes:
        whole.shapes += [shape.moved(whole.height) for shape in scene.shapes]
        whole.height += scene.height
    return whole


def arrowhead(tip: Point, behind: Point, ink: str) -> Stroke:
    """It points from `behind` to `tip`."""
    end = complex(*tip)
    back = (complex(*behind) - end) / abs(complex(*behind) - end)
    corners = (end, end + back * (7 + 2.8j), end + back * (7 - 2.8j))
    return Stroke("MLLZ", tuple((z.real, z.imag) for z in corners), ink, 0.5, fill=ink)


def disc(x: float, y: float, radius: float, ink: str, fill: str) -> Stroke:
    quarter = (1 + 0.5523j, 0.5523 + 1j, 1j)
    ring = [1, *(point * turn for turn in (1, 1j, -1, -1j) for point in quarter)]
    points = tuple((x + radius * z.real, y + radius * z.imag) for z in ring)
    return Stroke("MCCCCZ", points, ink, fill=fill)
