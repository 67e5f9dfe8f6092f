"""Grapheme clusters: what a reader takes for one character, as a flag or an accented letter."""

from collections.abc import Iterator

import regex

_CLUSTER = regex.compile(r"\X")
# In a run of flags the library counts back to the run's start at each one, so it gets short slices.
_SLICE = 128


def cluster_ends(text: str, start: int, end: int) -> Iterator[int]:
    """Where each cluster of `text[start:end]` ends; one must begin at `start`."""
    reach = _SLICE
    while start < end:
        stop = min(start + reach, end)
        ends = [start + cluster.end() for cluster in _CLUSTER.finditer(text[start:stop])]
        if stop < end:
            ends.pop()  # the slice may have cut this one short
        if ends:
            yield from ends
            start, reach = ends[-1], _SLICE
        else:
            reach *= 2
