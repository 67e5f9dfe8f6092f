"""Cutting a document into chunks where its discourse is loosest."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

from rhetra._helpers.scripts import UNBROKEN, count_words
from rhetra.analysis.atoms import Atom, Fits, find_atoms
from rhetra.analysis.cut_costs import cut_costs, with_section_costs
from rhetra.analysis.nuclei import code_and_table_edus, governing_nuclei, parsed_edus
from rhetra.analysis.outline import Outline
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.span import Section, Span

Size = Callable[[str], int]
SIZES: dict[str, Size] = {"characters": len, "words": count_words}


@dataclass(frozen=True)
class Chunk(Span):
    """A slice of a document, with what a reader needs to understand it alone."""

    context: tuple[Span, ...] = ()
    """What it depends on outside itself: nuclei, and the header row of a table that began earlier.

    These do not count toward its size.
    """
    headings: tuple[str, ...] = ()
    """The titles of the sections that hold all of it, outermost first."""
    pages: tuple[int, ...] = ()
    """The pages that it lies on, counted from 1; none unless the document has pages."""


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

    def fits_beside_overlap(start: int, end: int) -> bool:
        return fits(start, end, max_size - overlap)

    outline = Outline(document)
    slices = [(edus[0].start, edus[-1].end)]
    if not fits(*slices[0]):
        costs = cut_costs(document, [size(edu.text) for edu in edus], max_size)
        short, long = _short_and_long(outline.sections, fits_beside_overlap)
        atoms = find_atoms(
            text, edus, with_section_costs(document, costs, short, long), outline, fits
        )
        slices = list(_cheapest_slices(atoms, fits_beside_overlap))

    starts = [edu.start for edu in edus]
    nuclei = governing_nuclei(document)
    verbatim = code_and_table_edus(document) if overlap else set()
    chunks: list[Chunk] = []
    for start, end in slices:
        # A section does not begin with the end of the one before it.
        if overlap and chunks and start not in outline.section_starts:
            places = _overlap_places(chunks[-1], starts, verbatim)
            start = _overlapping_start(places, chunks[-1].end, start, end, overlap, max_size, fits)
        inside = range(bisect_right(starts, start) - 1, bisect_left(starts, end))
        context = {edus[edu] for index in inside for edu in nuclei[index] if edu not in inside}
        if header := outline.header_before(start):
            context.add(header)
        chunks.append(
            Chunk(
                start,
                end,
                text[start:end],
                context=tuple(sorted(context, key=lambda span: (span.start, span.end))),
                headings=outline.headings(start, end),
                pages=outline.pages(start, end),
            )
        )
    return chunks


def check_sizes(
    max_size: int, overlap: int, names: Sequence[str] = ("max_size", "overlap")
) -> None:
    """Raise unless the two sizes can go together. `names` are what the caller calls them."""
    are_numbers = isinstance(max_size, Real) and isinstance(overlap, Real)
    if not (are_numbers and 0 <= overlap < max_size):
        raise InputError(
            f"{names[0]}={max_size!r} with {names[1]}={overlap!r} is not possible; give a "
            f"{names[0]} of 1 or more, and an overlap from 0 to less than that."
        )


def _short_and_long(sections: Sequence[Section], fits: Fits) -> tuple[list[Section], list[Section]]:
    """The outermost sections that fit in a chunk, and those that do not fit."""
    short: list[Section] = []
    long: list[Section] = []
    for section in sections:
        if short and section.start < short[-1].end:
            continue
        if fits(section.start, section.end):
            short.append(section)
        else:
            long.append(section)
    return short, long


def _cheapest_slices(atoms: Sequence[Atom], fits: Fits) -> Iterator[tuple[int, int]]:
    """The runs of atoms that fit and whose cuts cost least in all. A lone atom always may."""
    totals = [0.0]  # for each atom, the least cost of the cuts up to and including one before it
    firsts: list[int] = []  # for each atom, the first atom of the best run that ends with it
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


def _overlap_places(
    previous: Chunk, edu_starts: Sequence[int], verbatim: set[int]
) -> Iterator[Sequence[int]]:
    """Where an overlap may begin: at an EDU, or else at a word, but not in code or a table."""
    stop = bisect_left(edu_starts, previous.end)
    yield edu_starts[bisect_right(edu_starts, previous.start) : stop]
    if stop - 1 not in verbatim:
        yield [previous.start + word.start() for word in UNBROKEN.finditer(previous.text)][1:]


def _overlapping_start(
    choices: Iterator[Sequence[int]],
    previous_end: int,
    start: int,
    end: int,
    overlap: int,
    max_size: int,
    fits: Callable[[int, int, int], bool],
) -> int:
    """The earliest place that fits, from the first of the choices that has one."""
    for places in choices:
        earliest = start
        for place in reversed(places):
            if not (fits(place, previous_end, overlap) and fits(place, end, max_size)):
                break
            earliest = place
        if earliest < start:
            return earliest
    return start
