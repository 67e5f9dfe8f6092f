"""Taking out what is on a page but not in the text: headers, footers, page numbers, contents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetra.inputs.extraction.markdown import CONTENTS_TITLE
from rhetra.inputs.extraction.pdf.geometry import Page, PrintedLine, ends_sentence, group_lines

DOT_LEADER = re.compile(r"(?: ?[.·…]){5,} ?")

_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"[-–—(\[ ]*(?:(?:page|p\.|seite|página|pagina) ?)?(?:\d{{1,4}}|{_ROMAN})"
    r"(?: ?(?:/|of|von|de|sur|di) ?\d{1,4})?[-–—)\] ]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_FINAL_NUMBER = re.compile(rf"(?<=[ .])(?:(\d{{1,4}})|{_ROMAN})$")
# Shares of the page's height.
_WIDEST_MARGIN = 0.2  # LaTeX's page numbers stand a sixth of the way up an A4 page
_USUAL_MARGIN = 0.09  # an inch
_OUTER_MARGIN = 0.07  # Word's headers stand at 0.06
_MAX_EDGE_LINES = 3


class _EdgeLine(NamedTuple):
    """A line in a page's top or bottom margin, which space sets off from the rest."""

    line: PrintedLine
    page: int
    distance: float
    """From the top edge, or negative from the bottom one."""


def remove_furniture(pages: Sequence[Page], body_size: float) -> None:
    edges: list[_EdgeLine] = []
    unwanted: set[int] = set()
    for index, page in enumerate(pages):
        lines = group_lines(page.fragments)
        edges += _edge_lines(lines, index, page.height)
        unwanted |= {id(f) for line in _contents(lines, len(pages)) for f in line.fragments}
    running = _running_lines(edges, pages, body_size)
    unwanted |= {id(fragment) for edge in running for fragment in edge.line.fragments}
    for page in pages:
        # Some programs mark all of a page as an artifact, and then the mark says nothing.
        trusts_marks = not all(fragment.is_artifact for fragment in page.fragments)
        page.fragments[:] = [
            fragment
            for fragment in page.fragments
            if id(fragment) not in unwanted
            and not (
                trusts_marks
                and fragment.is_artifact
                and min(fragment.baseline, page.height - fragment.baseline) < 0.12 * page.height
            )
        ]


def _edge_lines(lines: list[PrintedLine], page: int, height: float) -> Iterator[_EdgeLine]:
    for inward, edge in ((lines, 0), (lines[::-1], height)):
        count = 0
        for index, line in enumerate(inward[:_MAX_EDGE_LINES]):
            depth = abs(line.baseline - edge) / height
            is_number = _PAGE_NUMBER.fullmatch(line.text) is not None
            following = inward[index + 1 : index + 3]
            is_like_text = line.style.bold or line.text.endswith(".") or _is_row(line, following)
            if depth > (_USUAL_MARGIN if is_like_text and not is_number else _WIDEST_MARGIN):
                break
            if _is_set_off(line, following, is_number):
                count = index + 1
        for line in inward[:count]:
            yield _EdgeLine(line, page, line.baseline - edge)


def _is_set_off(line: PrintedLine, following: Sequence[PrintedLine], is_number: bool) -> bool:
    """Whether the space after a line is more than that between lines, or a table's rows."""
    gaps = [abs(b.baseline - a.baseline) / line.style.size for a, b in pairwise([line, *following])]
    if not gaps or gaps[0] > 3.5:
        return True
    if is_number and abs(line.left - following[0].left) > line.style.size:
        return gaps[0] > 1.3  # it is not the last word of a paragraph
    is_evenly_spaced = len(gaps) == 2 and abs(gaps[0] - gaps[1]) < 0.1
    return gaps[0] > 1.6 and (is_number or not (_is_row(line, following) or is_evenly_spaced))


def _is_row(line: PrintedLine, following: Sequence[PrintedLine]) -> bool:
    """Whether it belongs to a table, whose header comes back on each page as a running one does."""
    return any(
        len(line.fragments) == len(other.fragments) > 1
        and abs(other.baseline - line.baseline) < 3.5 * line.style.size
        and all(
            cell.left < below.right and below.left < cell.right
            for cell, below in zip(line.fragments, other.fragments, strict=True)
        )
        for other in following[:1]
    )


