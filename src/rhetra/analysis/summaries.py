"""Extractive summaries: the most nuclear clauses that fit a budget of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from rhetra.analysis.nuclei import code_and_table_edus, parsed_edus
from rhetra.analysis.transforms import clauses
from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.span import Span
from rhetra.tree import Tree

# These are judgements, with no fit to data on record.
_MAIN_CHAINS = 5
_LEAST_WORDS = 4
_SATELLITE_STEP = 1.0
_LATER_MEMBER_STEP = 0.1


def summarize(document: Document, max_words: int = 60, *, cover_chains: bool = False) -> list[Span]:
    """EDUs in text order, with at most `max_words` words in all.

    With `cover_chains`, each of the longest topic chains gets its best clause first.
    """
    edus = parsed_edus(document, "summarize")
    if max_words < 0:
        raise InputError(f"max_words={max_words} is not possible; give 0 or more.")
    if not edus:
        return []
    if document.tree is None:
        raise InputError(f"The document {name_of(document)} has no tree; parse its text first.")
    parts, remoteness = clauses(document.tree), _remoteness(document.tree)
    # A clause goes by its first EDU.
    word_counts = {
        first: sum(len(edus[index].text.split()) for index in part)
        for first, part in enumerate(parts)
        if part[0] == first
    }
    verbatim = code_and_table_edus(document)

    def rank(first: int) -> tuple[bool, float, int]:
        # Code, a table or a sentence like "Yes." can be as nuclear as any clause, but is no gist.
        is_curt = word_counts[first] < _LEAST_WORDS and _is_in_short_sentence(document, edus[first])
        return first in verbatim or is_curt, remoteness[first], first

    ranked = sorted(word_counts, key=rank)
    chosen: set[int] = set()
    if cover_chains:
        chosen = _best_of_each([ranked, *_main_chains(document, ranked)], word_counts, max_words)
    left = max_words - sum(word_counts[first] for first in chosen)
    for first in ranked:
        if first in chosen:
            continue
        if word_counts[first] <= left:
            chosen.add(first)
            left -= word_counts[first]
        elif chosen and left < max_words / 4:
            break  # the little room left would go to scraps from deep in the tree
    return [edus[index] for index in sorted(i for first in chosen for i in parts[first])]


def _best_of_each(
    topics: Sequence[Sequence[int]], word_counts: dict[int, int], max_words: int
) -> set[int]:
    """For each topic that has no clause yet, its best one that still fits."""
    chosen: set[int] = set()
    left = max_words
    for ranked in topics:
        best = next((first for first in ranked if word_counts[first] <= left), None)
        if best is not None and chosen.isdisjoint(ranked):
            chosen.add(best)
            left -= word_counts[best]
    return chosen


def _is_in_short_sentence(document: Document, edu: Span) -> bool:
    sentences = document.sentences or [edu]
    own = sentences[bisect_right(sentences, edu.start, key=lambda span: span.start) - 1]
    return len(own.text.split(maxsplit=_LEAST_WORDS)) < _LEAST_WORDS


def _remoteness(tree: Tree) -> list[float]:
    """For each EDU, the satellites on its path from the root; a later list member counts less."""
    steps = {tree.root.edus: 0.0}
    for node in tree.walk():
        for index, child in enumerate(node.children):
            steps[child.edus] = steps[node.edus]
            if child.role == "satellite":
                steps[child.edus] += _SATELLITE_STEP
            elif node.nuclearity == "NN" and index > 0:
                steps[child.edus] += _LATER_MEMBER_STEP
    return [steps[range(index, index + 1)] for index in tree.root.edus]


def _main_chains(document: Document, ranked: Sequence[int]) -> Iterator[list[int]]:
    """The clauses of each of the longest chains, the best first."""
    rank = {first: place for place, first in enumerate(ranked)}
    starts = [edu.start for edu in document.edus or ()]
    chains = sorted(document.chains or (), key=lambda chain: -len(chain.sentences))
    for chain in chains[:_MAIN_CHAINS]:
        inside = [
            index
            for sentence in chain.sentences
            for index in range(
                bisect_left(starts, sentence.start), bisect_left(starts, sentence.end)
            )
            if index in rank
        ]
        yield sorted(inside, key=rank.__getitem__)
