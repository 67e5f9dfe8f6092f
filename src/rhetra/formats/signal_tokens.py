"""The token numbers by which .rs4 and .rsd name a signal's words.

They are rstWeb's: it cuts each EDU at every space, and nowhere else, and counts from 1 over the
document. So a line break does not end a token, and two spaces have an empty token between them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from rhetra.document import Document
from rhetra.span import Span, trimmed_span
from rhetra.text.positions import unspaced_offsets, without_spaces


def numbered_tokens(document: Document, saved_edus: Sequence[str]) -> list[Span]:
    """The tokens in the order of their numbers, given the EDUs as the file has them.

    A token that is not in the document's text, such as a paragraph mark, is an empty span.
    """
    tokens = []
    for edu, saved in zip(document.edus or (), saved_edus, strict=True):
        start = edu.start - saved.strip().find(edu.text)
        for piece in saved.strip().split(" "):
            end = start + len(piece)
            if edu.start <= start and end <= edu.end:
                tokens.append(trimmed_span(document.text, start, end))
            else:
                edges = (min(max(at, edu.start), edu.end) for at in (start, end))
                tokens.append(trimmed_span(document.text, *edges))
            start = end + 1
    return tokens


class TokenNumbers:
    """Numbers the tokens of EDUs as they are written, which may be with other white space."""

    def __init__(self, text: str, written_edus: Iterable[str]) -> None:
        offsets = unspaced_offsets(text)
        self._starts: list[int] = []
        self._numbers: list[int] = []
        pieces = (without_spaces(piece) for edu in written_edus for piece in edu.split(" "))
        seen = 0
        for number, piece in enumerate(pieces, start=1):
            if piece:
                self._starts.append(offsets[seen])
                self._numbers.append(number)
                seen += len(piece)

    def of(self, spans: Iterable[Span]) -> list[int]:
        """The numbers of all the tokens that the spans touch."""
        numbers: list[int] = []
        for span in spans:
            first = max(bisect_right(self._starts, span.start) - 1, 0)
            numbers += self._numbers[first : bisect_left(self._starts, span.end)]
        return list(dict.fromkeys(numbers))
