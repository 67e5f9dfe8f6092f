"""The decoders against full enumeration."""

from collections import Counter
from math import prod

import numpy as np
import pytest

from rhetra.inference import splitting
from rhetra.inference.linking import REACH, cohesion_features, decode_links
from rhetra.inference.nodes import flatten_multinuclear
from rhetra.inference.splitting import Split, decode_tree


class RandomScorer:
    def __init__(self, size, seed):
        rng = np.random.default_rng(seed)
        self.priors = np.zeros(size + 1, dtype=np.float32)
        self.split_logits = rng.normal(size=(size + 1,) * 3).astype(np.float32)
        self.label_logits = rng.normal(size=(size + 1,) * 3 + (3,)).astype(np.float32)

    def splits(self, cuts):
        return self.split_logits[tuple(cuts.T)][None]

    def labels(self, cuts):
        return self.label_logits[tuple(cuts.T)][None]

    def split_prob(self, first, cut, stop):
        return softmax(self.split_logits[first, first + 1 : stop, stop])[cut - first - 1]


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


def all_trees(first, stop):
    if stop - first == 1:
        yield ()
    for cut in range(first + 1, stop):
        for left in all_trees(first, cut):
            for right in all_trees(cut, stop):
                yield ((first, cut, stop), *left, *right)


@pytest.mark.parametrize("seed", range(8))
def test_the_tree_and_its_probs_are_those_of_full_enumeration(seed):
    size, scorer = 6, RandomScorer(6, seed)
    edge_mass, labelled_mass = Counter(), Counter()
    for tree in all_trees(0, size):
        prob = prod(scorer.split_prob(*edge) for edge in tree)
        for edge in tree:
            edge_mass[edge] += prob
            labelled_mass[edge[::2]] += prob * softmax(scorer.label_logits[edge])

    def gain(edge):
        masses = labelled_mass[edge[::2]]
        agreement = softmax(scorer.label_logits[edge])[masses.argmax()]
        weight = splitting.SPLIT_WEIGHT + splitting.AGREEMENT_WEIGHT * agreement
        return masses.max() + weight * edge_mass[edge]

    decoded = decode_tree(scorer, size, least_mass=0)
    assert tuple(s[:3] for s in decoded) == max(all_trees(0, size), key=lambda t: sum(map(gain, t)))
    for split in decoded:
        masses = labelled_mass[split.first, split.stop]
        assert split.label == masses.argmax()
        assert split.span_prob == pytest.approx(masses.sum(), abs=1e-5)
        assert split.span_prob * split.label_prob == pytest.approx(masses[split.label], abs=1e-5)


class SkewedScorer:
    """Always peels off the first EDU, which is the worst case for top-down decoding."""

    def __init__(self, size):
        self.priors = -np.arange(size + 1, dtype=np.float32)
        self.cuts_scored = 0

    def splits(self, cuts):
        self.cuts_scored += len(cuts)
        return 20 * (cuts[:, 1] == cuts[:, 0] + 1).astype(np.float32)[None]

    def labels(self, cuts):
        return np.zeros((1, len(cuts), 1), dtype=np.float32)


def test_a_skewed_tree_takes_a_bounded_number_of_scores_a_node():
    scorer = SkewedScorer(3000)
    assert [split.first for split in decode_tree(scorer, 3000)] == list(range(2999))
    assert scorer.cuts_scored <= 3000 * splitting.MOST_CANDIDATES


def test_only_a_right_branching_chain_of_one_multinuclear_label_is_merged():
    labels = [("NN", "list"), ("NN", "sequence"), ("NS", "cause")]
    edges = [
        (0, 2, 8, 0),
        (0, 1, 2, 0),
        (2, 3, 8, 0),
        (3, 4, 8, 0),
        (4, 5, 8, 1),
        (5, 6, 8, 2),
        (6, 7, 8, 2),
    ]
    merged = flatten_multinuclear([Split(*edge, 1.0, 1.0) for edge in edges], labels)
    assert [(split.first, split.stop) for split in merged] == [
        (0, 8),
        (0, 2),
        (4, 8),
        (5, 8),
        (6, 8),
    ]


def test_a_sentence_goes_to_its_likeliest_claimant_and_the_loser_tries_its_next():
    probs = np.array([[0, 0.5, 0.4], [0.9, 0, 0], [0.2, 0, 0], [0, 0, 0]], dtype=np.float32)
    links = decode_links(probs, threshold=0.3)
    assert [(link.source, link.target, link.confidence) for link in links] == [
        (0, 3, 0.4),
        (1, 2, 0.9),
    ]


def test_cohesion_counts_shared_words_and_names_within_reach():
    others = ["It is so."] * (REACH - 1)
    sentences = ["We met Ada at barns.", "The barn pleased Ada.", *others, "One barn."]
    found = cohesion_features(sentences, np.ones((len(sentences), 3, 2), dtype=np.float32))
    names, words = found[:, :, 2], found[:, :, 3]
    assert np.argwhere(words).tolist() == [[0, 0], [1, REACH - 1]]
    assert np.argwhere(names).tolist() == [[0, 0]]
    assert [words[0, 0], names[0, 0]] == pytest.approx([np.log(3) / 2, np.log(2) / 2])
