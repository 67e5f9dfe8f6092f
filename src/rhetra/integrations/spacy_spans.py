"""Our units as spaCy's spans, whatever the tokens are, and however they change later."""

import struct
from bisect import bisect_left

import srsly  # type: ignore[import-untyped]
from spacy.tokens import Doc, Span, SpanGroup

# How a `SpanGroup` stores a span: three ids, its first and stop token, its start and end offset.
_STORED_SPAN = struct.Struct(">QQQllll")


class Words:
    """The tokens that are not white space. Each belongs to the unit in which it starts."""

    def __init__(self, doc: Doc) -> None:
        words = [token for token in doc if token.text.strip()]
        self._doc, self._indices = doc, [token.i for token in words]
        self._starts = [token.idx + len(token) - len(token.text.lstrip()) for token in words]

    def any_starts_in(self, start: int, end: int) -> bool:
        return bisect_left(self._starts, start) < bisect_left(self._starts, end)

    def span(self, start: int, end: int, label: str = "") -> Span:
        """The words that start between two offsets or, if none does, the word that holds them."""
        first, stop = bisect_left(self._starts, start), bisect_left(self._starts, end)
        if first == stop:
            first, stop = max(first - 1, 0), max(stop, 1)
        return Span(self._doc, self._indices[first], self._indices[stop - 1] + 1, label)


class AnchoredSpanGroup(SpanGroup):
    """A group whose spans keep their place in the text when tokens are merged or split.

    spaCy leaves a group's token indices as they were, and tells nobody of the change. So they are
    checked against the offsets whenever they are read.
    """

    def __getitem__(self, index: int) -> Span:
        if not -len(self) <= index < len(self) or self._is_in_place(index):
            return super().__getitem__(index)
        self._find_tokens_again()
        return super().__getitem__(index)

    def to_bytes(self) -> bytes:
        if not all(map(self._is_in_place, range(len(self)))):
            self._find_tokens_again()
        return super().to_bytes()

    def _is_in_place(self, index: int) -> bool:
        try:
            stored = super().__getitem__(index)
        except IndexError:  # it reaches past the last token
            return False
        now = Span(self.doc, stored.start, stored.end)
        return (now.start_char, now.end_char) == (stored.start_char, stored.end_char)

    def _find_tokens_again(self) -> None:
        # A span past the last token can be read only from the group's bytes.
        group, words = srsly.msgpack_loads(super().to_bytes()), Words(self.doc)
        for index, stored in enumerate(group["spans"]):
            *ids, _, _, start, end = _STORED_SPAN.unpack(stored)
            span = words.span(start, end)
            place = span.start, span.end, span.start_char, span.end_char
            group["spans"][index] = _STORED_SPAN.pack(*ids, *place)
        attrs = self.attrs
        self.from_bytes(srsly.msgpack_dumps(group))
        self.attrs = attrs
