"""How far node confidences can be trusted."""

from collections.abc import Sequence

import numpy as np

from rhetra.document import Document
from rhetra.metrics.items import inner_nodes

ConfidenceAndCorrect = tuple[float, bool]


def judge_nodes(gold: Document, predicted: Document) -> list[ConfidenceAndCorrect]:
    """Each predicted node that has a confidence, parents first, and whether it is wholly right."""
    right = {extent: node.label for extent, node in inner_nodes(gold, {}).items()}
    return [
        (node.node.confidence, right.get(extent) == node.label)
        for extent, node in inner_nodes(predicted, {}).items()
        if node.node.confidence is not None
    ]


def auroc(nodes: Sequence[ConfidenceAndCorrect]) -> float:
    """The probability that a right node has more confidence than a wrong one; a tie counts half."""
    right = np.array([confidence for confidence, is_right in nodes if is_right])
    wrong = np.sort([confidence for confidence, is_right in nodes if not is_right])
    below = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return float(below.mean() / (2 * len(wrong)))


def calibration_error(nodes: Sequence[ConfidenceAndCorrect], bins: int = 10) -> float:
    """The gap between confidence and accuracy in bins of equal width, weighted by their sizes."""
    confidences, outcomes = np.array(nodes, dtype=np.float64).T
    bin_of = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, confidences - outcomes)).sum() / len(nodes))
