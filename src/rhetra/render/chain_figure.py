"""Topic chains: the sentences one under another, arcs that link them, and their names."""

from collections.abc import Iterator
from dataclasses import replace

from rhetra.render.chain_rows import Arc, ChainRows, Strand
from rhetra.render.lettering import is_right_to_left, text_width, wrap
from rhetra.render.scene import MARGIN, Scene, Stroke, TextLabel, arrowhead, disc
from rhetra.render.sides import MARKS

_TEXT_WIDTH, _KEYWORD_WIDTH, _RADIUS = 470, 150, 9.5
_TEXT_SIZE, _KEYWORD_SIZE, _LEADING, _GAP = 12, 11, 15, 15


def chain_scene(chart: ChainRows, shown: range, right_to_left: bool) -> Scene:
    """Where there are two strands, their arcs lie on either side of the numbers."""
    arcs = [[a for a in s.arcs if a.source in shown and a.target in shown] for s in chart.strands]
    reaches = [max((arc.reach for arc in own), default=0) for own in arcs]
    rail = MARGIN + reaches[0] + _RADIUS
    text_x = rail + _RADIUS + sum(reaches[1:]) + 10
    lines = {row: wrap(chart.rows[row].text, _TEXT_WIDTH, _TEXT_SIZE) for row in shown}
    widest = max(text_width(line, _TEXT_SIZE) for own in lines.values() for line in own)
    keywords = _keywords(chart, shown, text_x + widest + 22)
    first = chart.strands[0]
    inks = {row: ink for rows, ink in zip(first.rows, first.inks, strict=True) for row in rows}
    ends = [k.x + 1.1 * text_width(k.text, k.size) for own in keywords.values() for k in own]
    scene = Scene(max([text_x + 1.03 * widest, *ends]) + MARGIN, MARGIN + _RADIUS)
    middles = {}
    for row in shown:
        y = middles[row] = scene.height
        scene.shapes += _number(rail, y, chart.numbers[row], inks.get(row))
        is_rtl = is_right_to_left(chart.rows[row].text)
        text = [
            TextLabel(text_x, 0, line, _TEXT_SIZE, align="left", right_to_left=is_rtl)
            for line in lines[row]
        ]
        for column in (text, keywords.get(row, [])):
            scene.shapes += [label.moved(y + 4 + _LEADING * n) for n, label in enumerate(column)]
        scene.height += _LEADING * max(len(text), len(keywords.get(row, []))) + _GAP
    scene.height -= _GAP / 2
    for way, strand, own in zip((-1, 1), chart.strands, arcs, strict=False):
        for arc in own:
            scene.shapes += _arc(arc, strand, rail, way, middles[arc.source], middles[arc.target])
    if right_to_left:
        scene.shapes = [_mirrored(shape, scene.width) for shape in scene.shapes]
    return scene


def _keywords(chart: ChainRows, shown: range, x: float) -> dict[int, list[TextLabel]]:
    """Each chain's title, or else its keywords, stand beside its first sentence."""
    found: dict[int, list[TextLabel]] = {}
    for strand in chart.strands:
        chains = strand.side.document.chains or ()
        for chain, rows, ink in zip(chains, strand.rows, strand.inks, strict=True):
            first = next((row for row in rows if row in shown), None)
            words = chain.title.text if chain.title else ", ".join(chain.keywords)
            if first is not None and words:
                style = TextLabel(
                    x, 0, "", _KEYWORD_SIZE, ink, "left", not strand.dashed, strand.dashed
                )
                found.setdefault(first, []).extend(
                    replace(style, text=line, right_to_left=is_right_to_left(words))
                    for line in wrap(words, _KEYWORD_WIDTH, _KEYWORD_SIZE)
                )
    return found


def _number(
    x: float, y: float, number: int | None, ink: str | None
) -> Iterator[Stroke | TextLabel]:
    yield disc(x, y, _RADIUS if number else 4, ink or "muted", ink or "paper")
    if number:
        size = 10 if number < 100 else 24 / len(str(number))
        yield TextLabel(x, y + 0.35 * size, str(number), size, "paper" if ink else "muted")


def _arc(
    arc: Arc, strand: Strand, rail: float, way: int, top: float, bottom: float
) -> Iterator[Stroke | TextLabel]:
    ink, x = strand.inks[arc.chain], rail + way * _RADIUS
    far, slack = x + way * arc.reach * 1.2, (bottom - top) * 0.12
    points = (x, top + 3), (far, top + slack), (far, bottom - slack), (x, bottom - 3)
    yield Stroke("MC", points, ink, 1.5, strand.dashed)
    yield arrowhead(points[3], (far, points[2][1] - 6), ink)
    if arc.differs:
        apex, middle = x + way * arc.reach * 0.9, (top + bottom) / 2
        yield disc(apex, middle, 5, "paper", "paper")
        yield TextLabel(apex, middle + 4.5, MARKS["span"], 14, "red", bold=True)


def _mirrored(shape: Stroke | TextLabel, width: float) -> Stroke | TextLabel:
    if isinstance(shape, Stroke):
        return replace(shape, points=tuple((width - x, y) for x, y in shape.points))
    return replace(shape, x=width - shape.x, align="right" if shape.align == "left" else "center")
