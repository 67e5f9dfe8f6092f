"""Extractive summaries: the most nuclear clauses that fit a budget of words."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from rhetra.applications.nuclei import parsed_edus
from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.span import Span
from rhetra.transforms import clauses
from rhetra.tree import Tree

_MAIN_CHAINS = 5
_LEAST_WORDS = 4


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
    words = {
        part[0]: sum(len(edus[i].text.split()) for i in part)
        for index, part in enumerate(parts)
        if part[0] == index
    }
    # "Yes." or "Thanks" can be as nuclear as any clause, but tells a reader nothing.
    ranked = sorted(
        words, key=lambda first: (words[first] < _LEAST_WORDS, remoteness[first], first)
    )
    if cover_chains:
        ranked = list(dict.fromkeys([*ranked[:1], *_best_of_chains(document, ranked), *ranked]))
    chosen, left = [], max_words
    for first in ranked:
        if words[first] <= left:
            chosen += parts[first]
            left -= words[first]
        elif chosen and left < max_words / 4:
            break  # the little room left would go to scraps from deep in the tree
    return [edus[index] for index in sorted(chosen)]


def _remoteness(tree: Tree) -> list[float]:
    """For each EDU, the satellites on its path from the root; a later list member counts less."""
    steps = {tree.root.edus: 0.0}
    for node in tree.walk():
        for index, child in enumerate(node.children):
            step = (
                1.0 if child.role == "satellite" else 0.1 * (node.nuclearity == "NN" and index > 0)
            )
            steps[child.edus] = steps[node.edus] + step
    return [steps[range(index, index + 1)] for index in tree.root.edus]


def _best_of_chains(document: Document, ranked: Sequence[int]) -> Iterator[int]:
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
        if inside:
            yield min(inside, key=rank.__getitem__)