def _running_lines(
    edges: Sequence[_EdgeLine], pages: Sequence[Page], body_size: float
) -> list[_EdgeLine]:
    """Page numbers, and the lines that come back at the same height, or stand where those do."""
    by_key: defaultdict[tuple[int, str], list[_EdgeLine]] = defaultdict(list)
    for edge in edges:
        for wording in _wordings(edge, body_size):
            by_key[_band(edge), wording].append(edge)
    repeated = {
        id(edge)
        for same in by_key.values()
        if _is_running(same, len(pages), body_size)
        for edge in same
    }
    edges_in_band = Counter(_band(edge) for edge in edges)
    repeats_in_band = Counter(_band(edge) for edge in edges if id(edge) in repeated)
    # Where the pages' text begins and ends: a line that lies within that may well be text.
    edge_fragments = {id(f) for edge in edges for f in edge.line.fragments}
    inner = [
        (f.baseline, p.height) for p in pages for f in p.fragments if id(f) not in edge_fragments
    ]
    text_in_band = Counter(round(y / 4) for y, _ in inner)
    text_in_band.update(round((y - height) / 4) for y, height in inner)

    outermost: dict[tuple[int, bool], _EdgeLine] = {}
    running = []
    blocked: set[tuple[int, bool]] = set()  # the margins in which text has begun
    for edge in edges:
        margin = edge.page, edge.distance < 0
        is_outermost = outermost.setdefault(margin, edge) is edge
        band = _band(edge)
        is_reserved = text_in_band[band] <= 0.2 * repeats_in_band[band]
        is_plain = edge.line.style.size <= 1.1 * body_size
        if (is_outermost and is_plain and _PAGE_NUMBER.fullmatch(edge.line.text)) or (
            margin not in blocked
            and is_reserved
            and (
                id(edge) in repeated
                or (is_plain and 2 * repeats_in_band[band] > edges_in_band[band])
                or (is_plain and _is_lone_header(edge, pages))
            )
        ):
            running.append(edge)
        else:
            blocked.add(margin)
    return running


def _band(edge: _EdgeLine) -> int:
    return round(edge.distance / 4)


def _wordings(edge: _EdgeLine, body_size: float) -> set[str]:
    """The line's text, and the same with a number that is taken to count the pages."""
    text = edge.line.text
    wordings = {text}
    if edge.line.style.size <= 1.1 * body_size and not edge.line.text.endswith("."):
        for number in _NUMBER.finditer(text):
            first_page = int(number.group()) - edge.page
            wordings.add(f"{text[: number.start()]}\0{first_page}\0{text[number.end() :]}")
            # The page's number may stand beside a title that changes with each section.
            if number.group() in (edge.line.fragments[0].text, edge.line.fragments[-1].text):
                wordings.add(f"\0{first_page}")
    return wordings


def _is_running(same: Sequence[_EdgeLine], page_count: int, body_size: float) -> bool:
    """Whether lines with one wording are a header: on pages near each other, or on most."""
    if len(same) < 2:
        return False
    if same[0].line.style.size > 1.1 * body_size:  # slides and chapters repeat their titles too
        return len(same) >= max(3, 0.8 * page_count)
    return any(0 < later.page - earlier.page <= 2 for earlier, later in pairwise(same))


def _is_lone_header(edge: _EdgeLine, pages: Sequence[Page]) -> bool:
    """In a file too short for repeats, a short line out in the margin, far from the text."""
    page, line = pages[edge.page], edge.line
    if len(pages) > 2 or abs(edge.distance) > _OUTER_MARGIN * page.height:
        return False
    gaps = [abs(f.baseline - line.baseline) for f in page.fragments if f not in line.fragments]
    is_far = bool(gaps) and min(gaps) > 2.5 * line.style.size
    return is_far and not line.style.bold and not ends_sentence(line.text)


def _contents(lines: Sequence[PrintedLine], page_count: int) -> Sequence[PrintedLine]:
    """The lines of a table of contents: dots that lead to page numbers, which never go down."""
    ends = [_FINAL_NUMBER.search(line.text[-12:]) for line in lines]
    entries = [i for i, end in enumerate(ends) if end and DOT_LEADER.search(lines[i].text)]
    numbers = [int(end.group(1) or 0) for index in entries if (end := ends[index])]
    if len(numbers) < 3 or numbers != sorted(numbers) or numbers[-1] > page_count:
        return []
    first, last = entries[0], entries[-1]
    while first > 0 and ends[first - 1] and len(lines[first - 1].fragments) > 1:
        first -= 1  # a chapter's entry often has no dots
    while last + 1 < len(lines) and ends[last + 1] and len(lines[last + 1].fragments) > 1:
        last += 1
    if first > 0 and CONTENTS_TITLE.fullmatch(lines[first - 1].text):
        first -= 1
    return lines[first : last + 1]
