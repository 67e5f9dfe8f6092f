"""What a parser is asked to analyse."""

from collections.abc import Iterable
from typing import NamedTuple

from rhetra.document import Document
from rhetra.span import Span

MAX_LENGTH = 1_000_000
"""The most characters in a text, unless the caller raises it."""

Offsets = Iterable[tuple[int, int] | Span]


class Request(NamedTuple):
    """One text, and what is known of it."""

    text: str
    id: str | None = None
    paragraphs: str | Offsets = "auto"
    sentences: Offsets | None = None
    edus: Offsets | None = None
    units_only: bool = False
    stored: Document | None = None
    """As its file had it. What parsing does not replace, such as pages, is carried over."""
    keep_tree: bool = False
    """Whether a stored document that has a tree comes back as it is."""
    completes: bool = False
    """Whether all that the stored document has is kept, and its tree is finished."""

    def completing(self) -> "Request":
        if (stored := self.stored) is None:
            return self
        return self._replace(
            paragraphs=stored.paragraphs or self.paragraphs,
            sentences=stored.sentences,
            edus=stored.edus,
            completes=True,
        )
