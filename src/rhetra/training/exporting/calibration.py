"""Choosing, on dev documents and the exported network, what decoding leaves open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rhetra.document import Document
from rhetra.inference.arrays import Floats
from rhetra.inference.linking import decode_links
from rhetra.inference.network import Model, Settings
from rhetra.inference.pipeline import Analysis
from rhetra.inference.windows import WindowMap
from rhetra.metrics.report import evaluate, f1_scores
from rhetra.training.core.confidence import fit_confidence
from rhetra.training.data.layers import has_links, has_tree

_LINK_THRESHOLDS = (0.2, 0.3, 0.4, 0.5)
_TEMPERATURES = (1.0, 1.25, 1.5)


def calibrate(model: Model, dev: Sequence[Document], window_map: WindowMap) -> Settings:
    """The model's settings, with the temperature, confidences and link threshold fitted."""
    settings = model.settings
    with_trees = list(filter(has_tree, dev))
    if settings.labels and with_trees:
        settings = replace(settings, temperature=_temperature(model, with_trees, window_map))
        weights = fit_confidence(_parses(replace(model, settings=settings), with_trees, window_map))
        settings = replace(settings, confidence_weights=weights)
    with_links = list(filter(has_links, dev))
    if settings.has_links and with_links:
        settings = replace(settings, link_threshold=_link_threshold(model, with_links, window_map))
    return settings


def _temperature(model: Model, documents: Sequence[Document], window_map: WindowMap) -> float:
    """Heads are surer on new text than they should be, and then too few cuts are followed."""

    def dev_score(temperature: float) -> float:
        trial = replace(model, settings=replace(model.settings, temperature=temperature))
        predicted = [
            replace(
                gold, tree=Analysis(trial, gold.text, edus=gold.edus, window_map=window_map).tree()
            )
            for gold in documents
        ]
        return sum(f1_scores(evaluate(documents, predicted), "span", "full").values())

    return max(_TEMPERATURES, key=dev_score)


def _parses(
    model: Model, documents: Sequence[Document], window_map: WindowMap
) -> Iterator[tuple[Document, Document, Floats]]:
    """From raw text and from gold EDUs, since users bring both."""
    for gold in documents:
        for edus in (None, gold.edus):
            analysis = Analysis(model, gold.text, edus=edus, window_map=window_map)
            predicted = replace(analysis.units(), tree=analysis.tree())
            yield gold, predicted, analysis.confidence_features()


def _link_threshold(model: Model, documents: Sequence[Document], window_map: WindowMap) -> float:
    """Half the best link F1, above which a link is expected to raise F1.

    On a few dozen documents, the threshold that happens to score best is mostly noise.
    """
    probs = [
        Analysis(model, gold.text, sentences=gold.sentences, window_map=window_map).link_probs()
        for gold in documents
    ]

    def dev_score(threshold: float) -> float:
        predicted = [
            replace(gold, links=decode_links(of_document, threshold))
            for gold, of_document in zip(documents, probs, strict=True)
        ]
        return f1_scores(evaluate(documents, predicted), "link")["link"] / 100

    best_f1 = max(map(dev_score, _LINK_THRESHOLDS))
    return round(max(best_f1 / 2, min(_LINK_THRESHOLDS)), 2)


def dev_scores(model: Model, dev: Sequence[Document], window_map: WindowMap) -> dict[str, float]:
    """Units and trees from raw text; links given the corpus's sentences."""
    scores: dict[str, float] = {}
    if gold := [document for document in dev if document.edus]:
        analyses = (Analysis(model, d.text, window_map=window_map) for d in gold)
        predicted = [replace(analysis.units(), tree=analysis.tree()) for analysis in analyses]
        scores |= f1_scores(evaluate(gold, predicted))
    if gold := list(filter(has_links, dev)):
        analyses = (
            Analysis(model, d.text, sentences=d.sentences, window_map=window_map) for d in gold
        )
        predicted = [replace(analysis.units(), links=analysis.links()) for analysis in analyses]
        scores |= f1_scores(evaluate(gold, predicted), "link", "chain")
    return scores
