"""Extractive summaries: the most nuclear clauses that fit a budget of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from rhetra.analysis.nuclei import is_code_or_table, parsed_edus
from rhetra.analysis.transforms import clauses
from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.span import Span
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
    ranked = sorted(
        words, key=lambda first: (_tells_little(document, first, words), remoteness[first], first)
    )
    chosen: set[int] = set()
    left = max_words
    for clauses_of_topic in [ranked, *_main_chains(document, ranked)] if cover_chains else ():
        best = next((first for first in clauses_of_topic if words[first] <= left), None)
        if best is not None and chosen.isdisjoint(clauses_of_topic):
            chosen.add(best)
            left -= words[best]
    for first in ranked:
        if first in chosen:
            continue
        if words[first] <= left:
            chosen.add(first)
            left -= words[first]
        elif chosen and left < max_words / 4:
            break  # the little room left would go to scraps from deep in the tree
    return [edus[index] for index in sorted(i for first in chosen for i in parts[first])]


def _tells_little(document: Document, first: int, words: dict[int, int]) -> bool:
    """Code, a table or a sentence like "Yes." can be as nuclear as any clause, but is no gist."""
    edu = (document.edus or ())[first]
    if words[first] >= _LEAST_WORDS:
        return is_code_or_table(edu)
    sentences = document.sentences or [edu]
    own = sentences[bisect_right(sentences, edu.start, key=lambda span: span.start) - 1]
    return len(own.text.split(maxsplit=_LEAST_WORDS)) < _LEAST_WORDS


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
