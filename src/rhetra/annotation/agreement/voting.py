"""The weighted vote of Zhang et al. (section 2), and Cohen's kappa."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rhetra.document import Document

ANNOTATOR_WEIGHT, MACHINE_WEIGHT = 1.0, 0.5  # the paper's

Choice = int | None
"""How many sentences ahead a sentence's link points, or `None` for no link."""


class Verdict(NamedTuple):
    """The choice that won the vote on one sentence, and its share of the votes."""

    choice: Choice
    confidence: float
    is_tie: bool


def choices_of(document: Document) -> list[Choice]:
    """One for each sentence."""
    distances = {link.source: link.target - link.source for link in document.links or ()}
    return [distances.get(index) for index in range(len(document.sentences or ()))]


def vote(annotators: Sequence[Document], machine: Document | None) -> list[Verdict]:
    """A verdict for each sentence. "No link" is a choice like any other."""
    voters = [(choices_of(document), ANNOTATOR_WEIGHT) for document in annotators]
    if machine is not None:
        voters.append((choices_of(machine), MACHINE_WEIGHT))
    total = sum(weight for _, weight in voters)
    verdicts = []
    for index in range(len(voters[0][0])):
        support: dict[Choice, float] = defaultdict(float)
        for choices, weight in voters:
            support[choices[index]] += weight
        most = max(support.values())
        leaders = [choice for choice, weight in support.items() if weight == most]
        # A tied link beats "no link", since a filter can drop it but could not bring it back.
        nearest = min(leaders, key=lambda choice: math.inf if choice is None else choice)
        verdicts.append(Verdict(nearest, round(most / total, 4), len(leaders) > 1))
    return verdicts


def cohen_kappa(first: Sequence[Choice], second: Sequence[Choice]) -> float | None:
    """`None` where both always make one and the same choice, as chance would have it."""
    same = sum(ours == theirs for ours, theirs in zip(first, second, strict=True))
    counts, size = Counter(second), len(first)
    by_chance = sum(counts[choice] for choice in first)
    return None if by_chance == size**2 else (same * size - by_chance) / (size**2 - by_chance)
