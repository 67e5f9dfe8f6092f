"""Atoms: the stretches that chunks are made of. Each fits in a chunk, and none is ever cut.

Most are one EDU. An EDU that is too large makes several, and a heading is part of the next atom.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetra._helpers.scripts import UNBROKEN
from rhetra.analysis.cut_costs import AFTER_HEADING, INSIDE_EDU
from rhetra.analysis.outline import Outline
from rhetra.errors import InputError
from rhetra.span import Span, trimmed_span
from rhetra.text.graphemes import cluster_ends

Fits = Callable[[int, int], bool]
"""Says whether the text from one offset to another fits in a chunk."""

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# The ways to cut an EDU, the least harmful first. Each is also what it adds to a cut's cost.
_BY_ROWS, _BY_LINES, _BY_WORDS, _BY_CHARACTERS = range(4)


class Atom(NamedTuple):
    """A stretch of the text, and the cost of cutting before it."""

    start: int
    end: int
    cost: float


def find_atoms(
    text: str, edus: Sequence[Span], costs: Sequence[float], outline: Outline, fits: Fits
) -> list[Atom]:
    """Atoms that cover the text. `costs` has the cost of a cut before each EDU."""
    cutter = _Cutter(text, outline, fits)
    atoms: list[Atom] = []
    for unit in _with_whole_clusters(text, edus, costs):
        is_heading = unit.end in outline.heading_ends
        start, cost = unit.start, unit.cost
        if atoms and atoms[-1].end in outline.heading_ends:
            cost += AFTER_HEADING
        if not is_heading:
            # Take in the headings before it: as many as leave room for its first word.
            word = UNBROKEN.search(text, unit.start, unit.end)
            word_end = word.end() if word else unit.end
            while (
                atoms and atoms[-1].end in outline.heading_ends and fits(atoms[-1].start, word_end)
            ):
                start, _, cost = atoms.pop()
        atoms += cutter.parts(Atom(start, unit.end, cost), unit.start, _BY_ROWS)
    return atoms


def _with_whole_clusters(text: str, edus: Sequence[Span], costs: Sequence[float]) -> Iterator[Atom]:
    """The EDUs, but those that share a grapheme cluster are taken as one."""
    current = Atom(edus[0].start, edus[0].end, costs[0])
    ends, reached = cluster_ends(text, 0, len(text)), 0
    for edu, cost in zip(edus[1:], costs[1:], strict=True):
        if edu.start == current.end:
            while reached < edu.start:
                reached = next(ends)
            if reached > edu.start:
                current = current._replace(end=edu.end)
                continue
        yield current
        current = Atom(edu.start, edu.end, cost)
    yield current


class _Cutter:
    """Cuts what is too large into rows, or else lines, or else words, or else characters."""

    def __init__(self, text: str, outline: Outline, fits: Fits) -> None:
        self._text, self._outline, self._fits = text, outline, fits

    def parts(self, atom: Atom, body: int, way: int) -> Iterator[Atom]:
        """The atom's parts that fit. No cut is made before `body`, where its headings end."""
        if self._fits(atom.start, atom.end):
            yield atom
            return
        for index, (start, end) in enumerate(self._ranges(body, atom.end, way)):
            if index == 0:
                part = Atom(atom.start, end, atom.cost)
            else:
                part = Atom(start, end, INSIDE_EDU + way)
            yield from [part] if way == _BY_CHARACTERS else self.parts(part, start, way + 1)

    def _ranges(self, start: int, end: int, way: int) -> Iterator[tuple[int, int]]:
        if way == _BY_ROWS:
            edges = [start, *self._outline.row_starts(start, end), end]
            rows = (trimmed_span(self._text, *pair) for pair in pairwise(edges))
            return ((row.start, row.end) for row in rows)
        if way == _BY_CHARACTERS:
            return self._longest_runs([start, *cluster_ends(self._text, start, end)])
        pattern = _LINE if way == _BY_LINES else UNBROKEN
        return (match.span() for match in pattern.finditer(self._text, start, end))

    def _longest_runs(self, edges: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Runs from edge to edge that fit. A cluster that does not fit is cut into code points."""
        first = 0
        while first < len(edges) - 1:
            start, last, step = edges[first], first + 1, 1
            if not self._fits(start, edges[last]):
                if edges[last] == start + 1:
                    raise InputError(
                        f"The character at {start} is by itself over max_size; raise max_size."
                    )
                yield from self._longest_runs(range(start, edges[last] + 1))
            else:
                while step:  # gallop, so that a very long word is not measured whole for each run
                    if last + step < len(edges) and self._fits(start, edges[last + step]):
                        last, step = last + step, 2 * step
                    else:
                        step //= 2
                yield start, edges[last]
            first = last
