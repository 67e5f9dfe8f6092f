"""Fitting node confidences to how often nodes are right."""

from collections.abc import Iterable

import numpy as np

from rhetra.document import Document
from rhetra.inference.arrays import Floats, sigmoid
from rhetra.inference.network import Settings
from rhetra.metrics.confidence import judge_nodes

_RIDGE = 2.0  # set by hand; a dev set of a few hundred nodes outweighs it


def fit_confidence(parses: Iterable[tuple[Document, Document, Floats]]) -> tuple[float, ...]:
    """A logistic regression, from each gold document, its parse and its nodes' features."""
    features, outcomes = [], []
    for gold, predicted, of_nodes in parses:
        features.append(of_nodes)
        outcomes += [is_right for _, is_right in judge_nodes(gold, predicted)]
    inputs, right = np.concatenate(features), np.array(outcomes)
    # The penalty pulls towards the uncalibrated weights, which matters for a small dev set.
    prior = np.array(Settings.confidence_weights)
    weights = np.zeros_like(prior)
    for _ in range(25):  # Newton's method
        probs = sigmoid(inputs @ weights)
        gradient = inputs.T @ (probs - right) + _RIDGE * (weights - prior)
        curvature = (inputs.T * (probs * (1 - probs))) @ inputs + _RIDGE * np.eye(len(prior))
        weights -= np.linalg.solve(curvature, gradient)
    return tuple(weights.round(4).tolist())
