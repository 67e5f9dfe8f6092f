"""The relations that a word in an EDU might signal, and what the signal head is told of each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rhetra.inference.arrays import Ints
from rhetra.tree import Row, Tree, inner_rows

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
_NUCLEARITIES = {"NS": 0, "SN": 1, "NN": 2}


class Places(NamedTuple):
    """For each EDU, up to `PLACES` relations above it."""

    bearers: list[list[range]]
    """The satellite or list member that would bear the signal."""
    features: Ints
    """[EDUs, PLACES, 5]: the relation, side, role, and own and other child's size; or all -1."""


def find_places(tree: Tree, relations: Mapping[str, int]) -> Places:
    """A signal lies in a small child of its relation, or at an edge or the head of a large one."""
    count = len(tree.root.edus)
    bearers: list[list[range]] = [[] for _ in range(count)]
    features: list[list[int]] = [[] for _ in range(count)]
    # For each EDU, the largest node so far that starts with it, and that node's head EDU.
    stops, heads = list(range(1, count + 1)), list(range(count))
    for row in reversed(inner_rows(tree)):
        children = [range(row.first, stops[row.first])]
        while (start := children[-1].stop) < row.stop:
            children.append(range(start, stops[start]))
        for index, child in enumerate(children if row.relation else ()):
            other = children[index - 1 if index else 1]
            relation = relations.get(str(row.relation).lower(), 0)
            side = 2 * _NUCLEARITIES[str(row.nuclearity)] + bool(index)
            sizes = _size_class(child), _size_class(other)
            first, last, head = child[0], child[-1], heads[child.start]
            for edu in child if len(child) <= _SMALL else {first, last, head}:
                if len(bearers[edu]) < PLACES:
                    role = (edu == first) + 2 * (edu == last) + 4 * (edu == head)
                    bearers[edu].append(_bearer(row, children, index))
                    features[edu] += (relation, side, role, *sizes)
        nucleus = children[1 if row.nuclearity == "SN" else 0]
        stops[row.first], heads[row.first] = row.stop, heads[nucleus.start]
    padded = [own + [-1] * (5 * PLACES - len(own)) for own in features]
    return Places(bearers, np.array(padded, dtype=np.int64).reshape(count, PLACES, 5))


def place_words(word_starts: Ints, edu_starts: list[int]) -> tuple[Ints, Ints]:
    """Each word's EDU, and its position there: how many words are before it, and if it is last."""
    edus = np.searchsorted(edu_starts, word_starts, side="right") - 1
    before = np.arange(len(edus)) - np.searchsorted(edus, edus)
    is_last = np.append(np.diff(edus) > 0, True)
    return edus, 2 * np.minimum(before, POSITIONS // 2 - 1) + is_last


def _size_class(edus: range) -> int:
    return min(len(edus).bit_length(), SIZES) - 1


def _bearer(row: Row, children: list[range], index: int) -> range:
    """As in GUM, a list's first member bears nothing."""
    return children[0] if row.nuclearity == "SN" else children[max(index, 1)]
