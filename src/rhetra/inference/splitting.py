"""Top-down decoding (Koto et al., section 3), for the tree with the most nodes expected right.

Splitting each span at its best cut would make one early error spoil all below it. So every likely
cut is followed, which gives a small forest and the probability of each span in it; the tree is
then chosen from the forest, bottom up.
"""

import heapq
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats, Ints, ensemble_softmax
from rhetra.inference.network import TreeScorer

LEAST_MASS = 0.03
MOST_CANDIDATES = 32
_LABEL_BATCH = 1024
_SPAN_BATCH = 64
_SPLIT_WEIGHT, _AGREEMENT_WEIGHT = 0.15, 0.3

EduRange = tuple[int, int]


class Split(NamedTuple):
    """An inner node of a binary tree: the EDUs `range(first, stop)`, split before `cut`."""

    first: int
    cut: int
    stop: int
    label: int
    span_prob: float
    label_prob: float
    """The probability of the label, given that the span is right."""


def decode_tree(
    scorer: TreeScorer, edu_count: int, temperature: float = 1.0, least_mass: float = LEAST_MASS
) -> list[Split]:
    """The inner nodes, parents first.

    Besides a span's best cut, only those with `least_mass` are followed; so with more than 1,
    this is the paper's greedy decoding.
    """
    if edu_count < 2:
        return []
    cuts, masses = _grow_forest(scorer, edu_count, temperature, least_mass)
    label_probs = np.concatenate(
        [
            ensemble_softmax(scorer.labels(cuts[start : start + _LABEL_BATCH]) / temperature)
            for start in range(0, len(cuts), _LABEL_BATCH)
        ]
    )
    _, spans = np.unique(cuts[:, 0] * (edu_count + 1) + cuts[:, 2], return_inverse=True)
    labelled_mass = np.zeros((spans.max() + 1, label_probs.shape[1]))
    np.add.at(labelled_mass, spans, label_probs * masses[:, None])
    # A span takes its likeliest label over all its cuts, and prefers a cut that agrees with it.
    labels = labelled_mass.argmax(axis=1)[spans]
    right = labelled_mass[spans, labels]
    agreement = label_probs[np.arange(len(cuts)), labels]
    gains = right + masses * (_SPLIT_WEIGHT + _AGREEMENT_WEIGHT * agreement)
    span_mass = labelled_mass.sum(axis=1)[spans]
    return [
        Split(
            first=int(cuts[edge, 0]),
            cut=int(cuts[edge, 1]),
            stop=int(cuts[edge, 2]),
            label=int(labels[edge]),
            span_prob=min(1.0, float(span_mass[edge])),
            label_prob=float(right[edge] / span_mass[edge]),
        )
        for edge in _best_edges(cuts, gains, edu_count)
    ]


def _grow_forest(
    scorer: TreeScorer, edu_count: int, temperature: float, least_mass: float
) -> tuple[Ints, Floats]:
    """The cuts [edges, 3] worth following, longest span first, and the probability of each."""
    waiting: dict[EduRange, float] = {(0, edu_count): 1.0}
    # Longer spans go first, so that a span has all its mass by the time it is split.
    queue = [(-edu_count, 0)]
    scored: dict[EduRange, list[tuple[int, float]]] = {}
    edges: list[tuple[int, int, int]] = []
    masses: list[float] = []
    while queue:
        minus_length, first = heapq.heappop(queue)
        stop = first - minus_length
        if stop - first == 2:
            scored[first, stop] = [(first + 1, 1.0)]
        elif (first, stop) not in scored:  # one call to the network serves every span that waits
            new = [span for span in waiting if span not in scored and span[1] - span[0] > 2]
            scored.update(zip(new, _likely_cuts(scorer, new, temperature, least_mass), strict=True))
        span_mass, (best, *others) = waiting.pop((first, stop)), scored.pop((first, stop))
        kept = [best, *(other for other in others if other[1] * span_mass >= least_mass)]
        # The dropped cuts' share goes to the kept ones, or low nodes would look unlikely.
        scale = span_mass / sum(prob for _, prob in kept)
        for cut, prob in sorted(kept):
            edges.append((first, cut, stop))
            masses.append(prob * scale)
            for start, end in ((first, cut), (cut, stop)):
                if end - start > 1:
                    if (start, end) not in waiting:
                        heapq.heappush(queue, (start - end, start))
                    waiting[start, end] = waiting.get((start, end), 0.0) + prob * scale
    return np.array(edges, dtype=np.int64), np.array(masses, dtype=np.float32)


def _likely_cuts(
    scorer: TreeScorer, spans: Sequence[EduRange], temperature: float, least: float
) -> Iterator[list[tuple[int, float]]]:
    """For each span (cut, prob) pairs: the best, and then any others with the `least` prob."""
    for start in range(0, len(spans), _SPAN_BATCH):
        bounds = np.array(spans[start : start + _SPAN_BATCH])
        candidates = [_candidates(scorer.priors, *span) for span in bounds.tolist()]
        sizes = np.array([len(of_span) for of_span in candidates])
        starts, cuts = sizes.cumsum() - sizes, np.concatenate(candidates)
        around = bounds.repeat(sizes, axis=0)
        logits = scorer.splits(np.stack([around[:, 0], cuts, around[:, 1]], 1)) / temperature
        weights = np.exp(logits - np.maximum.reduceat(logits, starts, 1).repeat(sizes, 1))
        probs = (weights / np.add.reduceat(weights, starts, 1).repeat(sizes, 1)).mean(axis=0)
        pairs = list(zip(cuts.tolist(), probs.tolist(), strict=True))
        for first, size in zip(starts.tolist(), sizes.tolist(), strict=True):
            of_span = pairs[first : first + size]
            best = max(of_span, key=itemgetter(1))
            yield [best, *(pair for pair in of_span if pair[1] >= least and pair is not best)]


def _candidates(priors: Floats | None, first: int, stop: int) -> Ints:
    """Scoring all of a long span's cuts would take quadratic time."""
    if priors is None or stop - first - 1 <= MOST_CANDIDATES:
        return np.arange(first + 1, stop)
    likeliest = np.argpartition(-priors[first + 1 : stop], MOST_CANDIDATES)[:MOST_CANDIDATES]
    return first + 1 + np.sort(likeliest)


def _best_edges(cuts: Ints, gains: Floats, edu_count: int) -> list[int]:
    """The edges of the forest's tree with the greatest sum of gains, parents first."""
    edges: list[list[int]] = cuts.tolist()
    total: dict[tuple[int, int], float] = {}
    best: dict[tuple[int, int], int] = {}
    for edge in reversed(range(len(edges))):
        first, cut, stop = edges[edge]
        gain = float(gains[edge]) + total.get((first, cut), 0.0) + total.get((cut, stop), 0.0)
        if (first, stop) not in best or gain > total[first, stop]:
            total[first, stop], best[first, stop] = gain, edge
    chosen = []
    pending = [(0, edu_count)]
    while pending:
        if (span := pending.pop()) in best:
            chosen.append(best[span])
            first, cut, stop = edges[best[span]]
            pending += [(cut, stop), (first, cut)]
    return chosen
