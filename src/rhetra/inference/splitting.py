"""Top-down decoding (Koto et al., section 3), for the tree with the most nodes expected right.

Splitting each span at its best cut would make one early error spoil all below it. So every likely
cut is followed, which gives a small forest and the probability of each span in it; the tree is
then chosen from the forest, bottom up.
"""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats, Ints, ensemble_softmax
from rhetra.inference.network import TreeScorer

LEAST_MASS = 0.03
MOST_CANDIDATES = 32
_LABEL_BATCH = 1024
_SPLIT_WEIGHT = 0.3


class Split(NamedTuple):
    """An inner node of a binary tree: the EDUs `range(first, stop)`, split before `cut`."""

    first: int
    cut: int
    stop: int
    label: int
    span_chance: float
    label_chance: float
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
    label_chances = np.concatenate(
        [
            ensemble_softmax(scorer.labels(cuts[start : start + _LABEL_BATCH]) / temperature)
            for start in range(0, len(cuts), _LABEL_BATCH)
        ]
    )
    _, spans = np.unique(cuts[:, 0] * (edu_count + 1) + cuts[:, 2], return_inverse=True)
    labelled_mass = np.zeros((spans.max() + 1, label_chances.shape[1]))
    np.add.at(labelled_mass, spans, label_chances * masses[:, None])
    labels = label_chances.argmax(axis=1)
    right = labelled_mass[spans, labels]
    span_mass = labelled_mass.sum(axis=1)[spans]
    return [
        Split(
            first=int(cuts[edge, 0]),
            cut=int(cuts[edge, 1]),
            stop=int(cuts[edge, 2]),
            label=int(labels[edge]),
            span_chance=min(1.0, float(span_mass[edge])),
            label_chance=float(right[edge] / span_mass[edge]),
        )
        for edge in _best_edges(cuts, right + _SPLIT_WEIGHT * masses, edu_count)
    ]


def _grow_forest(
    scorer: TreeScorer, edu_count: int, temperature: float, least_mass: float
) -> tuple[Ints, Floats]:
    """The cuts [edges, 3] worth following, longest span first, and the probability of each."""
    # Longer spans go first, so that a span has all its mass by the time it is split.
    waiting: dict[int, dict[int, float]] = {edu_count: {0: 1.0}}
    lengths = [-edu_count]
    edges: list[tuple[int, int, int]] = []
    masses: list[float] = []
    while lengths:
        length = -heapq.heappop(lengths)
        spans = waiting.pop(length)
        cuts = _candidates(scorer.priors, np.array(list(spans)), length)
        chances = np.ones(cuts.shape[:2], dtype=np.float32)
        if length > 2:
            logits = scorer.splits(cuts.reshape(-1, 3)).reshape(-1, *cuts.shape[:2])
            chances = ensemble_softmax(logits / temperature)
        span_mass = np.array(list(spans.values()))[:, None]
        kept = chances * span_mass >= least_mass
        kept[np.arange(len(spans)), chances.argmax(axis=1)] = True
        # The dropped cuts' share goes to the kept ones, or low nodes would look unlikely.
        shares = span_mass * chances / (chances * kept).sum(axis=1, keepdims=True)
        for (first, cut, stop), mass in zip(
            cuts[kept].tolist(), shares[kept].tolist(), strict=True
        ):
            edges.append((first, cut, stop))
            masses.append(mass)
            for start, size in ((first, cut - first), (cut, stop - cut)):
                if size > 1:
                    if size not in waiting:
                        waiting[size] = defaultdict(float)
                        heapq.heappush(lengths, -size)
                    waiting[size][start] += mass
    return np.array(edges, dtype=np.int64), np.array(masses, dtype=np.float32)


def _candidates(priors: Floats | None, firsts: Ints, length: int) -> Ints:
    """[spans, candidates, 3]. Scoring all of a long span's cuts would take quadratic time."""
    cuts = firsts[:, None] + np.arange(1, length)
    if priors is not None and length - 1 > MOST_CANDIDATES:
        likeliest = np.argpartition(-priors[cuts], MOST_CANDIDATES, axis=1)[:, :MOST_CANDIDATES]
        cuts = firsts[:, None] + 1 + np.sort(likeliest, axis=1)
    return np.stack(np.broadcast_arrays(firsts[:, None], cuts, firsts[:, None] + length), axis=2)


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
