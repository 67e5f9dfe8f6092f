"""Topic links (Zhang et al.): for each sentence, the later one that carries on its topic."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import numpy as np

from rhetra._helpers.content_words import content_words_of_each
from rhetra.document import Link
from rhetra.inference.arrays import Floats, ensemble_softmax

REACH = 40
"""How many sentences ahead a link may point. EDTC's longest spans 39."""
COHESION_FEATURES = 12


def cohesion_features(sentences: Sequence[str], vectors: Floats) -> Floats:
    """[sentences, REACH, 12]: how alike each sentence is to each of the next ones.

    There are four measures (vectors, words, names, words shared), each also as its distance
    from the source's best and from the target's best.
    """
    count = len(sentences)
    means = vectors[:, 2] / (np.linalg.norm(vectors[:, 2], axis=1, keepdims=True) + 1e-6)
    words = content_words_of_each(sentences)
    names = {word.stem for sentence in words for word in sentence if word.is_name}
    bags = _weighted_bags([{word.stem for word in sentence} for sentence in words])
    features = np.zeros((count, REACH, COHESION_FEATURES), dtype=np.float32)
    likeness, below_sources_best, below_targets_best = np.split(features, 3, axis=2)  # views
    likeness[:, :, 1:] = _shared_words(bags, names)
    best_into = np.zeros((count + REACH, 4), dtype=np.float32)
    for step in range(min(REACH, count - 1)):
        pairs = likeness[: count - step - 1, step]
        pairs[:, 0] = np.einsum("ij,ij->i", means[: len(pairs)], means[step + 1 :])
        np.maximum(best_into[step + 1 : count], pairs, out=best_into[step + 1 : count])
    targets = np.arange(count)[:, None] + np.arange(1, REACH + 1)
    np.subtract(likeness, likeness.max(axis=1, keepdims=True), out=below_sources_best)
    np.subtract(likeness, best_into[targets], out=below_targets_best)
    features[targets >= count] = 0
    return features


def link_probs(logits: Floats) -> Floats:
    """[members, sentences, 1 + REACH] to the probability of each distance, [sentences, REACH]."""
    return ensemble_softmax(logits)[:, 1:]


def decode_links(probs: Floats, threshold: float) -> tuple[Link, ...]:
    """The likeliest links, such that one at most leaves a sentence and one at most enters it."""
    sources, steps = np.nonzero(probs > threshold)
    links: dict[int, Link] = {}
    entered = set()
    for index in np.argsort(-probs[sources, steps], kind="stable"):
        source, step = int(sources[index]), int(steps[index])
        target = source + step + 1
        if source not in links and target not in entered:
            links[source] = Link(source, target, round(float(probs[source, step]), 4))
            entered.add(target)
    return tuple(links[source] for source in sorted(links))


def likeliest_links(probs: Floats) -> tuple[Link, ...]:
    """The paper's decoding: each sentence takes its likeliest of all sentences and, last, none."""
    return tuple(
        Link(source, target, round(float(probs[source, target]), 4))
        for source, target in enumerate(probs.argmax(axis=1).tolist())
        if target < len(probs)
    )


def _shared_words(bags: Sequence[dict[str, float]], names: set[str]) -> Floats:
    """[sentences, REACH, 3]: by the words' weights, by the number of names, and of all words."""
    holders: dict[str, deque[tuple[int, float]]] = defaultdict(deque)
    weights, name_counts, counts = ([0.0] * (len(bags) * REACH) for _ in range(3))
    for target, bag in enumerate(bags):
        for stem, weight in bag.items():
            earlier = holders[stem]
            while earlier and target - earlier[0][0] > REACH:
                earlier.popleft()
            for source, other in earlier:
                pair = source * REACH + target - source - 1
                weights[pair] += weight * other
                name_counts[pair] += stem in names
                counts[pair] += 1
            earlier.append((target, weight))
    measures = [np.sqrt(weights), np.log1p(name_counts) / 2, np.log1p(counts) / 2]
    return np.stack(measures, axis=1).reshape(-1, REACH, 3).astype(np.float32)


def _weighted_bags(sentences: Sequence[set[str]]) -> list[dict[str, float]]:
    """Unit vectors of words, in which a word that is all over the text counts for little."""
    spread = Counter(stem for stems in sentences for stem in stems)
    bags = []
    for stems in sentences:
        weights = {stem: math.log(1 + len(sentences) / spread[stem]) for stem in sorted(stems)}
        norm = math.hypot(*weights.values())
        bags.append({stem: weight / norm for stem, weight in weights.items()})
    return bags
