"""From decoded splits to the nodes that users see, with their confidences."""

from collections.abc import Container, Sequence

import numpy as np

from rhetra.inference.arrays import Floats, sigmoid
from rhetra.inference.constraints import EduRange
from rhetra.inference.network import Label
from rhetra.inference.splitting import Split
from rhetra.tree import Row

_TINY = 1e-4  # keeps logarithms finite
_LARGEST_SIZE = 128  # in EDUs; a larger node counts as this large


def flatten_multinuclear(
    splits: Sequence[Split], labels: Sequence[Label], required: Container[EduRange] = ()
) -> list[Split]:
    """Drop each multinuclear node that only continues its parent's list, unless it is required."""
    continuations = {
        (split.cut, split.stop, split.label) for split in splits if labels[split.label][0] == "NN"
    }
    return [
        split
        for split in splits
        if (split.first, split.stop, split.label) not in continuations
        or (split.first, split.stop) in required
    ]


def confidence_features(splits: Sequence[Split], boundary_probs: Floats) -> Floats:
    """[splits, 5]: 1, the node's log odds, and three logarithms.

    Those are of its label's probability, of its EDU boundaries' probability, and of its size.
    `boundary_probs` [EDUs + 1] says how sure each EDU's start is.
    """
    features = np.ones((len(splits), 5), dtype=np.float32)
    for row, split in zip(features, splits, strict=True):
        # Any one true boundary inside the span is enough to make it an inner node.
        inside = boundary_probs[split.first + 1 : split.stop].max()
        edges = boundary_probs[split.first] * boundary_probs[split.stop] * inside
        product = min(max(split.span_prob * split.label_prob * edges, _TINY), 1 - _TINY)
        size = min(split.stop - split.first, _LARGEST_SIZE)
        row[1:] = np.log([product / (1 - product), split.label_prob, max(edges, _TINY), size])
    return features


def tree_rows(
    splits: Sequence[Split],
    features: Floats,
    labels: Sequence[Label],
    weights: Sequence[float] | None,
) -> list[Row]:
    """The tree's inner nodes. Each confidence is a logistic regression on the node's features."""
    if weights is None:
        return [Row(split.first, split.stop, *labels[split.label]) for split in splits]
    confidences = sigmoid(features @ np.array(weights, dtype=np.float32))
    return [
        Row(split.first, split.stop, *labels[split.label], round(confidence, 4))
        for split, confidence in zip(splits, confidences.tolist(), strict=True)
    ]
