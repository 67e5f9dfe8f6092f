"""A scene as PNG or PDF, drawn by matplotlib. It needs the `plot` extra."""

from __future__ import annotations

import io
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from math import ceil, sqrt
from typing import TYPE_CHECKING

from rhetra.errors import InputError, RhetraWarning
from rhetra.render.lettering import FONTS
from rhetra.render.palette import INKS
from rhetra.render.scene import DASHES, Scene, Stroke, TextLabel

if TYPE_CHECKING:
    from matplotlib.patches import PathPatch

_BEST_SCALE, _MOST_SIDE, _MOST_PIXELS = 3, 60_000, 80_000_000
_MOST_PDF_SIDE = 14_400  # points; Acrobat opens no larger page
_OWN_FONT, _OWN_FONT_SHRINK = "DejaVu Sans", 0.88  # matplotlib brings it; it is wider than Arial


def to_picture(scene: Scene, format: str) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure

    width, height = ceil(scene.width), ceil(scene.height)
    scale = min(_BEST_SCALE, _MOST_SIDE / max(width, height), sqrt(_MOST_PIXELS / (width * height)))
    if scale < 1 and format == "png":
        raise InputError(
            f"The figure has {width:,} by {height:,} pixels, too many for a PNG; write SVG or "
            "PDF, or draw a part of it (only=, --only)."
        )
    points = min(0.75, _MOST_PDF_SIDE / max(width, height)) if format == "pdf" else 0.75
    labels = [shape for shape in scene.shapes if isinstance(shape, TextLabel)]
    families = _families(labels)
    shrink = _OWN_FONT_SHRINK if families[0] == _OWN_FONT else 1
    picture = io.BytesIO()
    with matplotlib.style.context(["default", {"pdf.fonttype": 42}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(width * points / 72, height * points / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        for order, shape in enumerate(scene.shapes):
            if isinstance(shape, Stroke):
                axes.add_artist(_patch(shape, points)).set_zorder(order)
                continue
            axes.text(
                shape.x,
                shape.y,
                shape.directed_text,
                size=shape.size * points * shrink,
                color=INKS[shape.ink][0],
                ha=shape.align,
                family=families,
                weight="bold" if shape.bold else "normal",
                style="italic" if shape.italic else "normal",
                parse_math=False,
                zorder=order,
            )
        figure.savefig(picture, format=format, dpi=96 * scale)
    return picture.getvalue()


def _patch(line: Stroke, points: float) -> PathPatch:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    steps = {"M": [Path.MOVETO], "L": [Path.LINETO], "C": [Path.CURVE4] * 3, "Z": [Path.CLOSEPOLY]}
    codes = [code for step in line.steps for code in steps[step]]
    return PathPatch(
        Path([*line.points, line.points[0]][: len(codes)], codes),
        edgecolor=INKS[line.ink][0],
        facecolor="none" if line.fill is None else INKS[line.fill][0],
        linewidth=line.width * points,
        linestyle=(0, [dash / line.width for dash in DASHES]) if line.dashed else "-",
        joinstyle="round",
    )


def _families(labels: list[TextLabel]) -> list[str]:
    """A font like Arial, and then installed fonts for the letters that it lacks."""
    from matplotlib import ft2font

    if any(label.right_to_left for label in labels) and not hasattr(ft2font, "__libraqm_version__"):
        warnings.warn(
            "matplotlib before 3.11 draws right-to-left text backwards; upgrade it, or write SVG.",
            RhetraWarning,
            stacklevel=1,
        )
    letters = {letter for label in labels for letter in label.text}
    missing = {letter for letter in letters if unicodedata.category(letter) not in ("Cf", "Mn")}
    families = []
    for name, path in _installed_fonts():
        with suppress(OSError, RuntimeError):  # a font that FreeType cannot open or scale
            font = ft2font.FT2Font(path)
            if held := {letter for letter in missing if font.get_char_index(ord(letter))}:
                families.append(name)
                missing -= held
        if not missing:
            return families
    warnings.warn(
        f"No installed font that matplotlib can use has {' '.join(sorted(missing)[:8])}, so boxes "
        "are drawn; install one (it cannot use colour emoji), or write SVG.",
        RhetraWarning,
        stacklevel=1,
    )
    return families


def _installed_fonts() -> Iterator[tuple[str, str]]:
    """Each family's name and file, the likeliest first."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    def upright() -> dict[str, str]:
        fonts = sorted(fontManager.ttflist, key=lambda font: font.weight not in (400, "normal"))
        return {f.name: f.fname for f in reversed(fonts) if f.style == "normal"}

    known = upright()
    yield from ((name, known[name]) for name in (*FONTS, _OWN_FONT) if name in known)
    # matplotlib lists the fonts once and for all, so it misses one that was installed later.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    others = {name: path for name, path in upright().items() if "Last Resort" not in name}
    yield from sorted(
        others.items(), key=lambda font: ("Sans" not in font[0], font[0][-3:] != " SC", font)
    )
