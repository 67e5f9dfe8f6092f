"""The encoder's one pass over a text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rhetra.inference.arrays import Floats, Ints, sigmoid
from rhetra.inference.network import Model, Settings
from rhetra.inference.tokens import Tokens
from rhetra.inference.windows import Window, WindowMap
from rhetra.span import Span
from rhetra.text.boundaries import Boundary


@dataclass(frozen=True)
class EncodedText:
    """What the encoder made of a text: where units start, and the vectors to pool them from.

    All token vectors would take gigabytes. So each window is at once reduced to pieces: runs of
    tokens in which no unit starts.
    """

    tokens: Tokens
    start_probs: Floats
    """[tokens, 2]: the probabilities that an EDU and that a sentence start at each token."""
    boundaries: Ints
    """[tokens]: the largest unit that the model starts at each token."""
    piece_starts: Ints
    pieces: Sequence[Floats]
    """[3, width] each: the vectors of a piece's first and last token, and the sum of them all."""

    def pool(self, spans: Sequence[Span]) -> Floats:
        """[spans, 3, width]: the first, last and mean token vector of each span."""
        ranges = self.tokens.ranges(spans)
        firsts = np.searchsorted(self.piece_starts, ranges[:, 0], side="right") - 1
        stops = np.searchsorted(self.piece_starts, ranges[:, 1])
        pooled = np.empty((len(spans), *self.pieces[0].shape), dtype=np.float32)
        for vectors, first, stop, size in zip(pooled, firsts, stops, np.diff(ranges), strict=True):
            pieces = self.pieces[first:stop]
            vectors[0], vectors[1] = pieces[0][0], pieces[-1][1]
            vectors[2] = sum(piece[2] for piece in pieces) / size
        return pooled


def encode_windows(
    model: Model,
    tokens: Tokens,
    windows: Sequence[Window],
    given: Sequence[Span],
    window_map: WindowMap,
    read_vectors: Callable[[int, Floats], None] | None = None,
) -> EncodedText:
    """Run the encoder, such that the `given` spans and the model's own units can be pooled.

    `read_vectors` gets the index of each window's first token, and its tokens' vectors.
    """
    given_edges = np.zeros(len(tokens) + 1, dtype=bool)
    given_edges[tokens.ranges(given)] = True

    def encode(window: Window) -> tuple[Floats, Ints, Ints, Floats]:
        vectors, logits = model.network.encode(window.ids)
        vectors, own = vectors[window.positions], slice(window.first, window.stop)
        if read_vectors is not None:
            read_vectors(window.first, vectors)
        probs = sigmoid(logits[window.positions])
        probs[tokens.allowed[own] == Boundary.PARAGRAPH] = 1
        boundaries = _decide_boundaries(probs, tokens.allowed[own], model.settings)
        starts = np.union1d([0], np.flatnonzero((boundaries > 0) | given_edges[own]))
        lasts = np.append(starts[1:], len(vectors)) - 1
        pieces = np.stack([vectors[starts], vectors[lasts], np.add.reduceat(vectors, starts)], 1)
        return probs, boundaries, starts + window.first, pieces

    # With the longest first, the threads finish together.
    queue = sorted(windows, key=lambda window: -len(window.ids))
    results = dict(zip((w.first for w in queue), window_map(encode, queue), strict=True))
    probs, boundaries, starts, pieces = zip(*(results[w.first] for w in windows), strict=True)
    return EncodedText(
        tokens,
        np.concatenate(probs),
        np.concatenate(boundaries),
        np.concatenate(starts),
        [piece for of_window in pieces for piece in of_window],
    )


def _decide_boundaries(probs: Floats, allowed: Ints, settings: Settings) -> Ints:
    boundaries = np.zeros(len(allowed), dtype=np.int64)
    boundaries[probs[:, 0] > settings.edu_threshold] = Boundary.EDU
    boundaries[probs[:, 1] > settings.sentence_threshold] = Boundary.SENTENCE
    return np.where(allowed == Boundary.PARAGRAPH, allowed, np.minimum(boundaries, allowed))
