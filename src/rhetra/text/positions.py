"""Positions that ignore white space, so that raw and tokenised texts can be compared."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from rhetra.span import Span


def without_spaces(text: str) -> str:
    """The text without its white space."""
    return "".join(text.split())


def unspaced_edges(units: Iterable[Span]) -> list[int]:
    """Where each unit starts in the unspaced text that they cover, and where the last ends."""
    return list(accumulate((len(without_spaces(unit.text)) for unit in units), initial=0))


def unspaced_ranges(units: Iterable[Span]) -> list[tuple[int, int]]:
    """For units that cover a text: where each starts and ends in the unspaced text."""
    return list(pairwise(unspaced_edges(units)))


def unspaced_offsets(text: str) -> list[int]:
    """The offset in the text of each character of the unspaced text."""
    return [offset for offset, character in enumerate(text) if not character.isspace()]


def is_masked(text: str) -> bool:
    """Whether underscores stand in for the words, as in corpora whose text may not be shared."""
    return 2 * text.count("_") > len(without_spaces(text))
