"""Top-down decoding (Koto et al., section 3), for the tree with the most nodes expected right.

Splitting each span at its best cut would make one early error spoil all below it. So:

1. Every likely cut is followed, which gives a small forest. An edge of it is one way to split one
   span, and its mass is the probability that the true tree has that edge.
2. Each span takes its likeliest label, over all its edges.
3. The tree whose edges gain the most is chosen from the forest, bottom up.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats, Ints, ensemble_softmax
from rhetra.inference.constraints import EduRange as EduRange
from rhetra.inference.constraints import RequiredNodes, allowed_cuts, nesting_depths
from rhetra.inference.network import TreeScorer

LEAST_MASS = 0.03
"""Less likely edges are not followed. experiments/decoding.py scores other values on GUM dev."""
MOST_CANDIDATES = 32
"""How many of a span's cuts are scored; scoring them all would take quadratic time."""
# What an edge gains for its cut being right, and for that cut agreeing with the span's label. A
# right labelled span gains 1.
SPLIT_WEIGHT = 0.15
AGREEMENT_WEIGHT = 0.3

# These bound the memory of one call to the network, and do not change the tree.
_EDGES_A_CALL = 1024
_SPANS_A_CALL = 64

_LikelyCuts = list[tuple[int, float]]
"""One span's (cut, probability) pairs, the best first."""


class Split(NamedTuple):
    """An inner node of a binary tree: the EDUs `range(first, stop)`, split before `cut`."""

    first: int
    cut: int
    stop: int
    label: int
    span_prob: float
    label_prob: float
    """The probability of the label, given that the span is right."""


class _Forest(NamedTuple):
    """The edges worth following, longest span first. The edges of one span lie together."""

    edges: Ints
    """[edges, 3]: first, cut and stop."""
    masses: Floats
    span_of_edge: Ints
    """[edges]: an index into `spans`."""
    spans: list[EduRange]


def decode_tree(
    scorer: TreeScorer,
    edu_count: int,
    temperature: float = 1.0,
    least_mass: float = LEAST_MASS,
    required: RequiredNodes | None = None,
) -> list[Split]:
    """The inner nodes, parents first. The `required` ones are among them.

    Besides a span's best cut, only those with `least_mass` are followed; so with more than 1,
    this is the paper's greedy decoding.
    """
    if edu_count < 2:
        return []
    required = required or {}
    depths = nesting_depths(required, edu_count)
    likely_cuts = partial(_likely_cuts, scorer, depths, temperature, least_mass)
    forest = _grow_forest(likely_cuts, edu_count, least_mass)
    label_probs = _label_probs(scorer, forest.edges, temperature)
    labels, labelled_mass, span_mass = _label_spans(forest, label_probs, required)
    agreement = label_probs[np.arange(len(labels)), labels]
    gains = labelled_mass + forest.masses * (SPLIT_WEIGHT + AGREEMENT_WEIGHT * agreement)
    return [
        Split(
            first=int(forest.edges[edge, 0]),
            cut=int(forest.edges[edge, 1]),
            stop=int(forest.edges[edge, 2]),
            label=int(labels[edge]),
            span_prob=min(1.0, float(span_mass[edge])),
            label_prob=float(labelled_mass[edge] / span_mass[edge]),
        )
        for edge in _best_edges(forest.edges, gains, edu_count)
    ]


def _grow_forest(
    likely_cuts: Callable[[Sequence[EduRange]], Iterator[_LikelyCuts]],
    edu_count: int,
    least_mass: float,
) -> _Forest:
    """Step 1. Longer spans go first, so that a span has all its mass by the time it is split."""
    mass_so_far: dict[EduRange, float] = {}
    queue: list[tuple[int, int]] = []  # minus the length, and the first EDU
    unscored: list[EduRange] = []
    scored: dict[EduRange, _LikelyCuts] = {}

    def reach(first: int, stop: int, mass: float) -> None:
        if stop - first == 1:
            return
        if (first, stop) not in mass_so_far:
            mass_so_far[first, stop] = 0.0
            heapq.heappush(queue, (first - stop, first))
            if stop - first == 2:
                scored[first, stop] = [(first + 1, 1.0)]
            else:
                unscored.append((first, stop))
        mass_so_far[first, stop] += mass

    edges: list[tuple[int, int, int]] = []
    masses: list[float] = []
    span_of_edge: list[int] = []
    spans: list[EduRange] = []
    reach(0, edu_count, 1.0)
    while queue:
        minus_length, first = heapq.heappop(queue)
        stop = first - minus_length
        if (first, stop) not in scored:  # one visit to the network serves every span that waits
            scored.update(zip(unscored, likely_cuts(unscored), strict=True))
            unscored.clear()
        span_mass, (best, *others) = mass_so_far.pop((first, stop)), scored.pop((first, stop))
        kept = [best, *((cut, prob) for cut, prob in others if prob * span_mass >= least_mass)]
        # The dropped cuts' share goes to the kept ones, or low nodes would look unlikely.
        scale = span_mass / sum(prob for _, prob in kept)
        for cut, prob in sorted(kept):
            edges.append((first, cut, stop))
            masses.append(prob * scale)
            span_of_edge.append(len(spans))
            reach(first, cut, prob * scale)
            reach(cut, stop, prob * scale)
        spans.append((first, stop))
    return _Forest(
        np.array(edges, dtype=np.int64),
        np.array(masses, dtype=np.float32),
        np.array(span_of_edge, dtype=np.int64),
        spans,
    )


