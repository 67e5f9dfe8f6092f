"""Positions that ignore white space, so that raw and tokenised texts can be compared."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from rhetra.span import Span


def solid(text: str) -> str:
    """The text without its white space."""
    return "".join(text.split())


def solid_edges(units: Iterable[Span]) -> list[int]:
    """For units that cover a text: where each starts in the solid text, and where the last ends."""
    return list(accumulate((len(solid(unit.text)) for unit in units), initial=0))


def solid_ranges(units: Iterable[Span]) -> list[tuple[int, int]]:
    """For units that cover a text: where each starts and ends in the solid text."""
    return list(pairwise(solid_edges(units)))


def solid_offsets(text: str) -> list[int]:
    """The offset in the text of each character of the solid text."""
    return [offset for offset, character in enumerate(text) if not character.isspace()]


def is_masked(text: str) -> bool:
    """Whether underscores stand in for the words, as in corpora whose text may not be shared."""
    return 2 * text.count("_") > len(solid(text))
