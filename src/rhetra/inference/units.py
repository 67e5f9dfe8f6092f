"""Paragraphs, sentences and EDUs: the caller's where given, and otherwise ours."""

import operator
from collections.abc import Iterable, Sequence

import numpy as np

from rhetra.errors import InputError
from rhetra.inference.arrays import Ints
from rhetra.inference.encoded_text import EncodedText
from rhetra.inputs.request import Offsets
from rhetra.span import Span, check_cover, spans_from_starts, trimmed_span
from rhetra.text.blocks import Block
from rhetra.text.boundaries import Boundary
from rhetra.text.layout import find_blocks

Units = tuple[Span, ...]

# The tree head knows five kinds of boundary: `Boundary`'s EDU, SENTENCE and PARAGRAPH, and these.
_TEXT_EDGE = 0
_SENTENCE_WITHOUT_PARAGRAPHS = 4
BOUNDARY_CODES = 5


def given_units(text: str, offsets: Offsets | None, layer: str) -> Units | None:
    """The caller's units, trimmed and checked."""
    if offsets is None:
        return None
    if not isinstance(offsets, Iterable):
        raise InputError(f"{layer}={offsets!r} is not a list of (start, end) offsets; give one.")
    spans = []
    for index, unit in enumerate(offsets):
        try:
            pair = (unit.start, unit.end) if isinstance(unit, Span) else unit
            start, end = map(operator.index, pair)
        except (TypeError, ValueError):
            hint = "; for a list of strings use from_edus" if isinstance(unit, str) else ""
            raise InputError(
                f"{layer}[{index}] is {unit!r:.60}, but must be (start, end) offsets{hint}."
            ) from None
        span = trimmed_span(text, start, end)
        spans.append(span if span.text and 0 <= start < end <= len(text) else Span(start, end, ""))
    check_cover(text, spans, layer)
    return tuple(spans)


def choose_blocks(text: str, paragraphs: str | Offsets, given: Iterable[Units]) -> list[Block]:
    """The paragraphs. A break that we find inside one of the caller's units is dropped."""
    layer_starts = [{span.start for span in layer} for layer in given]
    if not isinstance(paragraphs, str | None):
        spans = given_units(text, paragraphs, "paragraphs") or ()
        return _given_blocks(text, spans, layer_starts)
    blocks: list[Block] = []
    for block in find_blocks(text, paragraphs):
        if all(block.start in starts for starts in layer_starts):
            blocks.append(block)
        else:
            blocks[-1] = blocks[-1]._replace(end=block.end, kind="prose")
    return blocks


def _given_blocks(text: str, paragraphs: Units, layer_starts: Sequence[set[int]]) -> list[Block]:
    """The caller's paragraphs. One that begins at a heading opens that heading's section."""
    headings = {block.start: block for block in find_blocks(text) if block.level}
    blocks = []
    for paragraph in paragraphs:
        heading = headings.get(paragraph.start)
        if heading is not None and all(paragraph.start in starts for starts in layer_starts):
            blocks.append(heading._replace(end=paragraph.end, kind="prose"))
        else:
            blocks.append(Block(paragraph.start, paragraph.end))
    return blocks


def complete_units(
    text: str, encoded: EncodedText, sentences: Units | None, edus: Units | None
) -> tuple[Units, Units]:
    """The sentences and the EDUs. The layer that we find fits the one that was given."""

    boundaries = np.maximum(encoded.boundaries, encoded.tokens.required)

    def starts(unit: Boundary) -> set[int]:
        return set(encoded.tokens.offsets[boundaries >= unit].tolist())

    if sentences is None:
        found = starts(Boundary.SENTENCE)
        if edus is not None:
            found &= {edu.start for edu in edus}
        sentences = spans_from_starts(text, sorted(found))
    if edus is None:
        found = starts(Boundary.EDU) | {sentence.start for sentence in sentences}
        edus = spans_from_starts(text, sorted(found))
    return sentences, edus


def boundary_codes(
    edus: Sequence[Span], sentences: Sequence[Span], paragraph_starts: Iterable[int]
) -> Ints:
    """[EDUs + 1]: the kind of boundary before each EDU, and after the last."""
    starts = np.array([edu.start for edu in edus])
    codes = np.full(len(edus), Boundary.EDU, dtype=np.int64)
    codes[np.isin(starts, [sentence.start for sentence in sentences])] = Boundary.SENTENCE
    codes[np.isin(starts, list(paragraph_starts))] = Boundary.PARAGRAPH
    codes[0] = _TEXT_EDGE
    # In a text with no paragraph breaks, a sentence's end may well be a paragraph's.
    if Boundary.PARAGRAPH not in codes:
        codes[codes == Boundary.SENTENCE] = _SENTENCE_WITHOUT_PARAGRAPHS
    return np.append(codes, _TEXT_EDGE)
