"""Extractive summaries: the claims that tell most, within a budget of words."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rhetra._helpers.scripts import count_words
from rhetra.analysis.claims import Claim, find_claims
from rhetra.analysis.nuclei import code_and_table_edus, parsed_edus
from rhetra.analysis.ranking import Evidence, Ranker, bundled_ranker, probability
from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.span import Span
from rhetra.tree import Tree

# Chosen by ROUGE on GUM's training and dev documents. Under 1, a long claim beats several scraps.
_LENGTH_EXPONENT = 0.8
# These are judgements, with no fit to data on record.
_MAIN_CHAINS = 5
_LEAST_WORDS = 4
_FULL_SHARE = 0.9


def summarize(document: Document, max_words: int = 60, *, cover_chains: bool = False) -> list[Span]:
    """EDUs in text order, with at most `max_words` words in all.

    With `cover_chains`, the best claim is followed by the best of each of the longest topic chains.
    """
    return summarize_with(bundled_ranker(), document, max_words, cover_chains)


def summarize_with(
    ranker: Ranker, document: Document, max_words: int, cover_chains: bool = False
) -> list[Span]:
    edus = parsed_edus(document, "summarize")
    if max_words < 0:
        raise InputError(f"max_words={max_words} is not possible; give 0 or more.")
    if not edus:
        return []
    if document.tree is None:
        raise InputError(f"The document {name_of(document)} has no tree; parse its text first.")
    if sum(count_words(edu.text) for edu in edus) <= max_words:
        return list(edus)
    rated = _rate_claims(ranker, document, document.tree)
    summary = _Summary(rated, max_words)
    telling = [claim for claim, rating in rated.items() if not rating.is_scrap]
    if cover_chains and telling:
        summary.cover([telling, *_main_chains(telling, rated)])
    summary.fill(telling)
    if not summary.claims:
        summary.fill(list(rated))
    return [edus[index] for index in sorted(i for claim in summary.claims for i in claim.edus)]


class _Rating(NamedTuple):
    """What choosing needs to know of a claim."""

    length: int
    worth: float
    """How many of its words a person's summary is expected to use."""
    word_probs: dict[str, float]
    chain: int | None
    is_scrap: bool
    """Code, a table, a later heading or a sentence like "Yes." is no gist, however it ranks."""


def _rate_claims(ranker: Ranker, document: Document, tree: Tree) -> dict[Claim, _Rating]:
    evidence, edus = Evidence(document, tree), document.edus or ()
    word_probs = {s: probability(f, ranker.words) for s, f in evidence.word_features().items()}
    weights = ranker.claims_with_salience if document.salience else ranker.claims
    verbatim = code_and_table_edus(document)
    headings = {section.start for section in (document.sections or ())[1:]}
    rated = {}
    for claim in find_claims(document, tree):
        first, length = claim.edus[0], sum(evidence.lengths[edu] for edu in claim.edus)
        is_curt = length < _LEAST_WORDS and not claim.is_aside
        rated[claim] = _Rating(
            length,
            length * probability(evidence.claim_features(claim, word_probs), weights),
            {stem: word_probs[stem] for stem in evidence.stems(claim)},
            evidence.chain_of[first],
            is_curt or first in verbatim or edus[first].start in headings,
        )
    return rated


def _main_chains(claims: Sequence[Claim], rated: dict[Claim, _Rating]) -> list[list[Claim]]:
    """The claims of each of the chains that have most sentences."""
    chains = Counter(rated[claim].chain for claim in claims if not claim.is_aside)
    del chains[None]
    return [
        [claim for claim in claims if rated[claim].chain == chain]
        for chain, _ in chains.most_common(_MAIN_CHAINS)
    ]


class _Summary:
    """A summary as it grows. A claim comes in with all the claims that it needs, or not at all."""

    def __init__(self, rated: dict[Claim, _Rating], max_words: int) -> None:
        self.claims: set[Claim] = set()
        self._rated, self._max_words = rated, max_words
        self._length = 0
        self._stems: set[str] = set()

    def cover(self, topics: Sequence[Sequence[Claim]]) -> None:
        """For each topic that has no claim yet, add its best one that still fits."""
        for claims in topics:
            if self.claims.isdisjoint(claims):
                self._add(self._with_needs(max(claims, key=self._merit)))

    def fill(self, claims: Sequence[Claim]) -> None:
        """Add the best claim, again and again. Only the front of the queue is judged anew."""
        queue = [(-self._merit(claim), index) for index, claim in enumerate(claims)]
        heapq.heapify(queue)
        while queue and self._length < _FULL_SHARE * self._max_words:
            _, index = heapq.heappop(queue)
            merit = self._merit(claims[index])
            if queue and 0 < merit < -queue[0][0]:
                heapq.heappush(queue, (-merit, index))
            elif merit > 0:
                self._add(self._with_needs(claims[index]))

    def _with_needs(self, claim: Claim) -> list[Claim]:
        """What would be new with this claim; nothing if that does not fit."""
        new: dict[Claim, None] = {}
        waiting, length = [claim], self._length
        while waiting:
            needed = waiting.pop()
            if needed in new or needed in self.claims:
                continue
            length += self._rated[needed].length
            if length > self._max_words:
                return []
            new[needed] = None
            waiting += needed.needs
        return list(new)

    def _merit(self, claim: Claim) -> float:
        """What the claim would add, for its length."""
        ratings = [self._rated[needed] for needed in self._with_needs(claim)]
        if not ratings:
            return 0.0
        worth = sum(rating.worth * self._novelty(rating) for rating in ratings)
        return worth / math.pow(sum(rating.length for rating in ratings), _LENGTH_EXPONENT)

    def _novelty(self, rating: _Rating) -> float:
        """From 1 down to 0, for a claim whose words have all been said. A few cost little."""
        said = math.fsum(prob for stem, prob in rating.word_probs.items() if stem in self._stems)
        return 1 - (said / math.fsum(rating.word_probs.values())) ** 2 if said else 1.0

    def _add(self, claims: Sequence[Claim]) -> None:
        for claim in claims:
            self.claims.add(claim)
            self._length += self._rated[claim].length
            self._stems.update(self._rated[claim].word_probs)
