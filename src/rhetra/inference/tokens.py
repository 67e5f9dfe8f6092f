"""A text as the encoder's tokens, each tied to an offset in the input."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from tokenizers import Encoding, Tokenizer
from tokenizers.models import Unigram

from rhetra._helpers.scripts import OPENING_BRACKETS, has_unspaced_script
from rhetra.inference.arrays import Ints
from rhetra.inference.words import Words
from rhetra.span import Span
from rhetra.text.blocks import Block
from rhetra.text.boundaries import (
    Boundary,
    largest_unit_at,
    looks_like_sentence_start,
    special_places,
)
from rhetra.text.normal_form import NormalForm, normal_form
from rhetra.text.stops import Place, places_by_marks

# XLM-RoBERTa has single tokens for "的方式" and "。《", but an EDU may start inside them.
# Uncut, they hide one in thirty of GCDT's EDUs.
_CUT_IN_TOKEN = re.compile(
    rf"(?<=的)(?=\w)(?!确|確|士|に|な)|(?<=[。:,!?、》」)\"])(?=[(\d\"{OPENING_BRACKETS}])"
)
_ALLOWED_AT = {
    Place.INSIDE_UNIT: Boundary.NONE,
    Place.INSIDE_SENTENCE: Boundary.EDU,
    Place.SENTENCE_START: Boundary.SENTENCE,
}


@dataclass(frozen=True)
class Tokens:
    """Arrays with an entry a token."""

    ids: Ints
    offsets: Ints
    """Where in the input a unit that began with the token would start; never decreasing."""
    allowed: Ints
    """The largest unit that may start at the token. A paragraph always does where it may."""
    guessed: Ints
    """The unit that punctuation alone suggests."""
    sure_sentences: tuple[int, ...] = ()
    """The indices of the few tokens at which a rule starts a sentence."""
    words: Words = field(default_factory=Words)

    @cached_property
    def required(self) -> Ints:
        """The unit that starts at the token whatever the model says."""
        required = np.where(self.allowed == Boundary.PARAGRAPH, self.allowed, Boundary.NONE)
        required[list(self.sure_sentences)] = Boundary.SENTENCE
        return required

    def __len__(self) -> int:
        return len(self.ids)

    def ranges(self, spans: Sequence[Span]) -> Ints:
        """[spans, 2]: each span's first token and the one after its last; one token at least."""
        holding = np.searchsorted(self.offsets, [span.start for span in spans], side="right") - 1
        first = np.searchsorted(self.offsets, self.offsets[holding])
        stop = np.searchsorted(self.offsets, [span.end for span in spans])
        return np.stack([first, np.maximum(stop, first + 1)], axis=1).astype(np.int64)


def tokenize(tokenizer: Tokenizer, text: str, blocks: Sequence[Block], unknown_id: int) -> Tokens:
    """The tokens of each block's normal form; a block has one at least."""

    def encode(piece: str) -> Encoding:
        # The leading space makes a first word the same token as anywhere else.
        return tokenizer.encode(" " + piece, add_special_tokens=False)

    @cache
    def is_one_word(left: str, right: str) -> bool:
        # The vocabulary serves as a dictionary: a word takes fewer tokens than its two halves.
        return len(encode(left + right)) < len(encode(left)) + len(encode(right))

    rows = array("q")  # the four arrays' entries, a token after another
    sure_offsets: list[int] = []
    words = Words()
    for block in blocks:
        normal = normal_form(text, block, is_one_word)
        words.add(normal)
        pieces = list(_pieces(tokenizer, normal.text, encode(normal.text)))
        special = special_places("" if block.whole else text[block.start : block.end])
        sure_offsets += (block.start + position for position in special.sure_sentences)
        places = {} if block.whole else places_by_marks(normal, text)
        for position, place in places.items():
            offset = normal.offsets[position]
            special.allowed.setdefault(offset - block.start, _ALLOWED_AT[place])
            if place is Place.SENTENCE_START:
                sure_offsets.append(offset)
        first_id = pieces[0][0] if pieces else unknown_id
        rows.extend((first_id, block.start, Boundary.PARAGRAPH, Boundary.PARAGRAPH))
        for row in _later_rows(block, normal, pieces[1:], special.allowed):
            rows.extend(row)
    ids, offsets, allowed, guessed = np.array(rows, dtype=np.int64).reshape(-1, 4).T.copy()
    is_sure = np.isin(offsets, sure_offsets) & (allowed == Boundary.SENTENCE)
    return Tokens(ids, offsets, allowed, guessed, tuple(np.flatnonzero(is_sure).tolist()), words)


def _pieces(tokenizer: Tokenizer, text: str, encoding: Encoding) -> Iterator[tuple[int, int]]:
    """Each token's id and its position in the text. One that may hide an EDU's start is cut."""
    starts = [start - 1 for start, _ in encoding.offsets]  # less the leading space
    if not isinstance(tokenizer.model, Unigram) or not has_unspaced_script(text):
        yield from zip(encoding.ids, starts, strict=True)
        return
    for token, start in zip(encoding.ids, starts, strict=True):
        spelling = tokenizer.id_to_token(token) or ""
        parts = _CUT_IN_TOKEN.split(spelling)
        if len(parts) == 1 or not text.startswith(spelling, start):
            yield token, start
            continue
        for part in parts:
            for piece in tokenizer.model.tokenize(part):
                yield piece.id, start
                start += len(piece.value)


def _later_rows(
    block: Block,
    normal: NormalForm,
    pieces: Sequence[tuple[int, int]],
    special: dict[int, Boundary],
) -> Iterator[tuple[int, int, Boundary, Boundary]]:
    """The id, offset, allowed unit and guessed unit of each of a block's tokens but the first."""
    previous_offset = block.start
    for token, start in pieces:
        position = min(max(start, 0), len(normal.text) - 1)
        if normal.text[position] == " ":
            position += 1
        offset = normal.offsets[position]
        if block.whole or offset <= previous_offset:
            allowed = Boundary.NONE
        elif offset - block.start in special:
            allowed = special[offset - block.start]
        else:
            allowed = largest_unit_at(normal.text, position)
        guessed = min(allowed, Boundary.EDU)
        if allowed == Boundary.SENTENCE and looks_like_sentence_start(normal.text, position):
            guessed = Boundary.SENTENCE
        yield token, offset, allowed, guessed
        previous_offset = offset
