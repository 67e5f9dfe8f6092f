"""A scene as SVG: plain attributes and real text, so that drawing programs can edit it."""

from html import escape
from itertools import islice
from math import ceil

from rhetra.render.lettering import FONTS
from rhetra.render.palette import INKS
from rhetra.render.scene import DASHES, Scene, Stroke, TextLabel

FONT_FAMILY = ", ".join((*FONTS, "sans-serif"))
_POINTS_A_STEP = {"M": 1, "L": 1, "C": 3, "Z": 0}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def to_svg(scene: Scene) -> str:
    width, height = ceil(scene.width), ceil(scene.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}" direction="ltr" '
            'stroke-linejoin="round">',
            f'<rect width="{width}" height="{height}" fill="{INKS["paper"][0]}"/>',
            *(_path(s) if isinstance(s, Stroke) else _text(s) for s in scene.shapes),
            "</svg>\n",
        ]
    )


def _path(line: Stroke) -> str:
    points = (f"{x:.1f} {y:.1f}" for x, y in line.points)
    steps = "".join(step + " ".join(islice(points, _POINTS_A_STEP[step])) for step in line.steps)
    fill = "none" if line.fill is None else INKS[line.fill][0]
    dashes = f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"' * line.dashed
    return (
        f'<path d="{steps}" fill="{fill}" stroke="{INKS[line.ink][0]}" '
        f'stroke-width="{line.width}"{dashes}/>'
    )


def _text(label: TextLabel) -> str:
    style = ' font-weight="bold"' * label.bold + ' font-style="italic"' * label.italic
    tooltip = f"<title>{escape(label.tooltip)}</title>" if label.tooltip else ""
    text = (
        f'<text x="{label.x:.1f}" y="{label.y:.1f}" font-size="{label.size}" '
        f'fill="{INKS[label.ink][0]}" text-anchor="{_ANCHORS[label.align]}"{style}>'
        f"{escape(label.directed_text, quote=False)}</text>"
    )
    return f"<g>{tooltip}{text}</g>" if tooltip else text
