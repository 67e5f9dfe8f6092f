"""Scoring predicted documents against gold ones."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from rhetra._helpers.version import __version__
from rhetra.analysis.transforms import relations_of
from rhetra.document import Document, Documents, name_of
from rhetra.errors import InputError
from rhetra.metrics import items
from rhetra.metrics.pairing import GoldAndPredicted, pair_documents
from rhetra.metrics.score import Average, Counts, Score, make_score
from rhetra.metrics.signal_items import signal_items
from rhetra.relations import coarse_classes
from rhetra.text.positions import unspaced_edges

Metric = Literal["original", "rst"]
Granularity = Literal["fine", "coarse"]
TREE_SCORES = ("span", "nuclearity", "relation", "full")
SCORES = ("segmentation", *TREE_SCORES, "link", "chain", "marker", "signal")


@dataclass(frozen=True, kw_only=True)
class Report:
    """A score is `None` where gold or the prediction lacks its layer."""

    signature: str
    segmentation: Score | None = None
    span: Score | None = None
    nuclearity: Score | None = None
    relation: Score | None = None
    full: Score | None = None
    link: Score | None = None
    chain: Score | None = None
    marker: Score | None = None
    signal: Score | None = None


def scores_of(report: Report, names: Sequence[str] = SCORES) -> dict[str, Score]:
    """The named scores that the report has."""
    return {name: score for name in names if (score := getattr(report, name)) is not None}


def f1_scores(report: Report, *names: str) -> dict[str, float]:
    """The F1 of the named scores that the report has, or of all."""
    return {name: score.f1 for name, score in scores_of(report, names or SCORES).items()}


def evaluate(
    gold: Documents,
    predicted: Documents,
    *,
    metric: Metric = "original",
    labels: Granularity = "fine",
    average: Average = "micro",
) -> Report:
    """Score predictions. Documents are paired by id, or else by text; all must find a partner."""
    pairs = pair_documents(gold, predicted)
    return score_pairs(pairs, metric, labels, average, label_names(pairs, labels))


def label_names(pairs: Sequence[GoldAndPredicted], labels: Granularity) -> items.Labels:
    """The name under which each relation is compared; empty where it keeps its own."""
    check_choice("labels", labels, ("fine", "coarse"))
    if labels == "fine":
        return {}
    golds, predictions = ([pair[side] for pair in pairs] for side in (0, 1))
    gold_relations = relations_of(golds)
    # Gold alone decides its own classes, so that no prediction can change what is right.
    both = coarse_classes([*gold_relations, *relations_of(predictions)])
    return both | coarse_classes(gold_relations)


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    """Raise unless an option has one of its allowed values."""
    if value not in choices:
        raise InputError(f"{name}={value!r} is unknown; use one of {', '.join(choices)}.")


def score_pairs(
    pairs: Sequence[GoldAndPredicted],
    metric: Metric,
    labels: Granularity,
    average: Average,
    names: items.Labels,
) -> Report:
    """As `evaluate`, for documents that are already paired."""
    check_choice("metric", metric, ("original", "rst"))
    check_choice("average", average, ("micro", "macro"))
    nodes = items.inner_nodes if metric == "original" else items.child_nodes
    ending = f"average:{average}|v:{__version__}"
    parseval = f"parseval:{metric}|edus:{_source(pairs, 'edus')}|labels:{labels}|{ending}"
    links = f"chains:exact|sentences:{_source(pairs, 'sentences')}|{ending}"
    layers: list[tuple[str, Callable[[Document], dict[str, set[Hashable]]], str]] = [
        ("edus", items.segmentation_items, f"segmentation:starts|{ending}"),
        ("tree", lambda document: items.parseval_items(nodes(document, names)), parseval),
        ("links", items.link_items, links),
        ("signals", signal_items, f"markers:words|signals:node+type|{ending}"),
    ]
    scores: dict[str, Score] = {}
    for layer, items_of, signature in layers:
        counts: dict[str, list[Counts]] = {}
        for gold, predicted in pairs_with(pairs, layer):
            found = items_of(predicted)
            for name, right in items_of(gold).items():
                matched = len(right & found[name])
                counts.setdefault(name, []).append(Counts(matched, len(right), len(found[name])))
        scores |= {name: make_score(each, average, signature) for name, each in counts.items()}
    only_links = "link" in scores and "span" not in scores
    return Report(signature=links if only_links else parseval, **scores)


def pairs_with(pairs: Sequence[GoldAndPredicted], layer: str) -> list[GoldAndPredicted]:
    """The pairs whose gold has the layer; none, if no prediction has it."""
    if layer == "signals":
        return _pairs_with_signals(pairs)
    annotated = [pair for pair in pairs if getattr(pair[0], layer) is not None]
    lacking = [predicted for _, predicted in annotated if getattr(predicted, layer) is None]
    if lacking and len(lacking) < len(annotated):
        raise InputError(
            f"The prediction for {name_of(lacking[0])} has no {layer}, though others do; leaving "
            "it out would change the score, so parse it again."
        )
    return [] if lacking else annotated


def _pairs_with_signals(pairs: Sequence[GoldAndPredicted]) -> list[GoldAndPredicted]:
    """Some formats cannot tell a document with no signals from one that was never marked."""
    annotated = [pair for pair in pairs if pair[0].signals]
    return annotated if any(found.signals is not None for _, found in annotated) else []


def _source(pairs: Sequence[GoldAndPredicted], layer: str) -> str:
    """Whether the predictions are over gold's own units."""
    units = ([getattr(document, layer) for document in pair] for pair in pairs)
    same = all(
        unspaced_edges(ours) == unspaced_edges(theirs) for ours, theirs in units if ours and theirs
    )
    return "gold" if same else "predicted"
