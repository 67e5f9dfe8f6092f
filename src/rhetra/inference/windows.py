"""Cutting a text's tokens into the windows that the encoder reads one at a time."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from rhetra.inference.arrays import Ints
from rhetra.inference.tokens import Tokens
from rhetra.text.boundaries import Boundary

_CONTEXT = 12
_SLACK = 0.3
# How far from the ideal length, as a share of it, each kind of boundary is worth going.
_WORTH = np.array([0.0, 0.2, 0.8, 1.0])

_Result = TypeVar("_Result")


class SpecialTokens(NamedTuple):
    """The ids of the tokens that stand for no word."""

    start: int
    end: int
    paragraph: int
    unknown: int


class Window(NamedTuple):
    """The encoder's input for the text's tokens `range(first, stop)`."""

    first: int
    stop: int
    ids: Ints
    positions: Ints
    """Where in `ids` those tokens are, among context and special tokens."""


class WindowMap(Protocol):
    """Like `map`; the place to run windows side by side, or to count them."""

    def __call__(
        self, encode: Callable[[Window], _Result], windows: Sequence[Window], /
    ) -> Iterable[_Result]: ...


def size_within(limit: int) -> int:
    """The size at which no window, with its context and special tokens, passes the limit."""
    return max(8, int((limit - 3 * _CONTEXT - 6) / (1 + _SLACK)))


def plan_windows(tokens: Tokens, size: int, special: SpecialTokens) -> Iterator[Window]:
    """Windows of about `size` tokens, cut at paragraph or sentence ends where there are any."""
    # A paragraph break takes a place in the window too.
    cost = np.concatenate([[0], np.cumsum(1 + (tokens.allowed == Boundary.PARAGRAPH))])
    # An odd window would leave a core idle. The plan is the same on any number of cores, so that
    # the results are too.
    needed = math.ceil(cost[-1] / size - _SLACK / 2)
    planned = needed + needed % 2 if needed > 1 else 1
    longest, first = size * (1 + _SLACK), 0
    while first < len(tokens):
        left, stop = cost[-1] - cost[first], len(tokens)
        planned = max(planned, math.ceil(left / longest))
        if planned > 1 and stop - first > 1:
            ideal = left / planned
            bounds = np.array([ideal * (1 - _SLACK), min(ideal * (1 + _SLACK), longest)])
            low, high = np.searchsorted(cost, cost[first] + bounds)
            cuts = np.arange(max(low, first + 1), min(high + 1, len(tokens)))
            distance = np.abs(cost[cuts] - cost[first] - ideal) / ideal
            stop = int(cuts[np.argmax(_WORTH[tokens.guessed[cuts]] - distance)])
        yield _window(tokens, first, stop, special)
        first, planned = stop, planned - 1


def _window(tokens: Tokens, first: int, stop: int, special: SpecialTokens) -> Window:
    # Without the words before it, every window's first token would look like a sentence's.
    begin = first if tokens.guessed[first] == Boundary.PARAGRAPH else max(0, first - _CONTEXT)
    cuts_sentence = stop < len(tokens) and tokens.guessed[stop] < Boundary.SENTENCE
    end = min(len(tokens), stop + _CONTEXT) if cuts_sentence else stop
    breaks = tokens.allowed[begin:end] == Boundary.PARAGRAPH
    breaks[0] = False
    positions = 1 + np.arange(end - begin) + np.cumsum(breaks)
    ids = np.full(positions[-1] + 2, special.paragraph, dtype=np.int64)
    ids[0], ids[positions], ids[-1] = special.start, tokens.ids[begin:end], special.end
    return Window(first, stop, ids, positions[first - begin : stop - begin])
