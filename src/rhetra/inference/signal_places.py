"""The relations that a word in an EDU might signal, and what the signal head is told of each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rhetra.inference.arrays import Ints
from rhetra.tree import Tree, inner_rows

PLACES = 6
"""The most relations that an EDU is tried for, from the lowest up."""
SIZES = 6
"""Sizes in EDUs go by powers of two, and the last class has all from 32."""
SIDES = 6
"""The first child or a later one, of each of the three nuclearities."""
ROLES = 8
"""Whether the EDU is the child's first, its last and its head."""
POSITIONS = 10

_SMALL = 4  # in a child of up to so many EDUs, a word of any of them may be a signal
_SIDES: dict[str | None, int] = {"NS": 0, "SN": 2, "NN": 4}


class Places(NamedTuple):
    """For each EDU, up to `PLACES` relations above it, from the lowest. The rest is -1."""

    bearers: Ints
    """[EDUs, PLACES, 2]: the first EDU and the stop of the node that would bear the signal."""
    features: Ints
    """[EDUs, PLACES, 5]: the relation, side and role, and the child's and its neighbour's size."""


def find_places(tree: Tree, relations: Mapping[str, int]) -> Places:
    """A signal lies in a small child of its relation, or at an edge or the head of a large one."""
    children = np.array(_children(tree, relations), dtype=np.int64).reshape(-1, 8)
    first, stop, head = children[:, 0:1], children[:, 1:2], children[:, 2:3]
    last, is_small = stop - 1, stop - first <= _SMALL
    inner_head = np.where((first < head) & (head < last), head, stop)
    tried = np.where(
        is_small, first + np.arange(_SMALL), np.hstack([first, last, inner_head, stop])
    )
    roles = (tried == first) + 2 * (tried == last) + 4 * (tried == head)
    rows, columns = np.nonzero(tried < stop)
    order = np.argsort(tried[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    edus = tried[rows, columns]
    levels = np.arange(len(edus)) - np.searchsorted(edus, edus)
    sizes = np.minimum(np.log2(np.hstack([stop - first, children[:, 3:4]])), SIZES - 1)
    cells = np.column_stack([children[rows, 4:], roles[rows, columns], sizes[rows].astype(int)])
    table = np.full((len(tree.root.edus), PLACES, 7), -1, dtype=np.int64)
    is_near = levels < PLACES
    table[edus[is_near], levels[is_near]] = cells[is_near]
    return Places(table[:, :, :2], table[:, :, 2:])


def _children(tree: Tree, relations: Mapping[str, int]) -> list[int]:
    """Eight numbers for each child of a relation, the lowest first.

    They are its first EDU, stop and head; the size of the child beside it; the bearer's first EDU
    and stop; the relation; and the side.
    """
    count = len(tree.root.edus)
    numbers: list[int] = []
    # For each EDU, the largest node so far that starts with it, and that node's head EDU.
    stops, heads = list(range(1, count + 1)), list(range(count))
    for row in reversed(inner_rows(tree)):
        first, cut = row.first, stops[row.first]
        if row.relation is not None:
            relation, side = relations.get(row.relation.lower(), 0), _SIDES[row.nuclearity]
            # As in GUM, a list's first member bears nothing.
            bearer = (first, cut) if row.nuclearity == "SN" else (cut, stops[cut])
            numbers += (first, cut, heads[first], stops[cut] - cut, *bearer, relation, side)
            before, start = first, cut
            while start < row.stop:
                stop = stops[start]
                own = bearer if start == cut else (start, stop)
                numbers += (start, stop, heads[start], start - before, *own, relation, side + 1)
                before, start = start, stop
        stops[first], heads[first] = row.stop, heads[cut if row.nuclearity == "SN" else first]
    return numbers


def place_words(word_starts: Ints, edu_starts: list[int]) -> tuple[Ints, Ints]:
    """Each word's EDU, and its position there: how many words are before it, and if it is last."""
    edus = np.searchsorted(edu_starts, word_starts, side="right") - 1
    before = np.arange(len(edus)) - np.searchsorted(edus, edus)
    is_last = np.append(np.diff(edus) > 0, True)
    return edus, 2 * np.minimum(before, POSITIONS // 2 - 1) + is_last
