"""Cutting a document into chunks where its discourse is loosest."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from rhetra.analysis.cut_costs import INSIDE_EDU, cut_costs
from rhetra.analysis.nuclei import governing_nuclei, is_code_or_table, parsed_edus
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.span import Span

Size = Callable[[str], int]
SIZES: dict[str, Size] = {"characters": len, "words": lambda text: len(text.split())}

_FINER = (re.compile(r"\S(?:[^\r\n]*\S)?"), re.compile(r"\S+"))  # lines, then words
_WORD_START = re.compile(r"(?<=\s)\S")


@dataclass(frozen=True)
class Chunk(Span):
    context: tuple[Span, ...] = ()
    """The nuclei outside the chunk that it depends on; they do not count toward its size."""


class _Atom(NamedTuple):
    """A stretch that fits in a chunk, and the cost of cutting before it."""

    start: int
    end: int
    cost: float


def chunk(
    document: Document, max_size: int = 800, *, overlap: int = 0, size: Size = len
) -> list[Chunk]:
    """Slices that cover the text, none with a `size` over `max_size`.

    Each may begin with up to `overlap` of the one before it, within its own size.
    """
    edus, text = parsed_edus(document, "chunk"), document.text
    check_sizes(max_size, overlap)
    if not callable(size):
        raise InputError(f"size={size!r:.40} is not a function such as len; did you mean max_size?")
    if not edus:
        return []
    if not isinstance(sample := size(edus[0].text), Real):
        raise InputError(
            f"size gave a {type(sample).__name__}, not a number; for a tokenizer, give "
            "size=lambda text: len(tokenize(text))."
        )

    def fits(start: int, end: int, limit: int = max_size) -> bool:
        return size(text[start:end]) <= limit

    edu_sizes = [size(edu.text) for edu in edus]
    costs = cut_costs(document, edu_sizes, max_size)
    atoms: list[_Atom] = []
    for edu, edu_size, cost in zip(edus, edu_sizes, costs, strict=True):
        whole = _Atom(edu.start, edu.end, cost)
        atoms += [whole] if edu_size <= max_size else _smaller_atoms(text, whole, fits)
    slices = [(atoms[0].start, atoms[-1].end)]
    if not fits(*slices[0]):
        slices = list(_cheapest_slices(atoms, lambda a, b: fits(a, b, max_size - overlap)))
    starts = [edu.start for edu in edus]
    nuclei = governing_nuclei(document)
    chunks: list[Chunk] = []
    for start, end in slices:
        if overlap and chunks:
            start = _overlapping_start(chunks[-1], edus, start, end, overlap, max_size, fits)
        inside = range(bisect_right(starts, start) - 1, bisect_left(starts, end))
        outside = sorted({edu for index in inside for edu in nuclei[index] if edu not in inside})
        chunks.append(Chunk(start, end, text[start:end], tuple(edus[index] for index in outside)))
    return chunks


def check_sizes(
    max_size: int, overlap: int, names: Sequence[str] = ("max_size", "overlap")
) -> None:
    are_numbers = isinstance(max_size, Real) and isinstance(overlap, Real)
    if not (are_numbers and 0 <= overlap < max_size):
        raise InputError(
            f"{names[0]}={max_size!r} with {names[1]}={overlap!r} is not possible; give a "
            f"{names[0]} of 1 or more, and an overlap from 0 to less than that."
        )


def context_text(piece: Chunk) -> str:
    """A nucleus a line, for stores whose metadata cannot be lists."""
    return "\n".join(" ".join(span.text.split()) for span in piece.context)


def _smaller_atoms(
    text: str, atom: _Atom, fits: Callable[[int, int], bool], level: int = 0
) -> Iterator[_Atom]:
    """An EDU that is too large, in lines, or else words, or else runs of characters."""
    cost = atom.cost
    if level < len(_FINER):
        for match in _FINER[level].finditer(text, atom.start, atom.end):
            part = _Atom(*match.span(), cost)
            yield from (
                [part] if fits(*match.span()) else _smaller_atoms(text, part, fits, level + 1)
            )
            cost = INSIDE_EDU + level
        return
    start = atom.start
    while start < atom.end:
        if not fits(start, start + 1):
            raise InputError(
                f"The character at {start} is by itself over max_size; raise max_size."
            )
        end, step = start + 1, 1
        while step:  # gallop, so that a very long word is not measured whole for each piece
            if end + step <= atom.end and fits(start, end + step):
                end, step = end + step, 2 * step
            else:
                step //= 2
        yield _Atom(start, end, cost)
        start, cost = end, INSIDE_EDU + level


def _cheapest_slices(
    atoms: Sequence[_Atom], fits: Callable[[int, int], bool]
) -> Iterator[tuple[int, int]]:
    """The runs of atoms that fit and whose cuts cost least in all. A lone atom always may."""
    totals, firsts = [0.0], []
    candidates: deque[int] = deque()  # first atoms for a run that ends here, cheapest in front
    for last, atom in enumerate(atoms):
        while candidates and totals[candidates[-1]] >= totals[last]:
            candidates.pop()
        candidates.append(last)
        while candidates[0] < last and not fits(atoms[candidates[0]].start, atom.end):
            candidates.popleft()
        firsts.append(candidates[0])
        following = atoms[last + 1].cost if last + 1 < len(atoms) else 0
        totals.append(totals[candidates[0]] + following)
    runs, last = [], len(atoms) - 1
    while last >= 0:
        runs.append((atoms[firsts[last]].start, atoms[last].end))
        last = firsts[last] - 1
    return reversed(runs)


def _overlapping_start(
    previous: Chunk,
    edus: Sequence[Span],
    start: int,
    end: int,
    overlap: int,
    max_size: int,
    fits: Callable[[int, int, int], bool],
) -> int:
    """Reach back by whole EDUs, or else by words; but not into a code block or a table."""
    first = bisect_right(edus, previous.start, key=lambda edu: edu.start)
    stop = bisect_left(edus, start, key=lambda edu: edu.start)
    last = edus[stop - 1]
    words = [previous.start + match.start() for match in _WORD_START.finditer(previous.text)]
    if last.end == previous.end and is_code_or_table(last):
        words = []
    for places in ([edu.start for edu in edus[first:stop]], words):
        earliest = start
        for place in reversed(places):
            if not (fits(place, previous.end, overlap) and fits(place, end, max_size)):
                break
            earliest = place
        if earliest < start:
            return earliest
    return start
