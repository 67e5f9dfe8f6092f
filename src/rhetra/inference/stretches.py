"""Running a head over a very long text a stretch at a time.

A head's working memory is up to 50 kB a unit, several times what it gives back. Its LSTM carries
little over a hundred units, so stretches that overlap give nearly what one run would.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats, Ints

LONGEST_WHOLE = 2048
"""A text with no more EDUs or sentences than this is read in one run."""
STRETCH = 1024
MARGIN = 128
"""How many units are read on each side for context; more than a link's reach."""

# The layout of the tree head's outputs (training/multitask/tree_head.py). A table has six rows for
# each boundary, and `counts` four columns; some of each are sums from the start of the text.
_ROWS_A_BOUNDARY = 6
_SUMMED_ROWS, _SUMMED_COUNTS = slice(3, 6), slice(0, 3)

Head = Callable[[dict[str, Any]], dict[str, Any]]


class _Stretch(NamedTuple):
    """The head reads `range(read_first, read_stop)` for the units `range(first, stop)`."""

    read_first: int
    first: int
    stop: int
    read_stop: int


def link_logits(head: Head, sentences: Floats, cohesion: Floats) -> Floats:
    """What the link head gives for the whole text: [members, sentences, 1 + REACH]."""
    parts = []
    for read_first, first, stop, read_stop in _stretches(len(sentences)):
        read = slice(read_first, read_stop)
        logits = head({"sentences": sentences[read], "cohesion": cohesion[read]})["logits"]
        parts.append(logits[:, first - read_first : stop - read_first])
    return np.concatenate(parts, axis=1)


def tree_tables(head: Head, edus: Floats, codes: Ints) -> dict[str, Any]:
    """What the tree head gives for the whole text: arrays with rows for each of its boundaries."""
    if len(edus) <= LONGEST_WHOLE:
        return head({"edus": edus, "codes": codes})
    tables: dict[str, Any] = {}
    for read_first, first, stop, read_stop in _stretches(len(edus)):
        inputs = {"edus": edus[read_first:read_stop], "codes": codes[read_first : read_stop + 1]}
        for name, output in head(inputs).items():
            if name not in ("priors", "counts"):
                output = output.reshape(-1, _ROWS_A_BOUNDARY, output.shape[1])
            if name not in tables:
                tables[name] = np.empty((len(codes), *output.shape[1:]), output.dtype)
            own = output[first - read_first : stop - read_first + 1]
            if first > 0 and name != "priors":
                # The boundary `first` ended the last stretch too, and the sums go on from there.
                summed = _SUMMED_COUNTS if name == "counts" else _SUMMED_ROWS
                own[:, summed] += tables[name][first, summed] - own[0, summed]
            tables[name][first : stop + 1] = own
    return {
        name: table.reshape(-1, table.shape[2]) if table.ndim == 3 else table
        for name, table in tables.items()
    }


def _stretches(count: int) -> Iterator[_Stretch]:
    length = STRETCH if count > LONGEST_WHOLE else LONGEST_WHOLE
    for first in range(0, count, length):
        stop = min(first + length, count)
        yield _Stretch(max(first - MARGIN, 0), first, stop, min(stop + MARGIN, count))
