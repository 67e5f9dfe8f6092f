"""What a parser is asked to analyse."""

from collections.abc import Iterable
from typing import NamedTuple

from rhetra.span import Span

Offsets = Iterable[tuple[int, int] | Span]


class Request(NamedTuple):
    """One text, and what is known of it."""

    text: str
    id: str | None = None
    paragraphs: str | Offsets = "auto"
    sentences: Offsets | None = None
    edus: Offsets | None = None
    units_only: bool = False
