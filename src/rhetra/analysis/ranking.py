"""How much of each claim a person's summary would use.

Two logistic regressions tell it: one for each word, and one for each claim, which reads the first.
Their weights are in ranker.json, which experiments/summary_ranker.py fits to GUM's summaries.
"""

import json
import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from rhetra._helpers.content_words import ContentWord, content_words_of_each
from rhetra._helpers.scripts import SURE_STOPS, count_words
from rhetra.analysis.claims import Claim
from rhetra.analysis.transforms import head_edus, with_sentences
from rhetra.document import Document, linked_groups
from rhetra.tree import Tree

Features = dict[str, float]
Weights = Mapping[str, float]

# A judgement: a list's later members are nearly as central as its first.
_LATER_MEMBER_DEPTH = 0.1
_PERSONAL_WORD = re.compile(r"\b(?:i|me|my|we|you|your)\b", re.IGNORECASE)
_LINKING_WORD = re.compile(r"\b(?:the|of|and|a|in|to)\b", re.IGNORECASE)
_FULL_STOP = re.compile(rf"[.!?！？{SURE_STOPS}]\W{{0,4}}$")


class Ranker(NamedTuple):
    """The regressions' weights, by the names of their features."""

    words: Weights
    claims: Weights
    claims_with_salience: Weights
    """For a document whose model gave it `salience`."""


@cache
def bundled_ranker() -> Ranker:
    return Ranker(**json.loads(files(__package__).joinpath("ranker.json").read_bytes()))


def probability(features: Features, weights: Weights) -> float:
    """A feature that has no weight is not used."""
    log_odds = sum(weight * features[name] for name, weight in weights.items())
    return (1 + math.tanh(log_odds / 2)) / 2


class Evidence:
    """What the ranker is told of a document. Each list has an item for each EDU."""

    def __init__(self, document: Document, tree: Tree) -> None:
        self._document = document
        self._edus = edus = document.edus or ()
        self._sentences = with_sentences(document).sentences or ()
        starts = [sentence.start for sentence in self._sentences]
        self._paragraph_starts = {paragraph.start for paragraph in document.paragraphs or ()}
        self._chains = linked_groups(document.links or ())
        chain_at = {s: index for index, chain in enumerate(self._chains) for s in chain}
        self._sentence_of = [bisect_right(starts, edu.start) - 1 for edu in edus]
        self.chain_of = [chain_at.get(sentence) for sentence in self._sentence_of]
        self.lengths = [count_words(edu.text) for edu in edus]
        self._words_before = list(accumulate(self.lengths, initial=0))
        self._words = content_words_of_each([edu.text for edu in edus])
        self._depths = _satellite_depths(tree)
        self._headed = _headed_sizes(tree)

    def stems(self, claim: Claim) -> set[str]:
        return {word.stem for edu in claim.edus for word in self._words[edu]}

    def word_features(self) -> dict[str, Features]:
        """For the stem of each content word."""
        uses: dict[str, list[ContentWord]] = defaultdict(list)
        places: dict[str, list[int]] = defaultdict(list)
        for edu, words in enumerate(self._words):
            for word in words:
                uses[word.stem].append(word)
                places[word.stem].append(edu)
        total = sum(map(len, self._words))
        return {
            stem: self._place_features(places[stem])
            | {
                "log_count": math.log(len(words)),
                "log_text_length": math.log(total),
                "log_letters": math.log(len(stem)),
                "is_name": fmean(word.is_name for word in words),
                "is_adverb": words[0].spelling.endswith("ly"),
            }
            for stem, words in uses.items()
        }

    def claim_features(self, claim: Claim, word_probs: Mapping[str, float]) -> Features:
        first = claim.edus[0]
        sentence = self._sentences[self._sentence_of[first]]
        text = " ".join(self._edus[edu].text for edu in claim.edus)
        length = sum(self.lengths[edu] for edu in claim.edus)
        stems = self.stems(claim)
        features = self._place_features(claim.edus) | {
            "log_word_probs": math.log(0.02 + math.fsum(word_probs[s] for s in stems) / length),
            "share_before": first / len(self._edus),
            "is_in_opening": self._words_before[first] < 60,
            "starts_paragraph": sentence.start in self._paragraph_starts,
            "log_length": math.log(length),
            "is_short": length < 5,
            "is_aside": claim.is_aside,
            "has_full_stop": bool(_FULL_STOP.search(sentence.text[-8:])),
            "content_words": len(stems) / length,
            "personal_words": len(_PERSONAL_WORD.findall(text)) / length,
            "linking_words": len(_LINKING_WORD.findall(text)) / length,
        }
        if salience := self._document.salience:
            features["salience"] = sum(salience[e] * self.lengths[e] for e in claim.edus) / length
        return features

    def _place_features(self, edus: Sequence[int]) -> Features:
        """The best place that these EDUs have in the text, the tree and the chains."""
        chains = [
            (self._chains[chain], self._sentence_of[edu])
            for edu in edus
            if (chain := self.chain_of[edu]) is not None
        ]
        return {
            "bias": 1,
            "log_words_before": math.log(10 + self._words_before[edus[0]]),
            "is_in_first_sentence": self._sentence_of[edus[0]] == 0,
            "tree_depth": math.log1p(min(self._depths[edu] for edu in edus)),
            "tree_size": math.log(max(self._headed[edu] for edu in edus)),
            "chain_size": math.log(max((len(chain) for chain, _ in chains), default=1)),
            "chain_start": any(chain[0] == sentence for chain, sentence in chains),
        }


def _satellite_depths(tree: Tree) -> list[float]:
    """For each EDU, the satellites on its path from the root."""
    depths = {tree.root.edus: 0.0}
    for node in tree.walk():
        for index, child in enumerate(node.children):
            depths[child.edus] = depths[node.edus]
            if child.role == "satellite":
                depths[child.edus] += 1
            elif node.nuclearity == "NN" and index > 0:
                depths[child.edus] += _LATER_MEMBER_DEPTH
    return [depths[range(index, index + 1)] for index in tree.root.edus]


def _headed_sizes(tree: Tree) -> list[int]:
    """For each EDU, the size in EDUs of the largest subtree that it is the head of."""
    sizes = [1] * len(tree.root.edus)
    for edus, head in head_edus(tree).items():
        sizes[head] = max(sizes[head], len(edus))
    return sizes
