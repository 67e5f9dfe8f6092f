"""Sentences as rows and topic links as arcs between them, for one side or for two."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

from rhetra.document import Document, Link, linked_groups
from rhetra.render.palette import CHAIN_INKS
from rhetra.render.sides import PREDICTED, Side
from rhetra.span import Span, spans_from_starts


@dataclass(frozen=True)
class Arc:
    """A link as it is drawn between two rows."""

    link: Link
    source: int
    target: int
    """Rows, which are the link's sentences unless the two sides cut the text differently."""
    chain: int
    differs: bool

    @property
    def reach(self) -> int:
        """How far it bulges: a longer arc passes outside a shorter one."""
        return round(20 + 12 * min(log2(self.target - self.source), 5))


@dataclass(frozen=True)
class Strand:
    """One side's chains."""

    side: Side
    arcs: list[Arc]
    rows: list[list[int]]
    inks: list[str]

    @property
    def dashed(self) -> bool:
        return self.side.name == PREDICTED


@dataclass(frozen=True)
class ChainRows:
    """The layout of topic chains: a row for each sentence, and the arcs beside them."""

    rows: tuple[Span, ...]
    numbers: list[int | None]
    """The first side's sentence numbers, counted from 1."""
    strands: list[Strand]


def chain_rows(sides: Sequence[Side]) -> ChainRows | None:
    linked = [side for side in sides if side.document.links is not None]
    starts = sorted({s.start for side in linked for s in side.document.sentences or ()})
    if not starts:
        return None
    row_at = {start: row for row, start in enumerate(starts)}
    shared = set.intersection(*(set(_ends(side.document)) for side in linked))
    strands: list[Strand] = []
    for side in linked:
        document = side.document
        rows = [row_at[sentence.start] for sentence in document.sentences or ()]
        groups = linked_groups(document.links or ())
        chain_of = {sentence: chain for chain, group in enumerate(groups) for sentence in group}
        arcs = [
            Arc(link, rows[link.source], rows[link.target], chain_of[link.source], e not in shared)
            for link, e in zip(document.links or (), _ends(document), strict=True)
        ]
        chains = [[rows[sentence] for sentence in group] for group in groups]
        inks = _inks_like(chains, strands[0]) if strands else _inks(chains)
        strands.append(Strand(side, arcs, chains, inks))
    first = linked[0].document
    numbers = {s.start: number for number, s in enumerate(first.sentences or (), start=1)}
    return ChainRows(spans_from_starts(first.text, starts), [*map(numbers.get, starts)], strands)


def _ends(document: Document) -> list[tuple[Span, Span]]:
    sentences = document.sentences or ()
    return [(sentences[link.source], sentences[link.target]) for link in document.links or ()]


def _inks(chains: Sequence[Sequence[int]]) -> list[str]:
    """Each chain takes the ink that has been free for longest."""
    last_used = dict.fromkeys(CHAIN_INKS, -1)
    inks = []
    for rows in chains:
        inks.append(min(last_used, key=last_used.__getitem__))
        last_used[inks[-1]] = rows[-1]
    return inks


def _inks_like(chains: Sequence[Sequence[int]], gold: Strand) -> list[str]:
    """Each chain takes the ink of the gold chain with which it shares the most."""
    gold_inks = {row: ink for rows, ink in zip(gold.rows, gold.inks, strict=True) for row in rows}
    shared = (Counter(gold_inks[row] for row in rows if row in gold_inks) for rows in chains)
    return [counts.most_common(1)[0][0] if counts else "muted" for counts in shared]