def _likely_cuts(
    scorer: TreeScorer, depths: Ints, temperature: float, least: float, spans: Sequence[EduRange]
) -> Iterator[_LikelyCuts]:
    """For each span its best cut, and then any others that have the `least` probability."""
    for start in range(0, len(spans), _SPANS_A_CALL):
        batch = spans[start : start + _SPANS_A_CALL]
        candidates = [candidate_cuts(scorer.priors, depths, *span) for span in batch]
        sizes = np.array([len(of_span) for of_span in candidates])
        cuts = np.concatenate(candidates)
        firsts, stops = np.array(batch).repeat(sizes, axis=0).T
        logits = scorer.splits(np.stack([firsts, cuts, stops], axis=1))
        probs = _softmax_within_spans(logits / temperature, sizes).mean(axis=0)
        pairs = list(zip(cuts.tolist(), probs.tolist(), strict=True))
        for end, size in zip(sizes.cumsum().tolist(), sizes.tolist(), strict=True):
            of_span = pairs[end - size : end]
            best = max(of_span, key=itemgetter(1))
            yield [best, *(pair for pair in of_span if pair[1] >= least and pair is not best)]


def candidate_cuts(priors: Floats | None, depths: Ints, first: int, stop: int) -> Ints:
    """The cuts to score: of those that the required nodes allow, the likeliest by their priors."""
    cuts = allowed_cuts(depths, first, stop)
    if priors is None or len(cuts) <= MOST_CANDIDATES:
        return cuts
    likeliest = np.argpartition(-priors[cuts], MOST_CANDIDATES)[:MOST_CANDIDATES]
    return cuts[np.sort(likeliest)]


def _softmax_within_spans(logits: Floats, sizes: Ints) -> Floats:
    """[members, cuts], where the first `sizes[0]` cuts are one span's, and so on."""
    starts = sizes.cumsum() - sizes
    largest = np.maximum.reduceat(logits, starts, axis=1).repeat(sizes, axis=1)
    weights = np.exp(logits - largest)
    totals = np.add.reduceat(weights, starts, axis=1).repeat(sizes, axis=1)
    return np.asarray(weights / totals)


def _label_probs(scorer: TreeScorer, edges: Ints, temperature: float) -> Floats:
    """[edges, labels]."""
    batches = (edges[i : i + _EDGES_A_CALL] for i in range(0, len(edges), _EDGES_A_CALL))
    return np.concatenate([ensemble_softmax(scorer.labels(b) / temperature) for b in batches])


def _label_spans(
    forest: _Forest, label_probs: Floats, required: RequiredNodes
) -> tuple[Ints, Floats, Floats]:
    """Step 2. For each edge: its span's label, the span's mass with that label, and with any."""
    mass_by_label = np.zeros((len(forest.spans), label_probs.shape[1]))
    np.add.at(mass_by_label, forest.span_of_edge, label_probs * forest.masses[:, None])
    labels, span_mass = mass_by_label.argmax(axis=1), mass_by_label.sum(axis=1)
    labelled_mass = mass_by_label.max(axis=1)
    for index, span in enumerate(forest.spans):
        if (label := required.get(span)) is not None:
            labels[index], labelled_mass[index] = label, span_mass[index]
    spans = forest.span_of_edge
    return labels[spans], labelled_mass[spans], span_mass[spans]


def _best_edges(edges: Ints, gains: Floats, edu_count: int) -> list[int]:
    """Step 3. The edges of the forest's tree with the greatest sum of gains, parents first."""
    total: dict[EduRange, float] = {}
    best: dict[EduRange, int] = {}
    for edge in reversed(range(len(edges))):
        first, cut, stop = edges[edge].tolist()
        gain = float(gains[edge]) + total.get((first, cut), 0.0) + total.get((cut, stop), 0.0)
        if (first, stop) not in best or gain > total[first, stop]:
            total[first, stop], best[first, stop] = gain, edge
    chosen = []
    pending = [(0, edu_count)]
    while pending:
        if (span := pending.pop()) in best:
            chosen.append(best[span])
            first, cut, stop = edges[best[span]].tolist()
            pending += [(cut, stop), (first, cut)]
    return chosen
