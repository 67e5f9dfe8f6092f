"""Several networks as one. Each has one vote, however many heads it has."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.network import Model, Network, TreeScorer


class EnsembleScorer:
    """One `TreeScorer` over all the scorers' members."""

    def __init__(self, scorers: Sequence[TreeScorer]) -> None:
        self._scorers = scorers
        self.priors = scorers[0].priors

    def splits(self, cuts: Ints) -> Floats:
        return _evened([scorer.splits(cuts) for scorer in self._scorers])

    def labels(self, cuts: Ints) -> Floats:
        return _evened([scorer.labels(cuts) for scorer in self._scorers])


@dataclass(frozen=True)
class PartneredNetwork:
    """Two networks that read the same windows. A token's vector is the two vectors end to end."""

    own: Network
    partner: Network
    own_width: int

    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        (own, own_units), (partner, partner_units) = self.own.encode(ids), self.partner.encode(ids)
        return np.concatenate([own, partner], axis=1), (own_units + partner_units) / 2

    def tree_scorer(self, edus: Floats, boundaries: Ints) -> TreeScorer:
        return EnsembleScorer([n.tree_scorer(part, boundaries) for n, part in self._shares(edus)])

    def link_logits(self, sentences: Floats, cohesion: Floats) -> Floats:
        return _evened([n.link_logits(part, cohesion) for n, part in self._shares(sentences)])

    def _shares(self, pooled: Floats) -> list[tuple[Network, Floats]]:
        own, partner = np.split(pooled, [self.own_width], axis=2)
        return [(self.own, own), (self.partner, partner)]


def with_partner(model: Model, partner: Model) -> Model:
    """Unless the model has its own, the partner gives salience, signals and titles."""
    settings, word_heads = model.settings, model.word_heads
    if not settings.salience_weights and partner.settings.salience_weights:
        weights = (0.0,) * settings.partner_from + partner.settings.salience_weights
        settings = replace(settings, salience_weights=weights)
    if not word_heads.signals and not word_heads.titles:
        word_heads = replace(partner.word_heads, first_dimension=settings.partner_from)
    network = PartneredNetwork(model.network, partner.network, settings.partner_from)
    return Model(model.tokenizer, network, settings, word_heads)


def _evened(ensembles: Sequence[Floats]) -> Floats:
    """All their members, repeated so that each ensemble has as many."""
    size = math.lcm(*map(len, ensembles))
    return np.concatenate([members.repeat(size // len(members), 0) for members in ensembles])
