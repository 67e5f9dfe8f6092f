"""A text as the encoder's tokens, each tied to an offset in the input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from rhetra.inference.arrays import Ints
from rhetra.span import Span
from rhetra.text.blocks import Block
from rhetra.text.boundaries import Boundary, largest_unit_at, looks_like_sentence_start
from rhetra.text.normal_form import normal_form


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

    def __len__(self) -> int:
        return len(self.ids)

    def ranges(self, spans: Sequence[Span]) -> Ints:
        """[spans, 2]: each span's first token and the one after its last; one token at least."""
        holding = np.searchsorted(self.offsets, [span.start for span in spans], side="right") - 1
        first = np.searchsorted(self.offsets, self.offsets[holding])
        stop = np.searchsorted(self.offsets, [span.end for span in spans])
        return np.stack([first, np.maximum(stop, first + 1)], axis=1).astype(np.int64)


def tokenize(tokenizer: Tokenizer, text: str, blocks: Sequence[Block], unknown_id: int) -> Tokens:
    rows: list[tuple[int, int, int, int]] = []
    for block in blocks:
        normal = normal_form(text, block)
        # The leading space makes a paragraph's first word the same token as anywhere else.
        encoding = tokenizer.encode(" " + normal.text, add_special_tokens=False)
        ids = encoding.ids or [unknown_id]
        rows.append((ids[0], block.start, Boundary.PARAGRAPH, Boundary.PARAGRAPH))
        for token, (start, _) in zip(ids[1:], encoding.offsets[1:], strict=True):
            position = min(max(start - 1, 0), len(normal.text) - 1)
            position += normal.text[position] == " "
            offset = normal.offsets[position]
            allowed = guessed = Boundary.NONE
            if offset > rows[-1][1] and not block.whole:
                allowed = largest_unit_at(normal.text, position)
                guessed = min(allowed, Boundary.EDU)
                if allowed == Boundary.SENTENCE and looks_like_sentence_start(
                    normal.text, position
                ):
                    guessed = Boundary.SENTENCE
            rows.append((token, offset, allowed, guessed))
    return Tokens(*np.array(rows, dtype=np.int64).reshape(-1, 4).T.copy())
