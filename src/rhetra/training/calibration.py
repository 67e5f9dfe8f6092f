"""Choosing, on dev documents and the exported network, what decoding leaves open."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rhetra.document import Document
from rhetra.inference.analysis import Analysis
from rhetra.inference.arrays import sigmoid
from rhetra.inference.linking import decode_links
from rhetra.inference.network import Model, Settings
from rhetra.inference.reading import WindowMap
from rhetra.metrics.confidence import judge_nodes
from rhetra.metrics.report import evaluate, f1_scores

_LINK_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
_TEMPERATURES = (1.0, 1.25, 1.5)
_RIDGE = 2.0


def calibrate(model: Model, dev: Sequence[Document], window_map: WindowMap) -> Settings:
    settings = model.settings
    with_trees = [d for d in dev if d.tree is not None and d.tree.root.children]
    if settings.labels and with_trees:
        settings = replace(settings, temperature=_temperature(model, with_trees, window_map))
        weights = _fit_confidence(replace(model, settings=settings), with_trees, window_map)
        settings = replace(settings, confidence_weights=weights)
    with_links = [d for d in dev if d.links is not None and len(d.sentences or ()) > 1]
    if settings.has_links and with_links:
        settings = replace(settings, link_threshold=_link_threshold(model, with_links, window_map))
    return settings


def _temperature(model: Model, documents: Sequence[Document], window_map: WindowMap) -> float:
    """Heads are surer on new text than they should be, and then too few cuts are followed."""

    def merit(temperature: float) -> float:
        trial = replace(model, settings=replace(model.settings, temperature=temperature))
        predicted = [
            replace(
                gold, tree=Analysis(trial, gold.text, edus=gold.edus, window_map=window_map).tree()
            )
            for gold in documents
        ]
        return sum(f1_scores(evaluate(documents, predicted), "span", "full").values())

    return max(_TEMPERATURES, key=merit)


def _fit_confidence(
    model: Model, documents: Sequence[Document], window_map: WindowMap
) -> tuple[float, ...]:
    """A logistic regression for whether a node is right, from raw text and from gold EDUs."""
    features, outcomes = [], []
    for gold in documents:
        for edus in (None, gold.edus):
            analysis = Analysis(model, gold.text, edus=edus, window_map=window_map)
            features.append(analysis.confidence_features())
            predicted = replace(analysis.units(), tree=analysis.tree())
            outcomes += [is_right for _, is_right in judge_nodes(gold, predicted)]
    inputs, right = np.concatenate(features), np.array(outcomes)
    # The penalty pulls towards the uncalibrated weights, which matters for a small dev set.
    prior = np.array(Settings.confidence_weights)
    weights = np.zeros_like(prior)
    for _ in range(25):  # Newton's method
        chances = sigmoid(inputs @ weights)
        gradient = inputs.T @ (chances - right) + _RIDGE * (weights - prior)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + _RIDGE * np.eye(len(prior))
        weights -= np.linalg.solve(curvature, gradient)
    return tuple(weights.round(4).tolist())


def _link_threshold(model: Model, documents: Sequence[Document], window_map: WindowMap) -> float:
    chances = [
        Analysis(model, gold.text, sentences=gold.sentences, window_map=window_map).link_chances()
        for gold in documents
    ]

    def merit(threshold: float) -> float:
        predicted = [
            replace(gold, links=decode_links(of_document, threshold))
            for gold, of_document in zip(documents, chances, strict=True)
        ]
        return sum(f1_scores(evaluate(documents, predicted), "link", "chain").values())

    return max(_LINK_THRESHOLDS, key=merit)
