"""A stretch of a text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from rhetra.errors import InputError


@dataclass(frozen=True)
class Span:
    """`text == document.text[start:end]`; offsets count code points."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Section(Span):
    """From a heading's first mark to the end of its last subsection.

    `title` is the heading without its marks, and `level` counts from 1 for the outermost.
    """

    title: str
    level: int


def trimmed_span(text: str, start: int, end: int) -> Span:
    """The span of `text[start:end]` without the white space at its ends."""
    piece = text[start:end].lstrip()
    start = end - len(piece)
    piece = piece.rstrip()
    return Span(start, start + len(piece), piece)


def spans_from_starts(text: str, starts: Iterable[int]) -> tuple[Span, ...]:
    """Units that each run from one of the ascending offsets to the next."""
    return tuple(trimmed_span(text, start, end) for start, end in pairwise([*starts, len(text)]))


def check_cover(text: str, spans: Iterable[Span], layer: str) -> None:
    """Raise unless the spans are in order and hold each character but white space once."""
    covered = 0
    for index, span in enumerate(spans):
        place = f"{layer}[{index}] = ({span.start}, {span.end})"
        if not 0 <= span.start <= span.end <= len(text):
            raise InputError(f"{place} is not within the text; use offsets from 0 to {len(text)}.")
        if not span.text:
            raise InputError(f"{place} is empty or only white space; leave it out.")
        if span.text != text[span.start : span.end].strip() or span.end - span.start != len(
            span.text
        ):
            raise InputError(f"{place} does not hold the text at its offsets; correct them.")
        if span.start < covered:
            raise InputError(
                f"{place} overlaps the unit before it, which ends at {covered}; "
                "give units in text order, without overlaps."
            )
        _check_gap(text, covered, span.start, layer)
        covered = span.end
    _check_gap(text, covered, len(text), layer)


def check_slice(text: str, span: Span, name: str) -> None:
    """Raise unless the span is `text[span.start:span.end]`."""
    place = f"{name} = ({span.start}, {span.end})"
    if not 0 <= span.start <= span.end <= len(text):
        raise InputError(f"{place} is not within the text; use offsets from 0 to {len(text)}.")
    if span.text != text[span.start : span.end]:
        raise InputError(f"{place} does not hold the text at its offsets; correct them.")


def check_pages(text: str, pages: Iterable[Span]) -> None:
    """Raise unless the pages are slices in order. A page with no text is an empty span."""
    covered = 0
    for index, page in enumerate(pages):
        check_slice(text, page, f"pages[{index}]")
        if page.start < covered:
            raise InputError(
                f"pages[{index}] starts at {page.start}, but the page before it ends at {covered}; "
                "give pages in order, without overlaps."
            )
        covered = page.end


def check_sections(text: str, sections: Iterable[Section]) -> None:
    """Raise unless the sections are in text order, and each lies inside or after earlier ones."""
    enclosing: list[Section] = []
    for index, section in enumerate(sections):
        name = f"sections[{index}]"
        if not isinstance(section, Section):
            raise InputError(f"{name} is a {type(section).__name__}; give a Section.")
        check_slice(text, section, name)
        if not section.text.strip():
            raise InputError(f"{name} is empty or only white space; leave it out.")
        if section.level < 1:
            raise InputError(f"{name} has level {section.level}; levels count from 1.")
        if enclosing and section.start <= enclosing[-1].start:
            raise InputError(f"{name} must start after the one before it; give them in text order.")
        while enclosing and enclosing[-1].end <= section.start:
            enclosing.pop()
        if enclosing and (section.end > enclosing[-1].end or section.level <= enclosing[-1].level):
            raise InputError(
                f"{name} starts inside the section {enclosing[-1].title[:40]!r}, so it must end "
                "inside it too, and have a greater level."
            )
        enclosing.append(section)


def _check_gap(text: str, start: int, end: int, layer: str) -> None:
    gap = trimmed_span(text, start, end)
    if gap.text:
        raise InputError(
            f"No unit of {layer} covers {gap.text[:40]!r} at ({gap.start}, {gap.end}); "
            "give units in text order that cover everything but white space."
        )
