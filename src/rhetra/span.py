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


def _check_gap(text: str, start: int, end: int, layer: str) -> None:
    gap = trimmed_span(text, start, end)
    if gap.text:
        raise InputError(
            f"No unit of {layer} covers {gap.text[:40]!r} at ({gap.start}, {gap.end}); "
            "give units in text order that cover everything but white space."
        )
