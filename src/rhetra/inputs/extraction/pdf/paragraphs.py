"""Lines to paragraphs, by their spacing, their style, their indent and how full they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rhetra.inputs.extraction.markdown import BULLETS
from rhetra.inputs.extraction.pdf.furniture import DOT_LEADER
from rhetra.inputs.extraction.pdf.geometry import (
    UNSPACED_SCRIPT,
    PrintedLine,
    Style,
    ends_sentence,
    is_same_size,
)
from rhetra.inputs.extraction.pdf.tables import PlacedTable, find_tables

_BULLET = re.compile(rf"[{BULLETS}]")
_ITEM_LABEL = re.compile(r"(?:[-–*]|\d{1,3}[.)]|\(?[a-z][.)]|\((?:\d{1,2}|[ivx]+)\)|\[\d{1,3}\]) ")
_FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹∗†‡]+")
_USUAL_LEADING = 1.35  # ems between baselines, where a file gives no example; Word's is 1.32


@dataclass(slots=True)
class PlacedParagraph:
    """The lines of a paragraph, or a table, and the page of each."""

    lines: list[PrintedLine]
    pages: list[int]
    column_left: float = 0
    starts_column: bool = False
    is_last_line_full: bool = False
    table: PlacedTable | None = None
    later_tables: list[tuple[int, PlacedTable]] = field(default_factory=list)
    """The parts of a table that goes on, each with its page."""

    @property
    def style(self) -> Style:
        return self.lines[0].style

    @property
    def is_code(self) -> bool:
        return bool(self.lines) and all(line.style.monospaced for line in self.lines)


def usual_leadings(columns: Iterable[Sequence[PrintedLine]]) -> dict[float, float]:
    """For each size of text, the commonest distance between two lines of one sentence."""
    distances: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for lines in columns:
        for above, line in pairwise(lines):
            distance = line.baseline - above.baseline
            goes_on = line.text[0].islower() or UNSPACED_SCRIPT.match(line.text)
            if goes_on and not ends_sentence(above.text) and distance < 2.6 * line.style.size:
                distances[line.style.size][round(distance * 2) / 2] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in distances.items()}


def find_paragraphs(
    column: Sequence[PrintedLine], page: int, leadings: dict[float, float]
) -> list[PlacedParagraph]:
    left, right = min(line.left for line in column), max(line.right for line in column)
    paragraphs = []
    for group in _evenly_spaced(find_tables(column), leadings):
        if isinstance(group, PlacedTable):
            paragraphs.append(PlacedParagraph([], [page], table=group))
            continue
        # An abstract or a quotation has a right margin of its own.
        own_right = max(line.right for line in group)
        has_own_margin = len(group) > 2 and own_right - left > 0.7 * (right - left)
        margin = own_right if has_own_margin else right
        for lines in _split(group, margin):
            is_full = lines[-1].right > margin - max(0.2 * (margin - left), lines[-1].style.size)
            paragraphs.append(PlacedParagraph(lines, [page] * len(lines), left, False, is_full))
    paragraphs[0].starts_column = True
    return paragraphs


def starts_item(line: PrintedLine) -> bool:
    return bool(_BULLET.match(line.text) or _ITEM_LABEL.match(line.text))


def _evenly_spaced(
    parts: Iterable[PrintedLine | PlacedTable], leadings: dict[float, float]
) -> Iterator[list[PrintedLine] | PlacedTable]:
    """Runs of lines in one style, with no extra space between them."""
    group: list[PrintedLine] = []
    for part in parts:
        if group and (isinstance(part, PlacedTable) or _is_set_off(group, part, leadings)):
            yield group
            group = []
        if isinstance(part, PlacedTable):
            yield part
        else:
            group.append(part)
    if group:
        yield group


def _is_set_off(
    group: Sequence[PrintedLine], line: PrintedLine, leadings: dict[float, float]
) -> bool:
    above = group[-1]
    size = max(above.style.size, line.style.size)
    distance = line.baseline - above.baseline
    if above.style.monospaced and line.style.monospaced and group[0].style.monospaced:
        return distance > 3 * size  # code has blank lines
    leading = leadings.get(size, _USUAL_LEADING * size)
    goes_on = _goes_on(above, line) and not starts_item(line)
    if distance > (1.3 if goes_on else 1.12) * leading + 0.5:
        return True
    if line.style.monospaced != above.style.monospaced:
        return line.style.monospaced and above.text.endswith(":")
    if not is_same_size(above.style, line.style):
        return not goes_on or abs(above.style.size - line.style.size) > 0.2 * size
    if above.style.bold != line.style.bold and not goes_on:
        return group[0].style.bold if above.style.bold else ends_sentence(above.text)
    return False


def _goes_on(above: PrintedLine, line: PrintedLine) -> bool:
    return line.text[0].islower() and not ends_sentence(above.text)


def _split(group: Sequence[PrintedLine], margin: float) -> Iterator[list[PrintedLine]]:
    if all(line.style.monospaced for line in group):
        yield list(group)
        return
    lines = [group[0]]
    for line in group[1:]:
        if _starts_paragraph(lines, line, margin):
            yield lines
            lines = []
        lines.append(line)
    yield lines


def _starts_paragraph(lines: Sequence[PrintedLine], line: PrintedLine, margin: float) -> bool:
    above, em = lines[-1], line.style.size
    is_closed = ends_sentence(above.text)
    spare_room = margin - above.right - _first_word_width(line)
    indent = line.left - above.left
    if _BULLET.match(line.text) or DOT_LEADER.search(above.text):
        return True
    if _FOOTNOTE_MARK.match(line.text) and (is_closed or _FOOTNOTE_MARK.match(lines[0].text)):
        return True
    if starts_item(line):  # or wrapping put a dash or a number there
        is_next_item = starts_item(lines[0]) and line.left < lines[0].left + em / 2
        is_set_in = abs(indent) > em / 2 or line.text[0] != "("
        if (is_closed and is_set_in) or is_next_item or spare_room > em:
            return True
    if _goes_on(above, line) or above.text.endswith("-"):
        return False
    is_centred = abs(line.left + line.right - above.left - above.right) < em and abs(indent) > em
    if is_centred and not is_closed and line.style.bold:
        return False
    if spare_room > (em if is_closed else max(4 * em, 0.2 * (margin - above.left))):
        return True
    if len(lines) == 1:  # a first line may be indented, or hang out
        return False
    return is_closed and abs(indent) > em / 2


def _first_word_width(line: PrintedLine) -> float:
    if UNSPACED_SCRIPT.match(line.text):
        return 2 * line.style.size
    first = line.fragments[0]
    return (first.right - first.left) * (len(first.text.split()[0]) + 1) / len(first.text)
