"""The encoder's one pass over a text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from rhetra.inference.arrays import Floats, Ints, sigmoid
from rhetra.inference.network import Model, Settings
from rhetra.inference.tokens import Tokens
from rhetra.inference.windows import Window, plan_windows
from rhetra.span import Span
from rhetra.text.boundaries import Boundary

_Result = TypeVar("_Result")


class WindowMap(Protocol):
    """Like `map`; the place to run windows side by side, or to count them."""

    def __call__(
        self, read: Callable[[Window], _Result], windows: Sequence[Window], /
    ) -> Iterable[_Result]: ...


@dataclass(frozen=True)
class Reading:
    """Token vectors are pooled into pieces window by window: whole, they would take gigabytes."""

    tokens: Tokens
    chances: Floats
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


def read_tokens(
    model: Model, tokens: Tokens, given: Sequence[Span], window_map: WindowMap
) -> Reading:
    """Read the tokens, such that `given` spans and the model's own units can be pooled."""
    given_edges = np.zeros(len(tokens) + 1, dtype=bool)
    given_edges[tokens.ranges(given)] = True

    def read(window: Window) -> tuple[Floats, Ints, Ints, Floats]:
        vectors, logits = model.network.encode(window.ids)
        vectors, own = vectors[window.positions], slice(window.first, window.stop)
        chances = sigmoid(logits[window.positions])
        chances[tokens.allowed[own] == Boundary.PARAGRAPH] = 1
        boundaries = decide_boundaries(chances, tokens.allowed[own], model.settings)
        starts = np.union1d([0], np.flatnonzero((boundaries > 0) | given_edges[own]))
        lasts = np.append(starts[1:], len(vectors)) - 1
        pieces = np.stack([vectors[starts], vectors[lasts], np.add.reduceat(vectors, starts)], 1)
        return chances, boundaries, starts + window.first, pieces

    windows = list(plan_windows(tokens, model.settings.window, model.settings.special_tokens))
    # With the longest first, the threads finish together.
    queue = sorted(windows, key=lambda window: -len(window.ids))
    results = dict(zip((w.first for w in queue), window_map(read, queue), strict=True))
    chances, boundaries, starts, pieces = zip(*(results[w.first] for w in windows), strict=True)
    return Reading(
        tokens,
        np.concatenate(chances),
        np.concatenate(boundaries),
        np.concatenate(starts),
        [piece for of_window in pieces for piece in of_window],
    )


def decide_boundaries(chances: Floats, allowed: Ints, settings: Settings) -> Ints:
    boundaries = np.zeros(len(allowed), dtype=np.int64)
    boundaries[chances[:, 0] > settings.edu_threshold] = Boundary.EDU
    boundaries[chances[:, 1] > settings.sentence_threshold] = Boundary.SENTENCE
    return np.where(allowed == Boundary.PARAGRAPH, allowed, np.minimum(boundaries, allowed))
